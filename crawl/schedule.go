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
	// keptRecheck is for expired articles that stay as plain URLs.
	keptRecheck = 7 * day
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
	isRecent := c.now().Sub(record.Found) < c.site.window()
	if record.Published.IsZero() || !record.Article && !record.Listed {
		return record.Awaited != "" && isRecent
	}
	// A date far ahead may be a slip that is soon mended.
	age := c.now().Sub(c.dateOf(record).Time)
	return age < c.site.window() && (age > -relookAfter || isRecent)
}

// due reports whether what is remembered of a URL is too stale to go by.
func (c *crawler) due(record *Record) bool {
	if record == nil || record.Presumed || record.Redate {
		return true
	}
	now := c.now()
	idle := now.Sub(record.Checked)
	switch {
	case c.watched(record):
	case c.keptExpired(record):
		return idle >= keptRecheck
	default:
		return idle >= relookAfter && (record.Published.IsZero() || !c.isOld(record))
	}
	since := record.Found
	if !record.Withdrawn.IsZero() {
		since = record.Withdrawn
	} else if published := c.dateOf(record).Time; !record.Published.IsZero() && published.Before(now) {
		since = published
	}
	// A pruned record is watched only if the window has widened or the clock gone back.
	return record.Pruned || idle < 0 || idle >= min(max(now.Sub(since)/2, minRecheck), maxRecheck)
}

// polled reports whether a known list is read in this run.
func (c *crawler) polled(a *address) bool {
	now, list := c.now(), c.memory.Lists[a.key]
	if list.Absent {
		return now.Sub(list.Read) >= relookAfter
	}
	_, failing := c.memory.Failing[a.key]
	yields := failing || now.Sub(list.Yielded) < yieldLasts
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
		record := c.memory.Pages[key]
		return c.memory.Pending[key] == nil && c.memory.Lists[key] == nil && (record == nil || !c.watched(record))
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
			record.Validators, record.Pruned = fetch.Validators{}, true
		}
	}
}

func (c *crawler) keptExpired(record *Record) bool {
	return record.Listed && record.datedArticle() && c.now().Sub(c.dateOf(record).Time) < c.site.window()+c.site.KeepExpired
}
