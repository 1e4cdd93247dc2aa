package crawl

import (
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
	// soundArticle reports whether any article has answered as one.
	soundArticle bool
}

// weighRefusal returns an error for a refusal that is aimed at us rather than true of
// the page: a challenge, one of many, or that of something we rely on. What is known then stays.
func (c *crawler) weighRefusal(a *address, facts Facts) error {
	if facts.Fault != Refused && facts.Fault != Obstructed {
		c.trouble.refused = nil
		return nil
	}
	err := fmt.Errorf("%s: %w", a.key, &WallError{Detail: facts.FaultDetail, UserAgent: c.session.UserAgent()})
	if c.trouble.refused = append(c.trouble.refused, a); len(c.trouble.refused) >= maxRefusals {
		c.trouble.halt = err
		for _, refused := range c.trouble.refused {
			if record := c.memory.Pages[refused.key]; record != nil && record.Fault != "" {
				record.Checked = time.Time{}
			}
		}
		return err
	}
	record, task := c.memory.Pages[a.key], c.memory.Pending[a.key]
	reliedOn := c.isList(a) || task != nil && task.Page > 1 && !a.guessed || record != nil && record.Listed && record.datedArticle()
	if reliedOn || facts.FaultDetail == string(extract.BotChallenge) {
		return err
	}
	return nil
}

// noteAnswer keeps track of the articles that stand and of those that seem withdrawn.
func (c *crawler) noteAnswer(a *address, before, after *Record) {
	switch {
	case after.datedArticle():
		c.trouble.soundArticle = true
	case before != nil && before.Listed && before.datedArticle() && c.watched(before):
		if c.trouble.withdrawn == nil {
			c.trouble.withdrawn = map[*address]*Record{}
		}
		c.trouble.withdrawn[a] = before
		after.Withdrawn = c.now()
	}
}

// weighWithdrawals takes the withdrawals of a run back if no article at all answers as one.
// That is a maintenance page or a broken server, and no reason to empty the sitemap.
func (c *crawler) weighWithdrawals(ctx context.Context) error {
	t := &c.trouble
	if len(t.withdrawn) == 0 {
		return nil
	}
	for _, a := range c.recordsWhere(func(r *Record) bool { return r.Listed && r.datedArticle() && c.watched(r) }) {
		if t.soundArticle || len(t.withdrawn) >= minEvidence || t.halt != nil {
			break
		}
		c.load(ctx, a)
	}
	if t.soundArticle || len(t.withdrawn) < minEvidence && t.halt == nil {
		return nil
	}
	var verdicts []Page
	for a, before := range t.withdrawn {
		verdicts = append(verdicts, c.judge(a.url, c.memory.Pages[a.key].Facts, c.now()))
		c.memory.Pages[a.key] = before
	}
	if len(verdicts) < minEvidence {
		return nil
	}
	return c.unreadableArticles(verdicts)
}

// fail deals with a request that gave no answer about its page.
func (c *crawler) fail(ctx context.Context, a *address, err error) {
	if refusal, ok := errors.AsType[*fetch.DisallowedError](err); ok {
		a.note = Verdict{Disallowed, robotsLine(refusal.Verdict)}
		delete(c.memory.Pending, a.key)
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
	return c.trouble.halt != nil
}
