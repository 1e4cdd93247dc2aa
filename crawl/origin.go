package crawl

import (
	"net/url"
	"strings"

	"github.com/newsmap/newsmap/crawl/internal/clue"
	"github.com/newsmap/newsmap/crawl/robots"
	"github.com/newsmap/newsmap/crawl/weburl"
)

// startAt takes home for the site's start page, and with that its origin, its scope and its robots rules for Google.
func (c *crawler) startAt(home *url.URL) {
	c.book, c.layout = newAddressBook(home), newLayout()
	// A long file is costly to compile, and a run starts at the same origin more than once.
	if text := c.memory.Robots[weburl.Origin(home)].Body; text != c.googleText {
		c.google, c.googleText = robots.Parse([]byte(text)).For(robots.GoogleNews()...), text
	}
	// A site's root may redirect to a path without narrowing what is covered.
	if root := (&url.URL{Path: "/"}); !clue.Under(root, c.site.URL) {
		c.scope = c.site.URL
		if !clue.Under(home, c.scope) {
			c.scope = home
		}
	}
}

// movedTo returns u with another URL's scheme and host.
func movedTo(u, origin *url.URL) *url.URL {
	moved := *u
	moved.Scheme, moved.Host = origin.Scheme, origin.Host
	return &moved
}

// twinError ends a crawl so that it can start again where the site keeps its articles.
type twinError struct{ origin *url.URL }

func (e *twinError) Error() string { return "the site's articles are at " + weburl.Origin(e.origin) }

// weighTwin deals with a page that redirects to itself under https or across www., or names that as its canonical URL.
func (c *crawler) weighTwin(a *address, got *answer) error {
	target, isRedirect := got.facts.Redirect, true
	if target == "" && got.facts.Article {
		target, isRedirect = got.page.Canonical.Value, false
	}
	twin, err := url.Parse(target)
	if err != nil || !weburl.SamePage(twin, a.url) || weburl.Origin(twin) == weburl.Origin(a.url) {
		return nil //nolint:nilerr // A target that does not parse is no twin.
	}
	// A canonical link alone is often a slip, so it is tried only now and then, and never down to http.
	if c.mayMove && (isRedirect || c.deep && twin.Host != a.url.Host && twin.Scheme == a.url.Scheme) {
		c.trouble.halt = &twinError{twin}
		return c.trouble.halt
	}
	if isRedirect {
		got.facts = Facts{Fault: OtherHost, FaultDetail: "redirects to " + target}
	}
	return nil
}

// moveHome records where the start URL led. What is remembered follows the site to its new scheme or host.
func (m *Memory) moveHome(home *url.URL) {
	if m.Home != home.String() {
		delete(m.Lists, m.Home)
	}
	m.Home = home.String()
	rehome(m.Pages, home)
	rehome(m.Lists, home)
	rehome(m.Pending, home)
	if m.Lists[m.Home] == nil {
		m.Lists[m.Home] = &List{Kind: StartPage}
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
			byURL[movedTo(u, home).String()] = value
		}
	}
}

// inScope reports whether a list lies under the start URL's path.
func (c *crawler) inScope(a *address) bool {
	return a.onSite && (c.scope == nil || clue.Under(a.url, c.scope))
}
