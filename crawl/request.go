package crawl

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"time"

	"github.com/newsmap/newsmap/crawl/fetch"
	"github.com/newsmap/newsmap/crawl/weburl"
	"github.com/newsmap/newsmap/extract"
)

// answer is what one request for a page gave.
type answer struct {
	facts Facts
	// page is nil unless there was HTML to read.
	page       *extract.Page
	body       []byte
	validators fetch.Validators
	unchanged  bool
}

// ask requests one hop and reads the answer. An error says nothing about the page itself.
func (c *crawler) ask(ctx context.Context, u *url.URL, validators fetch.Validators) (answer, error) {
	response, err := c.session.Get(ctx, fetch.Request{URL: u, Validators: validators})
	c.reportProgress(u)
	if refusal, ok := errors.AsType[*fetch.StatusError](err); ok {
		if facts := refusalFacts(u, refusal.Status, refusal.Header, refusal.Body); facts.Fault == Obstructed {
			return answer{facts: facts}, nil
		}
	}
	switch {
	case err != nil:
		facts, final := faultFacts(err)
		if final {
			err = nil
		}
		return answer{facts: facts}, err
	case response.Status == http.StatusNotModified && validators != fetch.Validators{}:
		return answer{unchanged: true, validators: validators}, nil
	case response.Location != nil:
		return answer{facts: Facts{Redirect: response.Location.String()}}, nil
	case response.Status != http.StatusOK:
		return answer{facts: refusalFacts(u, response.Status, response.Header, response.Body)}, nil
	}
	page, err := extract.Read(response.Body, extract.Options{URL: u, Header: response.Header, Selectors: c.site.Selectors})
	if err != nil {
		return answer{facts: Facts{Fault: OverLimit, FaultDetail: err.Error()}}, nil //nolint:nilerr // The page's own fault is its verdict.
	}
	if c.opts.OnPage != nil {
		c.opts.OnPage(u, page)
	}
	return answer{facts: factsOf(page, u), page: page, body: response.Body, validators: response.Validators}, nil
}

func (c *crawler) reportProgress(u *url.URL) {
	if c.opts.Progress != nil {
		c.opts.Progress(Progress{URL: u.String(), Requests: c.session.Requests(), Fresh: c.tally.fresh})
	}
}

func refusalFacts(u *url.URL, status int, header http.Header, body []byte) Facts {
	detail := fmt.Sprintf("status %d %s", status, http.StatusText(status))
	if status == http.StatusNotFound || status == http.StatusGone {
		return Facts{Fault: NotFound, FaultDetail: detail}
	}
	if page, err := extract.Read(body, extract.Options{URL: u, Header: header}); err == nil && page.Obstacle == extract.BotChallenge {
		return Facts{Fault: Obstructed, FaultDetail: string(page.Obstacle)}
	}
	return Facts{Fault: Refused, FaultDetail: detail}
}

// faultFacts tells the errors that asking again will not mend.
func faultFacts(err error) (facts Facts, final bool) {
	if _, ok := errors.AsType[*fetch.RobotsError](err); ok {
		return Facts{}, false
	}
	_, tooLarge := errors.AsType[*fetch.TooLargeError](err)
	switch {
	case tooLarge:
		return Facts{Fault: OverLimit, FaultDetail: err.Error()}, true
	case errors.Is(err, fetch.ErrMediaType):
		return Facts{Fault: NotArticle, FaultDetail: "not a web page"}, true
	case errors.Is(err, fetch.ErrBadRedirect):
		return Facts{Fault: BadRedirect, FaultDetail: err.Error()}, true
	}
	return Facts{}, false
}

// fail deals with a request that gave no answer about its page.
func (c *crawler) fail(ctx context.Context, a *address, err error) {
	if refusal, ok := errors.AsType[*fetch.DisallowedError](err); ok {
		a.note = Verdict{Disallowed, robotsLine(refusal.Verdict)}
		delete(c.memory.Pending, a.key)
		return
	}
	a.failure = err
	if c.halts(ctx, a.url, err) {
		a.note = Verdict{Unvisited, c.tally.halt.Error()}
		return
	}
	a.note = Verdict{Failed, err.Error()}
	if a.guessed || c.isSpare(a) {
		delete(c.memory.Pending, a.key)
		return
	}
	since, ok := c.memory.Failing[a.key]
	if !ok {
		since = c.started
		c.memory.Failing[a.key] = since
	}
	if c.now().Sub(since) < c.site.window() {
		c.tally.failures = append(c.tally.failures, err)
		return
	}
	// What has been broken for so long is a dead link, and no reason to call every run incomplete.
	if c.memory.Lists[a.key] == nil {
		delete(c.memory.Pending, a.key)
		c.remember(a, answer{facts: Facts{Fault: Failed, FaultDetail: err.Error()}})
	}
}

// isSpare reports whether a is a sitemap that has lately shown nothing that the
// lists do not. One such is our own, which robots.txt names and another host may serve.
func (c *crawler) isSpare(a *address) bool {
	list := c.memory.Lists[a.key]
	return list != nil && (list.Kind == Sitemap || list.Kind == SitemapPart) && c.now().Sub(list.Yielded) >= yieldLasts
}

// halts reports whether an error ends the run, and if so ends it.
func (c *crawler) halts(ctx context.Context, u *url.URL, err error) bool {
	const longestPause = day
	down, isDown := errors.AsType[*fetch.HostDownError](err)
	switch {
	case ctx.Err() != nil:
		c.tally.halt = context.Cause(ctx)
	case errors.Is(err, fetch.ErrBudget):
		c.tally.halt = fetch.ErrBudget
	case isDown && weburl.SameHost(u, c.book.home):
		c.tally.halt = err
		if down.RetryAfter > 0 {
			c.memory.PausedUntil = c.now().Add(min(down.RetryAfter, longestPause)).Truncate(time.Second)
		}
	}
	return c.tally.halt != nil
}

// keepRobots remembers the copies of robots.txt that this run holds, and the home page's in any case.
func (c *crawler) keepRobots() {
	home := weburl.Origin(c.book.home)
	maps.DeleteFunc(c.memory.Robots, func(origin string, kept fetch.RobotsCopy) bool {
		return origin != home && c.now().Sub(kept.Fetched) > day
	})
	maps.Copy(c.memory.Robots, c.session.RobotsCopies())
}
