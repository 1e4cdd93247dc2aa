package crawl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/newsmap/newsmap/crawl/fetch"
	"github.com/newsmap/newsmap/crawl/weburl"
	"github.com/newsmap/newsmap/extract"
)

// This file decides what a bad answer means. One about a single page is
// believed. Many in a row, with nothing sound between, are about the site.

// maxRefusals is how many refusals in a row show that the site has shut us out.
const maxRefusals = 8

// trouble is what has gone wrong in a run.
type trouble struct {
	// halt is why no more requests may be made.
	halt     error
	failures []error
	// refused are the pages refused since the last one that was not.
	refused []*address
	// withdrawn holds the earlier records of listed articles that now answer as something else.
	withdrawn map[*address]*Record
	deadLinks int // other stories that were not found
	// lastOpen is the last page that was not refused.
	lastOpen *address
	// soundArticle reports whether any page has answered as a dated article that may be indexed.
	soundArticle bool
}

func (c *crawler) halted() bool { return c.trouble.halt != nil }

// weighRefusal returns an error for a refusal that is aimed at us rather than true of
// the page: a challenge, one of many, or that of something we rely on. What is known then stays.
func (c *crawler) weighRefusal(ctx context.Context, a *address, facts Facts) error {
	t := &c.trouble
	if facts.Fault != Refused && facts.Fault != Obstructed {
		t.refused, t.lastOpen = nil, a
		return nil
	}
	err := fmt.Errorf("%s: %w", a.key, &WallError{Detail: facts.FaultDetail, UserAgent: c.session.UserAgent()})
	record, task := c.memory.Pages[a.key], c.memory.Pending[a.key]
	reliedOn := c.isList(a) || task != nil && task.Page > 1 && !a.guessed || record != nil && record.Listed && record.datedArticle()
	aimedAtUs := reliedOn || facts.FaultDetail == string(extract.BotChallenge)
	if t.refused = append(t.refused, a); len(t.refused) >= maxRefusals {
		if aimedAtUs || !c.isStillOpen(ctx) {
			c.shutOutBy(err)
			return err
		}
		t.refused = nil // a part of the site is for subscribers
	}
	if aimedAtUs {
		return err
	}
	return nil
}

// isStillOpen asks again for the last page that was not refused.
func (c *crawler) isStillOpen(ctx context.Context) bool {
	if c.trouble.lastOpen == nil {
		return false
	}
	got, err := c.ask(ctx, c.trouble.lastOpen.url, fetch.Validators{})
	return err == nil && got.facts.Fault != Refused && got.facts.Fault != Obstructed
}

// shutOutBy ends the run, and has the next one ask again for the pages that were just refused.
func (c *crawler) shutOutBy(wall error) {
	c.trouble.halt = wall
	for _, refused := range c.trouble.refused {
		if record := c.memory.Pages[refused.key]; record != nil && record.Fault != "" {
			record.Checked, record.Awaited = time.Time{}, cmp.Or(record.Awaited, awaitedStory)
		}
	}
}

// fail deals with a request that gave no answer about its page.
func (c *crawler) fail(ctx context.Context, a *address, err error) {
	if refusal, ok := errors.AsType[*fetch.DisallowedError](err); ok {
		a.note = Verdict{Disallowed, robotsLine(refusal.Verdict)}
		delete(c.memory.Pending, a.key)
		if record := c.memory.Pages[a.key]; record != nil && record.Listed { // it could never be corrected
			c.remember(a, answer{facts: Facts{Fault: a.note.Reason, FaultDetail: a.note.Detail}})
		}
		return
	}
	a.failure = err
	if c.halts(ctx, a, err) {
		a.note = Verdict{Unvisited, c.trouble.halt.Error()}
		return
	}
	a.note = Verdict{Failed, err.Error()}
	switch {
	case a.guessed || c.isSpare(a):
		delete(c.memory.Pending, a.key)
	case !c.keepsFailing(a):
		c.trouble.failures = append(c.trouble.failures, err)
	case !c.isList(a):
		// What has been broken for so long is a dead link, and no reason to call every run incomplete.
		delete(c.memory.Pending, a.key)
		c.remember(a, answer{facts: Facts{Fault: Failed, FaultDetail: err.Error()}})
	}
}

// keepsFailing notes a bad answer, and reports whether there has been no other for a whole window.
func (c *crawler) keepsFailing(a *address) bool {
	if record := c.memory.Pages[a.key]; record != nil && record.Fault == Failed {
		return true
	}
	since, ok := c.memory.Failing[a.key]
	if !ok {
		since = c.started
		c.memory.Failing[a.key] = since
	}
	return c.now().Sub(since) >= c.site.window()
}

// failedBefore reports whether a story is left for the end of the run. Asked
// for early and together, a few broken pages would have the whole host given up.
func (c *crawler) failedBefore(a *address) bool {
	_, failing := c.memory.Failing[a.key]
	return failing && !a.tried && !c.retrying
}

// isSpare reports whether a is a sitemap that the run can do without: one that has shown nothing
// which the lists do not, or one on another host that has never been read, as our own may be.
func (c *crawler) isSpare(a *address) bool {
	list := c.memory.Lists[a.key]
	if list == nil || list.Kind != Sitemap && list.Kind != SitemapPart {
		return false
	}
	return c.now().Sub(list.Yielded) >= yieldLasts && (!list.Read.IsZero() || !a.onSite || !c.listsFallShort())
}

// halts reports whether an error ends the run, and if so ends it.
func (c *crawler) halts(ctx context.Context, a *address, err error) bool {
	const longestPause = day
	down, isDown := errors.AsType[*fetch.HostDownError](err)
	switch {
	case ctx.Err() != nil:
		c.trouble.halt = context.Cause(ctx)
	case errors.Is(err, fetch.ErrBudget):
		c.trouble.halt = fetch.ErrBudget
	case !isDown || !weburl.SameHost(a.url, c.book.home):
	case down.RetryAfter > 0:
		c.trouble.halt = err
		c.memory.PausedUntil = c.now().Add(min(down.RetryAfter, longestPause)).Truncate(time.Second)
	case !c.retrying: // pages that were broken already say nothing new of the host
		c.trouble.halt = err
	}
	return c.halted()
}
