package crawl

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/newsmap/newsmap/crawl/internal/clue"
	"github.com/newsmap/newsmap/extract"
)

// trailKind says what the links of a trail are taken for, and what counts as a find.
type trailKind uint8

// The kinds of trail, in the order in which they are followed.
const (
	// leftover is a story of the start page or a feed.
	leftover trailKind = iota
	// freshLink is a story that no list shows and a hint calls fresh.
	freshLink
	// hubLink may be a section, and is a find if it proves to be one. All others must yield a new fresh article.
	hubLink
	// heldList was taken for a story and turned out to list some, or is a fresh day's archive.
	heldList
	// listLink, a tag page for one, and storyLink are tried only in exploring runs.
	listLink
	storyLink
)

// patience is how many tries in a row may find nothing before a trail is left.
var patience = [...]int{leftover: 10, freshLink: 3, hubLink: 3, heldList: 4, listLink: 2, storyLink: 2}

// trail is a set of look-alike links that are tried for as long as they pay.
type trail struct {
	kind     trailKind
	leads    []*address
	depth    int
	patience int
	misses   int
}

// guesses are the links that may or may not lead to anything new.
type guesses struct {
	trails []*trail
	byName map[string]*trail
	// mentions counts the links to each lead: a tag that many fresh articles carry is the best one to try.
	mentions map[*address]int
	articles []articleWays
	// unsure are the feet of lists without a pager, which are old only if the site keeps its lists in order.
	unsure [][]*address
	misses int
}

// articleWays are a new article's links to lists.
type articleWays struct {
	article *address
	ways    []link
}

func (g *guesses) add(name string, kind trailKind, a *address, depth int) {
	if g.byName == nil {
		g.byName, g.mentions = map[string]*trail{}, map[*address]int{}
	}
	if g.mentions[a]++; g.mentions[a] > 1 && kind >= listLink {
		return
	}
	t := g.byName[name]
	if t == nil {
		t = &trail{kind: kind, depth: depth, patience: patience[kind]}
		g.byName[name] = t
		g.trails = append(g.trails, t)
	}
	t.leads = append(t.leads, a)
	a.skip(NotFollowed, "links like it led to nothing new")
}

func (g *guesses) addLeftovers(stories []*address) {
	name := "leftovers " + strconv.Itoa(len(g.trails))
	for _, a := range stories {
		if a.onSite {
			g.add(name, leftover, a, 0)
		}
	}
}

func (g *guesses) addList(way link, kind trailKind, depth int) {
	g.add(fmt.Sprint(kind, depth, clue.Shape(way.url)), kind, way.address, depth)
}

func (g *guesses) addFresh(a *address) { g.add("fresh "+clue.Shape(a.url), freshLink, a, 0) }

func (g *guesses) addStory(a *address, region extract.Region) {
	g.add("stories "+strconv.Itoa(int(region)), storyLink, a, 0)
}

// explore follows the trails until none pays any more.
func (c *crawler) explore(ctx context.Context) {
	for !c.halted() {
		c.weighUnsure()
		c.seekMissingSections()
		open := slices.DeleteFunc(slices.Clone(c.guesses.trails), func(t *trail) bool { return !c.isOpen(t) })
		if len(open) == 0 {
			return
		}
		t := slices.MinFunc(open, func(a, b *trail) int { return int(a.kind) - int(b.kind) })
		if t.kind == listLink {
			slices.SortStableFunc(t.leads, func(a, b *address) int { return c.guesses.mentions[b] - c.guesses.mentions[a] })
		}
		c.followTrail(ctx, t)
	}
}

func (c *crawler) weighUnsure() {
	for _, rest := range c.guesses.unsure {
		if c.habits.Disordered {
			c.guesses.addLeftovers(rest)
		} else {
			c.presume(rest)
		}
	}
	c.guesses.unsure = nil
}

// seekMissingSections takes up the folders and links of new articles that no section shows, since one of them is likely to be its section.
func (c *crawler) seekMissingSections() {
	for _, article := range c.guesses.articles {
		if article.article.covered {
			continue
		}
		if folder := clue.Folder(article.article.url); folder != nil {
			if a := c.book.at(folder); c.inScope(a) && !c.isList(a) && c.due(c.memory.Pages[a.key]) {
				c.guesses.add("folders", hubLink, a, maxDepth-1)
			}
		}
		for _, way := range article.ways {
			if way.kind == clue.Unknown && !way.isTaxonomy() && way.Role == extract.Plain {
				c.guesses.addList(way, hubLink, maxDepth-1)
			}
		}
	}
	c.guesses.articles = nil
}

func (c *crawler) isOpen(t *trail) bool {
	const leastMisses = 12
	if len(t.leads) == 0 || t.misses >= t.patience {
		return false
	}
	// All guesses together may waste only so much, however many trails there are.
	affordable := c.guesses.misses < leastMisses+c.freshFound/10
	return t.kind == leftover || affordable && (t.kind < listLink || c.exploring)
}

func (c *crawler) followTrail(ctx context.Context, t *trail) {
	const mostPatience = 12
	for c.isOpen(t) && !c.halted() {
		a := t.leads[0]
		t.leads = t.leads[1:]
		requests := c.session.Requests()
		switch found := c.try(ctx, t, a); {
		case found:
			t.misses, t.patience = 0, min(t.patience+1, mostPatience)
		case c.session.Requests() > requests && t.kind != leftover, t.kind == heldList:
			t.misses++
			c.guesses.misses++
		case t.kind == leftover && c.estimate(a).age != fresh && !a.presumed:
			t.misses++
		}
	}
	if t.kind == leftover && !c.halted() {
		c.presume(t.leads)
	}
}

// try follows one lead, and reports whether it was a find.
func (c *crawler) try(ctx context.Context, t *trail, a *address) bool {
	if a.tried && a.held == nil || a.queued {
		return false
	}
	found, lists := c.freshFound, len(c.memory.Lists)
	a.guessed = t.kind > freshLink
	switch t.kind {
	case leftover, freshLink, storyLink:
		c.tryStory(ctx, a)
	case hubLink:
		c.enqueue(a, &Task{Kind: Section, Depth: t.depth})
	case heldList, listLink:
		c.enqueue(a, &Task{Kind: Sampled, Depth: t.depth})
	}
	c.drain(ctx)
	return c.freshFound > found || t.kind == hubLink && len(c.memory.Lists) > lists
}

// tryStory fetches a story unless a list has shown it to be old.
func (c *crawler) tryStory(ctx context.Context, a *address) {
	presumed := a.presumed
	a = c.shortened(a)
	record := c.memory.Pages[a.key]
	if (presumed || a.presumed || record != nil && record.Presumed) && c.estimate(a).age != fresh {
		// The list may not be read again before this link is.
		if a.presumed = true; record == nil {
			c.memory.Pages[a.key] = &Record{Presumed: true, Seen: c.started}
		}
		return
	}
	c.findAge(ctx, a)
}
