package crawl

import (
	"context"
	"maps"
	"net/url"
	"slices"
	"time"

	"github.com/newsmap/newsmap/crawl/fetch"
	"github.com/newsmap/newsmap/crawl/internal/order"
	"github.com/newsmap/newsmap/extract"
)

// Options are a run's clock and hooks. All may be zero.
type Options struct {
	// Now is the clock by which articles and memory age. Pacing keeps real time.
	Now func() time.Time
	// Also are pages to judge besides those that the crawl finds.
	Also []*url.URL
	// Progress is called after each request.
	Progress func(Progress)
	// OnPage is called with each page that was read.
	OnPage func(at *url.URL, page *extract.Page)
	// Checkpoint is called now and then with a memory from which a later run can resume.
	Checkpoint func(*Memory)
}

// Progress is how far a run has come.
type Progress struct {
	URL      string
	Requests int
	// Fresh counts the fresh articles that are new in this run.
	Fresh int
}

// crawler is one run of one site.
type crawler struct {
	rules
	opts    Options
	session *fetch.Session
	memory  *Memory
	started time.Time

	book  addressBook
	queue []*address // of memory.Pending, in order
	// scope is the start URL if it has a path.
	scope *url.URL
	// deep runs read lists past the stories already known, and exploring ones follow guesses.
	deep, exploring bool

	habits     order.Habits
	layout     layout
	guesses    guesses
	vouched    map[hintKind]bool // kinds of hint that a page has borne out
	feedNaming Naming
	tally      tally
}

// tally counts what has happened in a run.
type tally struct {
	fresh        int // articles that were not known before
	storyLinks   int
	walls        int // refusals in a row
	checkpointed int // the request count at the last checkpoint
	failures     []error
	// halt is why no more requests may be made.
	halt error
}

// Run crawls a site. memory is what earlier runs returned, or nil; it is
// updated in place. The error is an [*UnreadableError] if the site could not
// be read; the result then still holds what is remembered, aged to now.
func Run(ctx context.Context, fetcher *fetch.Fetcher, site Site, memory *Memory, opts Options) (*Result, error) {
	c, err := newCrawler(fetcher, site, memory, opts)
	if err != nil {
		return nil, err
	}
	if site.MaxTime > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, site.MaxTime, ErrTimeUp)
		defer cancel()
	}
	start, err := c.openStart(ctx)
	if err == nil {
		err = c.crawl(ctx, start)
	}
	result := c.result()
	if err == nil {
		err = c.diagnose(result)
	}
	if err == nil && c.tally.halt == nil {
		// Only now is nothing on the start page left to do.
		c.memory.Lists[c.memory.Home].Validators = start.validators
		c.memory.Exploring = false
	}
	c.prune()
	return result, err
}

func newCrawler(fetcher *fetch.Fetcher, site Site, memory *Memory, opts Options) (*crawler, error) {
	if memory == nil {
		memory = &Memory{}
	}
	if opts.Now == nil {
		opts.Now = time.Now
	}
	rules, err := newRules(site, &memory.Profile)
	if err != nil {
		return nil, err
	}
	memory.allocate()
	memory.adopt(site)
	c := &crawler{rules: rules, opts: opts, memory: memory, vouched: map[hintKind]bool{}}
	c.started = c.now()
	c.session = fetcher.Open(site.Policy(c.started, maps.Clone(memory.Robots)))
	home := site.URL
	if known, err := url.Parse(memory.Home); err == nil && memory.Home != "" {
		home = known
	}
	c.settleAt(home)
	return c, nil
}

func (c *crawler) now() time.Time { return c.opts.Now().UTC().Truncate(time.Second) }

// crawl does the sure work first, so that each guess is judged by what it adds.
func (c *crawler) crawl(ctx context.Context, start answer) error {
	if err := c.readStart(ctx, start); err != nil {
		return err
	}
	c.drain(ctx)
	for _, u := range c.opts.Also {
		if a := c.book.at(u); a.onSite {
			c.visitStory(ctx, a)
		}
	}
	c.readSitemaps(ctx)
	c.explore(ctx)
	c.recheck(ctx)
	c.drain(ctx)
	return nil
}

// enqueue adds a task, which is remembered until it is done.
func (c *crawler) enqueue(a *address, task *Task) {
	if a.queued {
		return
	}
	a.queued = true
	c.memory.Pending[a.key] = task
	c.queue = append(c.queue, a)
}

// resume queues what earlier runs left, and then the known lists, the longest unread first.
func (c *crawler) resume() {
	for _, key := range slices.Sorted(maps.Keys(c.memory.Pending)) {
		task := c.memory.Pending[key]
		delete(c.memory.Pending, key)
		if a := c.book.byKey(key); a != nil && a.onSite && a.key == key {
			a.feedDate = task.FeedDate
			c.enqueue(a, task)
		}
	}
	for _, kind := range []ListKind{Section, Sampled} {
		for _, a := range c.knownLists(kind) {
			c.enqueue(a, &Task{Kind: kind, Depth: 1})
		}
	}
}

// knownLists are the remembered lists of a kind that this run reads, the longest unread first.
func (c *crawler) knownLists(kind ListKind) []*address {
	var lists []*address
	for _, key := range slices.Sorted(maps.Keys(c.memory.Lists)) {
		if list := c.memory.Lists[key]; list.Kind == kind && c.polled(list) {
			if a := c.book.byKey(key); a != nil && a.key == key {
				lists = append(lists, a)
			}
		}
	}
	slices.SortStableFunc(lists, func(a, b *address) int {
		return c.memory.Lists[a.key].Read.Compare(c.memory.Lists[b.key].Read)
	})
	return lists
}

// drain works through the queue. Later pages join its end, so every list's newest stories come first.
func (c *crawler) drain(ctx context.Context) {
	for len(c.queue) > 0 && c.tally.halt == nil {
		a := c.queue[0]
		c.queue = c.queue[1:]
		switch task := c.memory.Pending[a.key]; {
		case task == nil:
		case task.Kind == "":
			c.visitStory(ctx, a)
		default:
			c.visitList(ctx, a, task)
		}
	}
}

// recheck fetches the watched pages that are due, the longest unchecked first.
func (c *crawler) recheck(ctx context.Context) {
	var due []string
	for key, record := range c.memory.Pages {
		if c.watched(record) && c.due(record) {
			due = append(due, key)
		}
	}
	slices.Sort(due)
	slices.SortStableFunc(due, func(a, b string) int { return c.memory.Pages[a].Checked.Compare(c.memory.Pages[b].Checked) })
	for _, key := range due {
		if a := c.book.byKey(key); a != nil && a.onSite {
			c.visitStory(ctx, a)
		}
	}
}

// checkpoint offers the memory for storing. The gaps grow with it, so that all checkpoints together cost linear time.
func (c *crawler) checkpoint() {
	const leastGap = 15
	requests := c.session.Requests()
	if c.opts.Checkpoint == nil || requests-c.tally.checkpointed < max(leastGap, len(c.memory.Pages)/4) {
		return
	}
	c.tally.checkpointed = requests
	c.opts.Checkpoint(c.memory)
}
