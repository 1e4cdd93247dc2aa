package crawl

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"time"

	"github.com/newsmap/newsmap/crawl/fetch"
	"github.com/newsmap/newsmap/crawl/internal/clue"
	"github.com/newsmap/newsmap/crawl/weburl"
	"github.com/newsmap/newsmap/extract"
)

// openStart fetches the start page. If that fails, nothing else is asked for: a wall or a
// parked domain would answer for every article too.
func (c *crawler) openStart(ctx context.Context) (answer, error) {
	if err := c.memory.Paused(c.started); err != nil {
		return answer{}, c.unreadable(c.book.home, Verdict{Reason: Failed}, err)
	}
	// The scheme and host that the site chose last time spare a redirect. Its path may lead elsewhere today.
	from := movedTo(c.site.URL, c.book.home)
	home, got, err := c.followStart(ctx, from)
	if _, unreachable := errors.AsType[*fetch.NetworkError](err); unreachable && *from != *c.site.URL && ctx.Err() == nil {
		if direct, answered, directErr := c.followStart(ctx, c.site.URL); directErr == nil {
			home, got, err, c.trouble.halt = direct, answered, nil, nil
		}
	}
	if err != nil {
		return answer{}, err
	}
	c.startAt(home)
	if got.page != nil {
		got.survey = c.survey(c.book.at(home), got.page)
		if c.leadsNowhere(got.survey) {
			return answer{}, c.unreadable(home, Verdict{Reason: NoStories}, nil)
		}
	}
	c.memory.moveHome(home)
	c.memory.PausedUntil = time.Time{}
	if c.deep {
		c.memory.Explored, c.memory.Exploring, c.memory.Misleading = c.started, true, nil
	}
	return got, nil
}

// followStart follows the start URL across the scheme and www., and within the site.
func (c *crawler) followStart(ctx context.Context, u *url.URL) (*url.URL, answer, error) {
	for range fetch.MaxRedirects + 1 {
		c.readRobots(ctx, u)
		var validators fetch.Validators
		if u.String() == c.memory.Home {
			validators = c.validatorsFor(c.book.at(u))
		}
		got, err := c.ask(ctx, u, validators)
		if err != nil {
			return nil, got, c.startFailure(ctx, u, err)
		}
		if got.facts.Redirect == "" {
			return u, got, c.checkStart(u, got)
		}
		target, err := url.Parse(got.facts.Redirect)
		if err != nil || !c.mayStartAt(target) {
			return nil, got, c.unreadable(u, Verdict{Redirect, got.facts.Redirect}, nil)
		}
		u = target
	}
	return nil, answer{}, c.unreadable(c.site.URL, Verdict{BadRedirect, "its redirects do not end"}, nil)
}

// readRobots brings an origin's robots.txt up to date, and with it the kind of run that is due.
func (c *crawler) readRobots(ctx context.Context, u *url.URL) {
	if _, err := c.session.Robots(ctx, u); err == nil { // the request that follows reports the error
		c.keepRobots()
		if origin := weburl.Origin(u); c.memory.Home == "" || origin == weburl.Origin(c.book.home) {
			c.memory.adoptScope(c.site, c.memory.Robots[origin].Body)
			c.startAt(c.book.home)
		}
	}
	c.deep = c.deep || c.started.Sub(c.memory.Explored).Abs() >= exploreEvery
	c.exploring = c.deep || c.memory.Exploring
}

func (c *crawler) startFailure(ctx context.Context, u *url.URL, err error) error {
	if refusal, ok := errors.AsType[*fetch.DisallowedError](err); ok {
		c.shutOut = !c.google.Check(u).Allowed
		return c.unreadable(u, Verdict{Disallowed, robotsLine(refusal.Verdict)}, nil)
	}
	if c.halts(ctx, c.book.at(u), err) {
		err = c.trouble.halt
	}
	return c.unreadable(u, Verdict{Reason: Failed}, err)
}

// mayStartAt refuses another site, a login, and a page above the start URL, which would cover more than was asked for.
func (c *crawler) mayStartAt(target *url.URL) bool {
	widens := clue.Under(c.site.URL, target) && !clue.Under(target, c.site.URL)
	return weburl.SameHost(target, c.site.URL) && clue.KindOf(target) != clue.Utility && !widens
}

func (c *crawler) checkStart(u *url.URL, got answer) error {
	shell := got.facts.FaultDetail == string(extract.ScriptShell)
	if got.facts.Fault == "" || shell && len(c.site.Sections) > 0 {
		return nil
	}
	return c.unreadable(u, Verdict{got.facts.Fault, got.facts.FaultDetail}, nil)
}

func (c *crawler) leadsNowhere(s *survey) bool {
	leads := func(way link) bool { return way.kind != clue.Utility && way.kind != clue.Asset }
	return len(s.groups()) == 0 && len(s.feeds) == 0 && len(c.site.Sections) == 0 && !slices.ContainsFunc(s.ways, leads)
}

// readStart reads the feeds and then the start page, and queues the site's lists.
func (c *crawler) readStart(ctx context.Context, got answer) {
	home := c.book.at(c.book.home)
	home.tried = true
	c.memory.Lists[home.key].Validators = fetch.Validators{}
	if got.page != nil {
		c.profile.Start = namingOf(got.page)
		c.declareFeeds(got.survey.feeds)
	}
	c.resume()
	c.addConfiguredSections()
	c.readFeeds(ctx)
	if got.page != nil {
		c.readList(ctx, home, &Task{Kind: StartPage}, c.promoteStories(ctx, home, got))
	}
}

// addConfiguredSections queues the lists that the settings name.
func (c *crawler) addConfiguredSections() {
	for _, u := range c.site.Sections {
		a := c.book.at(u)
		kind := Section
		if !a.onSite || a.kind == clue.Feed {
			kind = Feed
		}
		list := c.declare(a, kind)
		list.Configured, list.Absent = a.key == u.String(), false
		if list.Kind != Feed && list.Kind != StartPage {
			c.enqueue(a, &Task{Kind: Section, Depth: 1})
		}
	}
}

// declare remembers a list that the site or the settings name.
func (c *crawler) declare(a *address, kind ListKind) *List {
	list := c.memory.Lists[a.key]
	if list == nil {
		list = &List{Kind: kind}
		c.memory.Lists[a.key] = list
	}
	list.Linked = c.started
	return list
}
