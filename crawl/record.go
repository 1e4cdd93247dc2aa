package crawl

import (
	"time"

	"github.com/newsmap/newsmap/sitemap"
)

// remember replaces a URL's record, keeping the earliest date.
func (c *crawler) remember(a *address, got answer) {
	now, before := c.now(), c.memory.Pages[a.key]
	if got.unchanged {
		if before != nil {
			before.Checked = now
			c.noteAnswer(a, before.Facts, before, before)
		}
		return
	}
	record := &Record{Facts: got.facts, Checked: now, Seen: c.started}
	if record.Article {
		record.Validators = got.validators
		c.completeDate(a, record)
	} else {
		record.Facts = Facts{Fault: record.Fault, FaultDetail: record.FaultDetail, Redirect: record.Redirect}
	}
	record.Found = now
	if before != nil {
		c.carryOver(before, record)
	}
	c.noteAnswer(a, got.facts, before, record)
	c.memory.Pages[a.key] = record
	if record.datedArticle() && (before == nil || before.Published.IsZero()) {
		a.isNew = true
		c.checkHints(a, record)
		if !c.isOld(record) && record.Canonical == "" {
			c.freshFound++
		}
	}
}

// completeDate adds what a feed knows to a page's date, and learns the site's zone from it.
func (c *crawler) completeDate(a *address, record *Record) {
	date, supplied := c.withFeedDate(record.Published, a.feedDate)
	if supplied && record.Published.HasTime {
		c.profile.addOffset(date.Time) // worked out rather than written, so UTC counts too
	} else {
		c.profile.notePageOffset(date, c.now())
	}
	if supplied {
		record.Published, record.DateSource = date, record.DateSource+" and the feed"
	}
}

func (c *crawler) carryOver(before, record *Record) {
	record.Listed = before.Listed
	if !record.isSound() {
		record.Awaited, record.Withdrawn = before.Awaited, before.Withdrawn
	}
	if !before.Found.IsZero() && before.Published.IsZero() == record.Published.IsZero() {
		record.Found = before.Found
	}
	// The last sitemap may have been written under another timezone setting.
	rezoned := before.DateSource == seededSource && record.Published.HasTime &&
		wallClockIn(before.Published.Time, time.UTC).Equal(wallClockIn(record.Published.Time, time.UTC))
	if before.Redate || rezoned || !record.Article && !before.Listed {
		return
	}
	if first := c.earlier(before.Published, record.Published); first.String() != record.Published.String() {
		record.Published, record.DateSource, record.Found = first, before.DateSource, before.Found
	}
	if !record.Article {
		record.Title = before.Title
	}
}

// inheritDate keeps an article's first date when it moves to a new address.
func (c *crawler) inheritDate(from, to *address) {
	was, is := c.memory.Pages[from.key], c.memory.Pages[to.key]
	if was != nil && is != nil && was.Listed && is.datedArticle() && (was.Title == is.Title || to.isNew) {
		is.Published = c.earlier(was.Published, is.Published)
	}
}

func (c *crawler) dateOf(record *Record) sitemap.Date {
	return c.listedDate(record.Published, record.Found)
}

func (c *crawler) isOld(record *Record) bool { return c.expired(c.dateOf(record).Time, c.now()) }
