package crawl

import (
	"context"
	"slices"
	"time"

	"github.com/newsmap/newsmap/crawl/internal/order"
)

// maxBlanks is how many links in a row may turn out to be no dated story before a list is left.
const maxBlanks = 12

// walked is the outcome of going down one group of stories.
type walked struct {
	*order.Walk
	// rest are the stories below the point where the group turned old.
	rest []*address
	// last is the lowest story whose date is known.
	last   *address
	newest time.Time
	fresh  int
}

// walk goes down a group of stories and fetches them until it turns old.
func (c *crawler) walk(ctx context.Context, stories []*address, progress *order.Walk) walked {
	w := walked{Walk: progress}
	latestBelow := c.latestBelow(stories)
	var doubted []*address
	blanks := 0
	for i, a := range stories {
		if c.halted() || blanks >= maxBlanks || w.Turned() && !c.freshBelow(ctx, w, latestBelow[i], stories[i:]) {
			w.rest = stories[i:]
			break
		}
		if w.Ascends() {
			return c.walkBackwards(ctx, stories[i:], w)
		}
		a = c.shortened(a)
		e := c.findAge(ctx, a)
		// A story that went out long after it was drafted has an early date in its address.
		// That may be so of the one just below a fresh story, and of any above one.
		if e.isDoubtful() && w.last != nil && c.estimate(w.last).age == fresh {
			c.visitStory(ctx, a)
			e = c.estimate(a)
		}
		if e.age == fresh {
			for _, early := range doubted {
				c.visitStory(ctx, early)
			}
			doubted = nil
		}
		switch {
		case e.age == unknownAge && a.onSite && a.note.Reason == "":
			blanks++
			c.noteBlank(a, blanks)
		case e.age == fresh:
			blanks = 0
			w.fresh++
		case e.isDoubtful():
			doubted = append(doubted, a)
		}
		if e.age != unknownAge {
			w.Add(e.span, e.age == old)
			w.last, w.newest = a, later(w.newest, e.span.From)
		}
	}
	return w
}

// noteBlank takes a long row of dead links on a first visit for an archive that has gone, not for pages to come.
func (c *crawler) noteBlank(a *address, inARow int) {
	if record := c.memory.Pages[a.key]; record != nil && c.firstVisit && inARow > minRiver {
		record.Awaited = ""
	}
}

// walkBackwards reads the rest of a group that runs from old to new.
func (c *crawler) walkBackwards(ctx context.Context, rest []*address, w walked) walked {
	rest = slices.Clone(rest)
	slices.Reverse(rest)
	w.Restart()
	back := c.walk(ctx, rest, w.Walk)
	back.newest = later(back.newest, w.newest)
	return back
}

// findAge finds out how old a story is, by a request if need be.
func (c *crawler) findAge(ctx context.Context, a *address) estimate {
	if !a.onSite {
		return estimate{}
	}
	if e := c.estimate(a); c.believes(e) {
		a.passOver(e)
		return e
	}
	// Watched stories are rechecked last, so that new ones come first.
	if record := c.memory.Pages[a.key]; record == nil || !record.Listed || record.Redate {
		c.visitStory(ctx, a)
	}
	if e := c.estimate(a); !e.hinted() || e.age != unknownAge {
		return e
	}
	return estimate{}
}

// latestBelow gives, for each place in a group, the latest span known at or below it.
func (c *crawler) latestBelow(stories []*address) []order.Span {
	latest := make([]order.Span, len(stories)+1)
	for i := len(stories) - 1; i >= 0; i-- {
		latest[i] = latest[i+1]
		if e := c.estimate(c.shortened(stories[i])); e.span.From.After(latest[i].From) {
			latest[i] = e.span
		}
	}
	return latest
}

// freshBelow looks for signs that a group which seems to have turned old has not.
func (c *crawler) freshBelow(ctx context.Context, w walked, latest order.Span, rest []*address) bool {
	if latest.After(w.Last()) || !c.expired(latest.From, c.now()) {
		return true
	}
	if !w.MayBePinned() {
		return false
	}
	// The old stories so far may all be pinned. If so, the page's last story is likely to be newer.
	foot := c.findAge(ctx, c.shortened(rest[len(rest)-1]))
	return foot.age == fresh || foot.span.After(w.Last())
}

// presume takes the stories below a list's turning point for old.
func (c *crawler) presume(rest []*address) {
	for _, a := range rest {
		switch e := c.estimate(a); {
		case !a.onSite:
		case c.halted() && e.age != old:
			a.skip(Unvisited, c.trouble.halt.Error())
		case e.hinted() && e.age == old:
			a.passOver(e)
		default:
			a.presumed = true
			a.skip(Old, "it stands below old stories in a list")
		}
	}
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
