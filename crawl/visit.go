package crawl

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/newsmap/newsmap/crawl/fetch"
	"github.com/newsmap/newsmap/extract"
	"github.com/newsmap/newsmap/sitemap"
)

// maxWalls is how many challenges or refusals in a row show that the site has shut us out.
const maxWalls = 8

// visitStory brings what is known of a story up to date, and learns from its links.
func (c *crawler) visitStory(ctx context.Context, a *address) {
	wasTried := a.tried
	landed, got := c.follow(ctx, a, false)
	if c.memory.Pending[a.key] != nil && c.memory.Pending[a.key].Kind == "" {
		delete(c.memory.Pending, a.key)
	}
	switch {
	case landed.failure != nil && !a.guessed && c.memory.Pending[a.key] == nil && c.wantsAnother(landed):
		c.memory.Pending[a.key] = &Task{FeedDate: a.feedDate}
	case a.linkedAs != nil && a.tried && !wasTried && landed.failure == nil && (landed != a || !got.facts.Article):
		link := a.linkedAs
		a.linkedAs = nil
		delete(c.memory.Shortcuts, linkForm(link.url))
		c.visitStory(ctx, link)
	case got.page == nil:
	case got.facts.Article:
		if landed != a {
			c.learnShortcut(a, landed)
		}
		c.learnFromArticle(landed, got.page)
	default:
		c.holdIfList(landed, got)
	}
	c.checkpoint()
}

// wantsAnother reports whether a failed story needs a task to be tried again. Watched ones come due by themselves.
func (c *crawler) wantsAnother(a *address) bool {
	record := c.memory.Pages[a.key]
	return record == nil || record.Presumed
}

// follow fetches a page unless its record will do, and likewise what it
// redirects to or calls canonical. It returns where that ends, and the answer from there if there was one.
func (c *crawler) follow(ctx context.Context, a *address, asList bool) (*address, answer) {
	var chain []*address
	for again := false; ; {
		var got answer
		if again || !a.tried && (asList || c.memory.Lists[a.key] == nil && c.due(c.memory.Pages[a.key])) {
			got = c.load(ctx, a)
		}
		next := c.onward(a)
		if next == nil || a.failure != nil {
			return a, got
		}
		chain = append(chain, a)
		if again = slices.Contains(chain, next); again && c.closesCanonicalLoop(a, next) {
			return next, answer{}
		}
		// A page may redirect to itself once, having set a cookie.
		if len(chain) > fetch.MaxRedirects || again && timesIn(chain, next) > 1 {
			c.remember(chain[0], answer{facts: Facts{Fault: BadRedirect, FaultDetail: "its redirects do not end"}})
			return chain[0], answer{}
		}
		if next.feedDate.IsZero() {
			next.feedDate = a.feedDate
		}
		next.foundOn = cmp.Or(next.foundOn, a.foundOn)
		next.guessed = next.guessed || a.guessed && !next.queued
		defer c.inheritDate(a, next)
		a = next
	}
}

func timesIn(chain []*address, a *address) int {
	return len(chain) - len(slices.DeleteFunc(slices.Clone(chain), func(other *address) bool { return other == a }))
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

// inheritDate keeps an article's first date when it moves to a new address.
func (c *crawler) inheritDate(from, to *address) {
	was, is := c.memory.Pages[from.key], c.memory.Pages[to.key]
	if was != nil && is != nil && was.Listed && is.datedArticle() && was.Title == is.Title {
		is.Published = c.earlier(was.Published, is.Published)
	}
}

// load fetches one hop and records what it showed.
func (c *crawler) load(ctx context.Context, a *address) answer {
	if verdict := c.judgeExclusion(a.url); !verdict.Listed() {
		a.tried, a.note = true, verdict
		delete(c.memory.Pending, a.key)
		return answer{}
	}
	if c.tally.halt != nil {
		a.failure, a.note = c.tally.halt, Verdict{Unvisited, c.tally.halt.Error()}
		return answer{}
	}
	a.tried = true
	got, err := c.ask(ctx, a.url, c.validatorsFor(a))
	if err == nil {
		err = c.wall(a, got.facts)
	}
	if err != nil {
		c.fail(ctx, a, err)
		return answer{}
	}
	delete(c.memory.Failing, a.key)
	if task := c.memory.Pending[a.key]; c.memory.Lists[a.key] != nil || task != nil && task.Page > 1 {
		got.facts.Article = false
	}
	c.remember(a, got)
	return got
}

func (c *crawler) validatorsFor(a *address) fetch.Validators {
	if list := c.memory.Lists[a.key]; list != nil {
		if c.deep && list.Deep {
			return fetch.Validators{}
		}
		return list.Validators
	}
	if record := c.memory.Pages[a.key]; record != nil {
		return record.Validators
	}
	return fetch.Validators{}
}

// wall returns an error for a refusal that is aimed at us rather than true of the page: a
// challenge, or the sudden refusal of something that we rely on. What is known then stays.
func (c *crawler) wall(a *address, facts Facts) error {
	record := c.memory.Pages[a.key]
	reliedOn := c.memory.Lists[a.key] != nil || record != nil && record.Listed && record.datedArticle()
	challenged := facts.Fault == Obstructed && facts.FaultDetail == string(extract.BotChallenge)
	if !challenged && (!reliedOn || facts.Fault != Refused && facts.Fault != Obstructed) {
		c.tally.walls = 0
		return nil
	}
	err := fmt.Errorf("%s: %w", a.key, &WallError{Detail: facts.FaultDetail, UserAgent: c.session.UserAgent()})
	if c.tally.walls++; c.tally.walls >= maxWalls {
		c.tally.halt = err
	}
	return err
}

// remember replaces a URL's record, keeping the earliest date.
func (c *crawler) remember(a *address, got answer) {
	now, before := c.now(), c.memory.Pages[a.key]
	if got.unchanged {
		if before != nil {
			before.Checked = now
		}
		return
	}
	record := &Record{Facts: got.facts, Checked: now, Seen: c.started}
	record.Found = now
	if record.Article {
		record.Validators = got.validators
		c.completeDate(a, record)
	} else {
		record.Facts = Facts{Fault: record.Fault, FaultDetail: record.FaultDetail, Redirect: record.Redirect, Found: now}
	}
	if before != nil {
		c.carryOver(before, record)
	}
	c.memory.Pages[a.key] = record
	if record.datedArticle() && (before == nil || before.Published.IsZero()) {
		a.isNew = true
		c.checkHints(a, record)
		if !c.isOld(record) && record.Canonical == "" {
			c.tally.fresh++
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
	if !before.Found.IsZero() && before.Published.IsZero() == record.Published.IsZero() {
		record.Found = before.Found
	}
	if before.Redate || !record.Article && !before.Listed {
		return
	}
	if first := c.earlier(before.Published, record.Published); first.String() != record.Published.String() {
		record.Published, record.DateSource, record.Found = first, before.DateSource, before.Found
	}
	if !record.Article {
		record.Title = before.Title
	}
}

func (c *crawler) dateOf(record *Record) sitemap.Date {
	return c.listedDate(record.Published, record.Found)
}

func (c *crawler) isOld(record *Record) bool { return c.expired(c.dateOf(record).Time, c.now()) }
