package crawl

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/newsmap/newsmap/crawl/fetch"
	"github.com/newsmap/newsmap/crawl/internal/clue"
	"github.com/newsmap/newsmap/crawl/robots"
	"github.com/newsmap/newsmap/crawl/weburl"
	"github.com/newsmap/newsmap/extract"
)

// settleAt takes home for the site's start page, and with that its origin and its robots rules for Google.
func (c *crawler) settleAt(home *url.URL) {
	c.book, c.layout = newAddressBook(home), newLayout()
	c.google = nil
	if kept, ok := c.memory.Robots[weburl.Origin(home)]; ok {
		c.google = robots.Parse([]byte(kept.Body)).For(robots.GoogleNews()...)
	}
	// A site's root may redirect to a path without narrowing what is covered.
	if root := (&url.URL{Path: "/"}); !clue.Under(root, c.site.URL) {
		c.scope = c.site.URL
		if !clue.Under(home, c.scope) {
			c.scope = home
		}
	}
}

// openStart fetches the start page. If that fails, nothing else is asked for: a wall or a
// parked domain would answer for every article, and they would all be dropped.
func (c *crawler) openStart(ctx context.Context) (answer, error) {
	if pause := c.memory.PausedUntil.Sub(c.started); pause > 0 && pause <= day {
		return answer{}, c.unreadable(c.book.home, Verdict{Reason: Failed}, &PausedError{Until: c.memory.PausedUntil})
	}
	from := c.book.home
	if c.exploreIsDue() {
		from = c.site.URL
	}
	if _, err := c.session.Robots(ctx, from); err == nil {
		c.keepRobots()
		c.memory.adoptScope(c.site, c.memory.Robots[weburl.Origin(c.book.home)].Body)
	}
	c.deep = c.exploreIsDue()
	c.exploring = c.deep || c.memory.Exploring

	home, got, err := c.followStart(ctx, from)
	if err != nil {
		return answer{}, err
	}
	c.keepRobots()
	c.moveHome(home)
	c.memory.adoptScope(c.site, c.memory.Robots[weburl.Origin(home)].Body)
	c.memory.PausedUntil = time.Time{}
	if c.deep {
		c.memory.Explored, c.memory.Exploring, c.memory.Misleading = c.started, true, nil
	}
	return got, nil
}

func (c *crawler) exploreIsDue() bool {
	return c.started.Sub(c.memory.Explored).Abs() >= exploreEvery
}

// followStart follows the start URL across the scheme and www., and within the site.
func (c *crawler) followStart(ctx context.Context, u *url.URL) (*url.URL, answer, error) {
	for range fetch.MaxRedirects + 1 {
		var validators fetch.Validators
		if u.String() == c.memory.Home {
			validators = c.validatorsFor(c.book.at(u))
		}
		got, err := c.ask(ctx, u, validators)
		if refusal, ok := errors.AsType[*fetch.DisallowedError](err); ok {
			return nil, got, c.unreadable(u, Verdict{Disallowed, robotsLine(refusal.Verdict)}, nil)
		}
		if err != nil {
			if c.halts(ctx, u, err) {
				err = c.tally.halt
			}
			return nil, got, c.unreadable(u, Verdict{Reason: Failed}, err)
		}
		if got.facts.Redirect == "" {
			return u, got, c.checkStart(u, got)
		}
		target, err := url.Parse(got.facts.Redirect)
		if err != nil || !weburl.SameHost(target, c.site.URL) || clue.KindOf(target) == clue.Utility {
			return nil, got, c.unreadable(u, Verdict{Redirect, got.facts.Redirect}, nil)
		}
		u = target
	}
	return nil, answer{}, c.unreadable(c.site.URL, Verdict{BadRedirect, "its redirects do not end"}, nil)
}

func (c *crawler) checkStart(u *url.URL, got answer) error {
	shell := got.facts.FaultDetail == string(extract.ScriptShell)
	if got.facts.Fault == "" || shell && len(c.site.Sections) > 0 {
		return nil
	}
	return c.unreadable(u, Verdict{got.facts.Fault, got.facts.FaultDetail}, nil)
}

// moveHome records where the start URL led. What is remembered follows the site to its new scheme or host.
func (c *crawler) moveHome(home *url.URL) {
	if c.memory.Home != home.String() {
		delete(c.memory.Lists, c.memory.Home)
	}
	c.memory.Home = home.String()
	c.settleAt(home)
	rehome(c.memory.Pages, home)
	rehome(c.memory.Lists, home)
	if c.memory.Lists[c.memory.Home] == nil {
		c.memory.Lists[c.memory.Home] = &List{Kind: StartPage}
	}
}

func rehome[T any](byURL map[string]*T, home *url.URL) {
	origin := weburl.Origin(home) + "/"
	for key, value := range byURL {
		if strings.HasPrefix(key, origin) {
			continue
		}
		if u, err := url.Parse(key); err == nil && weburl.SameHost(u, home) {
			delete(byURL, key)
			byURL[weburl.Origin(home)+u.RequestURI()] = value
		}
	}
}

// readStart reads the feeds and then the start page, and queues the site's lists.
func (c *crawler) readStart(ctx context.Context, got answer) error {
	home := c.book.at(c.book.home)
	home.tried = true
	list := c.memory.Lists[home.key]
	list.Validators = fetch.Validators{}
	if got.page != nil {
		s := c.survey(home, got.page)
		if c.leadsNowhere(s) {
			return c.unreadable(home.url, Verdict{Reason: NoStories}, nil)
		}
		c.profile.Start = namingOf(got.page)
		c.declareFeeds(s.feeds)
	}
	c.resume()
	c.addConfiguredSections()
	c.readFeeds(ctx)
	if got.page != nil {
		c.readList(ctx, home, &Task{Kind: StartPage}, got)
	}
	return nil
}

func (c *crawler) leadsNowhere(s survey) bool {
	leads := func(way link) bool { return way.kind != clue.Utility && way.kind != clue.Asset }
	return len(s.groups()) == 0 && len(s.feeds) == 0 && len(c.site.Sections) == 0 && !slices.ContainsFunc(s.ways, leads)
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
