package crawl

import (
	"maps"
	"time"

	"github.com/newsmap/newsmap/crawl/fetch"
)

// When things are fetched again, and when they are forgotten.
const (
	// An article is rechecked after half its age, within these bounds. The upper
	// one leaves an hourly job the time to show a correction within six hours.
	minRecheck = 20 * time.Minute
	maxRecheck = 5 * time.Hour
	// relookAfter is for pages that were no story and no list: an empty section may fill.
	relookAfter = 2 * day
	// exploreEvery is how often a run looks beyond the known lists.
	exploreEvery = 5 * time.Hour
	// yieldLasts is how long a sampled list or a sitemap is read every run after it showed something new.
	yieldLasts = 7 * day
	// dormantAfter is how long a section may go without a story before only exploring runs read it.
	dormantAfter = 90 * day
	// forgetAfter is how long an old URL is remembered once no list shows it.
	forgetAfter = 14 * day
)

// watched reports whether a URL may yet be listed, or cease to be, without any list showing a change.
func (c *crawler) watched(record *Record) bool {
	if !record.Published.IsZero() && (record.Article || record.Listed) {
		age := c.now().Sub(c.dateOf(record).Time)
		return age < c.site.window() && age > -relookAfter
	}
	// A link is often out before its page is.
	return (record.Fault == NotFound || record.Fault == Refused) && c.now().Sub(record.Found) < c.site.window()
}

// due reports whether what is remembered of a URL is too stale to go by.
func (c *crawler) due(record *Record) bool {
	if record == nil || record.Presumed {
		return true
	}
	idle := c.now().Sub(record.Checked)
	if !c.watched(record) {
		return record.Redate || idle >= relookAfter && (record.Published.IsZero() || !c.isOld(record))
	}
	born := record.Found
	if !record.Published.IsZero() {
		born = c.dateOf(record).Time
	}
	pruned := record.datedArticle() && record.DateSource == "" // it was old under a narrower window
	return pruned || idle < 0 || idle >= min(max(c.now().Sub(born).Abs()/2, minRecheck), maxRecheck)
}

// polled reports whether a known list is read in this run.
func (c *crawler) polled(list *List) bool {
	now := c.now()
	if list.Absent {
		return now.Sub(list.Read) >= relookAfter
	}
	yields := now.Sub(list.Yielded) < yieldLasts
	switch list.Kind {
	case Section:
		return c.exploring || list.Newest.IsZero() || now.Sub(list.Newest) < dormantAfter
	case Sampled:
		return yields
	case Sitemap:
		return yields || c.exploring
	case SitemapPart:
		return yields || c.exploring && now.Sub(list.Newest) < c.site.window()
	}
	return true
}

// keepInMind puts off forgetting the pages that a list links to.
func (c *crawler) keepInMind(links ...*address) {
	for _, link := range links {
		for _, a := range [...]*address{link, c.finalAddress(c.shortened(link))} {
			if record := c.memory.Pages[a.key]; record != nil {
				record.Seen = c.started
			}
		}
	}
}

// prune forgets what can no longer matter, and all but the date of old stories.
func (c *crawler) prune() {
	now := c.now()
	maps.DeleteFunc(c.memory.Failing, func(key string, _ time.Time) bool {
		return c.memory.Pending[key] == nil && c.memory.Lists[key] == nil
	})
	maps.DeleteFunc(c.memory.Lists, func(key string, list *List) bool {
		if list.Kind == Sampled {
			return now.Sub(list.Yielded) >= yieldLasts
		}
		keep := dormantAfter
		if list.Kind == SitemapPart {
			keep = relookAfter
		}
		return key != c.memory.Home && now.Sub(list.Linked) > keep && now.Sub(list.Newest) > keep
	})
	// A story seen in the run that last read a list may stand on it still.
	lastReads := map[int64]bool{}
	for _, list := range c.memory.Lists {
		lastReads[list.Read.Unix()] = true
	}
	for key, record := range c.memory.Pages {
		if c.watched(record) || c.keptExpired(record) {
			continue
		}
		if now.Sub(record.Seen) > forgetAfter && !lastReads[record.Seen.Unix()] {
			delete(c.memory.Pages, key)
		} else if record.datedArticle() && c.isOld(record) {
			record.Facts = Facts{Article: true, Published: record.Published, Canonical: record.Canonical, NoIndex: record.NoIndex, Excluded: record.Excluded}
			record.Validators = fetch.Validators{}
		}
	}
}

func (c *crawler) keptExpired(record *Record) bool {
	return record.Listed && record.datedArticle() && c.now().Sub(c.dateOf(record).Time) < c.site.window()+c.site.KeepExpired
}
