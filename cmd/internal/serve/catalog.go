package serve

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/newsmap/newsmap/cmd/internal/config"
)

const (
	// maxHeldBytes bounds the sitemaps kept ready in memory. Any others are read again when asked for.
	maxHeldBytes = 128 << 20
	// maxParallelReads bounds the memory of those that are being made ready.
	maxParallelReads = 4
)

// A catalog holds the sitemaps of one configuration, ready to be sent.
type catalog struct {
	shelves map[string]*shelf // by id; never changed
	reading chan struct{}
	uses    atomic.Int64

	mu           sync.Mutex
	held, budget int
}

// A shelf is the place of one site's sitemap.
type shelf struct {
	out       string
	publicURL *url.URL // nil when not set

	reading sync.Mutex
	edition atomic.Pointer[edition]
	lastUse atomic.Int64
}

func newCatalog(sites []config.Site, budget int) *catalog {
	c := &catalog{shelves: make(map[string]*shelf, len(sites)), reading: make(chan struct{}, maxParallelReads), budget: budget}
	for _, site := range sites {
		c.shelves[site.ID] = &shelf{out: site.Out, publicURL: site.PublicURL}
	}
	return c
}

// current returns the edition that is on disk now, or nil if none can be read.
func (c *catalog) current(s *shelf) *edition {
	s.lastUse.Store(c.uses.Add(1))
	if e := s.edition.Load(); e.isCurrent() {
		return e
	}
	s.reading.Lock()
	defer s.reading.Unlock()
	previous := s.edition.Load()
	if previous.isCurrent() {
		return previous // another request has just read it
	}
	c.reading <- struct{}{}
	defer func() { <-c.reading }()
	e := readEdition(s.out)
	e.succeed(previous)
	c.keep(s, e)
	return e
}

// keep puts an edition on its shelf. Past the budget, it clears the shelves that were used longest ago.
func (c *catalog) keep(s *shelf, e *edition) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.held += e.size() - s.edition.Swap(e).size()
	if c.held <= c.budget {
		return
	}
	byUse := func(a, b *shelf) int { return cmp.Compare(a.lastUse.Load(), b.lastUse.Load()) }
	for _, idle := range slices.SortedFunc(maps.Values(c.shelves), byUse) {
		// Room is made for many, so that sorting is rare.
		if idle != s && c.held > c.budget*3/4 {
			c.held -= idle.edition.Swap(nil).size()
		}
	}
}
