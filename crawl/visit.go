package crawl

import (
	"cmp"
	"context"
	"slices"

	"github.com/newsmap/newsmap/crawl/fetch"
)

// visitStory brings what is known of a story up to date, and learns from its links.
func (c *crawler) visitStory(ctx context.Context, a *address) {
	if c.failedBefore(a) {
		return
	}
	wasTried := a.tried
	landed, got := c.follow(ctx, a, false)
	if task := c.memory.Pending[a.key]; task != nil && task.Kind == "" {
		delete(c.memory.Pending, a.key)
	}
	record := c.memory.Pages[landed.key]
	switch {
	case landed.failure != nil:
		// A watched page comes due by itself.
		if !a.guessed && c.memory.Pending[a.key] == nil && (record == nil || record.Presumed) {
			c.memory.Pending[a.key] = &Task{FeedDate: a.feedDate}
		}
	case a.linkedAs != nil && a.tried && !wasTried && (landed != a || !got.facts.Article):
		c.dropShortcut(ctx, a)
	case got.facts.Article:
		c.learnShortcut(a, landed)
		c.learnFromArticle(landed, got.page)
	case got.page != nil:
		c.holdIfList(landed, got)
	}
	// On a first visit, most such links lead to pages that never were stories.
	amiss := record == nil || record.Fault != "" || landed != a || record.Article || !c.firstVisit
	if a.story && amiss && landed.held == nil && (record == nil || !record.datedArticle()) {
		c.await(a, awaitedStory)
	}
	c.checkpoint()
}

// await has a link that led to nothing looked at again: links are often out before their pages are in order.
func (c *crawler) await(a *address, as awaited) {
	if record := c.memory.Pages[a.key]; record != nil && a.tried && !a.guessed && record.Fault != OverLimit && record.Fault != NotArticle {
		record.Awaited = as
	}
}

// follow fetches a page unless its record will do, and likewise what it
// redirects to or calls canonical. It returns where that ends, and the answer from there if there was one.
func (c *crawler) follow(ctx context.Context, a *address, asList bool) (*address, answer) {
	chain, got := []*address{a}, c.loadIfDue(ctx, a, asList)
	// A page may redirect back to itself once, having set a cookie.
	for cameBack := false; a.failure == nil; {
		next := c.onward(a)
		if next == nil {
			break
		}
		again := slices.Contains(chain, next)
		if again && c.closesCanonicalLoop(a, next) {
			return next, answer{}
		}
		if len(chain) > fetch.MaxRedirects || again && cameBack && next == chain[0] {
			c.remember(chain[0], answer{facts: Facts{Fault: BadRedirect, FaultDetail: "its redirects do not end"}})
			return chain[0], answer{}
		}
		next.takeHintsFrom(a)
		if chain, a = append(chain, next), next; again {
			got, cameBack = c.load(ctx, a), true
		} else {
			got = c.loadIfDue(ctx, a, asList)
		}
	}
	for _, earlier := range chain[:len(chain)-1] {
		c.inheritDate(earlier, a)
	}
	return a, got
}

func (a *address) takeHintsFrom(link *address) {
	if a.feedDate.IsZero() {
		a.feedDate = link.feedDate
	}
	a.foundOn = cmp.Or(a.foundOn, link.foundOn)
	a.guessed = a.guessed || link.guessed && !a.queued
}

func (c *crawler) loadIfDue(ctx context.Context, a *address, asList bool) answer {
	if a.tried || !asList && (c.isList(a) || !c.due(c.memory.Pages[a.key])) {
		return answer{}
	}
	return c.load(ctx, a)
}

// onward is the page of the site that is to be judged in a's place, if any.
func (c *crawler) onward(a *address) *address {
	record := c.memory.Pages[a.key]
	if record == nil {
		return nil
	}
	target := record.Redirect
	if target == "" && record.Article && (record.Published.IsZero() || !c.isOld(record)) {
		target = record.Canonical
	}
	if target == "" {
		return nil
	}
	if next := c.book.byKey(target); next != nil && next.onSite {
		return next
	}
	return nil
}

// closesCanonicalLoop deals with a way that has come back to a page with a canonical link.
// If that link only redirects to the page, the page is its own canonical URL after all.
func (c *crawler) closesCanonicalLoop(last, page *address) bool {
	record := c.memory.Pages[page.key]
	if record.Redirect != "" {
		return false
	}
	if c.memory.Pages[last.key].Redirect != "" {
		record.Canonical = ""
	}
	return true
}

// load fetches one hop and records what it showed.
func (c *crawler) load(ctx context.Context, a *address) answer {
	if verdict := c.judgeExclusion(a.url); !verdict.Listed() {
		a.tried, a.note = true, verdict
		delete(c.memory.Pending, a.key)
		return answer{}
	}
	if c.halted() {
		a.failure, a.note = c.trouble.halt, Verdict{Unvisited, c.trouble.halt.Error()}
		return answer{}
	}
	a.tried = true
	got, err := c.ask(ctx, a.url, c.validatorsFor(a))
	if err == nil {
		err = cmp.Or(c.weighRefusal(ctx, a, got.facts), c.weighTwin(a, &got))
	}
	if err != nil {
		c.fail(ctx, a, err)
		return answer{}
	}
	if task := c.memory.Pending[a.key]; c.isList(a) || task != nil && task.Page > 1 {
		got.facts.Article = false
	}
	if !c.isList(a) || got.facts.isPage() {
		delete(c.memory.Failing, a.key)
	}
	c.remember(a, got)
	return got
}

func (c *crawler) validatorsFor(a *address) fetch.Validators {
	if list := c.memory.Lists[a.key]; list != nil {
		if c.deep && (list.Paged || list.Kind == StartPage) {
			return fetch.Validators{}
		}
		return list.Validators
	}
	if record := c.memory.Pages[a.key]; record != nil {
		return record.Validators
	}
	return fetch.Validators{}
}
