package crawl

import (
	"context"
	"iter"
	"net/url"
	"slices"
	"time"

	"github.com/newsmap/newsmap/crawl/internal/clue"
)

// trySitemapLeads tries the entries that changed lately, newest first, and both ends of the rest.
func (c *crawler) trySitemapLeads(ctx context.Context, base *url.URL, scan *sitemapScan) {
	undated := scan.leads
	changed := slices.DeleteFunc(slices.Clone(undated), func(l sitemapLead) bool { return l.modified.IsZero() })
	slices.SortStableFunc(changed, func(a, b sitemapLead) int { return b.modified.Compare(a.modified) })
	sameTime := len(changed) > changedPatience && changed[0].modified.Sub(changed[len(changed)-1].modified) < time.Hour
	if (len(changed) <= maxChanged && !sameTime) || 2*len(changed) <= scan.entries {
		c.tryChanged(ctx, base, changed)
		undated = slices.DeleteFunc(undated, func(l sitemapLead) bool { return !l.modified.IsZero() })
	} else if !sameTime {
		c.tryWhileFresh(ctx, base, slices.All(changed))
	}
	c.tryWhileFresh(ctx, base, slices.Backward(undated))
	c.tryWhileFresh(ctx, base, slices.All(undated))
	if c.listsFallShort() {
		c.tryNeighbours(ctx, base, undated)
	}
}

// tryChanged tries entries until many requests in a row have found nothing new.
func (c *crawler) tryChanged(ctx context.Context, base *url.URL, leads []sitemapLead) {
	misses := 0
	for _, lead := range leads {
		requests, found := c.session.Requests(), c.freshFound
		if c.tryEntry(ctx, base, lead); c.freshFound > found {
			misses = 0
		} else if misses += min(c.session.Requests()-requests, 1); misses >= changedPatience {
			return
		}
	}
}

// tryWhileFresh tries entries, in an order that may be that of their dates, until they turn old.
func (c *crawler) tryWhileFresh(ctx context.Context, base *url.URL, leads iter.Seq2[int, sitemapLead]) {
	misses := 0
	for _, lead := range leads {
		if a := c.tryEntry(ctx, base, lead); a != nil && c.estimate(a).age == fresh {
			misses = 0
		} else if a != nil || c.halted() {
			if misses++; misses >= undatedPatience {
				return
			}
		}
	}
}

// tryNeighbours looks on both sides of the entries known to be fresh, since a file may be grouped by section.
func (c *crawler) tryNeighbours(ctx context.Context, base *url.URL, leads []sitemapLead) {
	barren := 0
	for i, lead := range leads {
		record := c.memory.Pages[lead.loc]
		if record == nil || c.estimateFromRecord(record).age != fresh {
			continue
		}
		requests, found := c.session.Requests(), c.freshFound
		c.tryWhileFresh(ctx, base, slices.Backward(leads[max(i-maxChanged, 0):i]))
		c.tryWhileFresh(ctx, base, slices.All(leads[i+1:min(i+1+maxChanged, len(leads))]))
		if c.freshFound > found {
			barren = 0
		} else if barren += min(c.session.Requests()-requests, 1); barren > maxBarren {
			return
		}
	}
}

// tryEntry finds out how old an entry is. It returns nil for one that is no story of the site.
func (c *crawler) tryEntry(ctx context.Context, base *url.URL, lead sitemapLead) *address {
	if c.halted() {
		return nil
	}
	a := c.book.resolve(base, lead.loc)
	// An id may look like a year.
	if a == nil || !c.inScope(a) || c.isList(a) || !a.mayBeStory() && (a.kind != clue.Archive || !a.urlDate.IsZero() || lead.modified.IsZero()) {
		return nil
	}
	a.guessed = lead.modified.IsZero()
	c.tryStory(ctx, a)
	c.drain(ctx)
	c.keepInMind(a)
	return a
}
