package audit

import (
	"context"
	"net/url"

	"github.com/newsmap/newsmap/crawl/fetch"
	"github.com/newsmap/newsmap/crawl/robots"
	"github.com/newsmap/newsmap/crawl/weburl"
	"github.com/newsmap/newsmap/sitemap"
)

// maxStaleFetched bounds the cost of a sitemap that never drops its news tags. Its stale entries must go in any case.
const maxStaleFetched = 50

// located is an entry with the address of its page.
type located struct {
	Entry
	url *url.URL
	key string // the URL that the crawl gives the page
	// blocked is the line of robots.txt that keeps Google News out, if any.
	blocked string
	// stale is by the entry's own date. One that is spared is not worth a request.
	stale, spared bool
}

// keyOf returns the URL that the crawl gives a page, for which the other scheme and the www. twin are the site.
func (a *auditor) keyOf(loc string) string {
	u, err := weburl.Resolve(a.home, loc)
	switch {
	case err != nil || loc == "":
		return loc
	case weburl.SameHost(u, a.home):
		return weburl.Origin(a.home) + u.RequestURI()
	}
	return u.String()
}

// locateEntries returns the listing's entries, each once, with what can be said of their addresses before the crawl.
func (a *auditor) locateEntries(ctx context.Context) []located {
	var entries []located
	met, stale, staleSoFar := map[string]bool{}, map[string]bool{}, 0
	for _, f := range a.Findings {
		stale[f.URL] = stale[f.URL] || f.Code == sitemap.Stale
	}
	for _, entry := range a.listing.entries {
		u, err := weburl.Resolve(nil, entry.Loc)
		if err != nil || met[sitemap.Key(entry.Loc)] {
			continue
		}
		met[sitemap.Key(entry.Loc)] = true
		e := located{Entry: entry, url: u, key: a.keyOf(entry.Loc), stale: stale[entry.Loc]}
		if e.stale {
			staleSoFar++
			e.spared = staleSoFar > maxStaleFetched
		}
		if weburl.SameHost(u, a.home) {
			a.probeTwin(ctx, u)
			e.blocked = a.web.blocksGoogle(ctx, u, robots.GoogleNews()...)
		}
		entries = append(entries, e)
	}
	return entries
}

// probeTwin asks once whether the site's other scheme or www. twin redirects, since the crawl never goes there.
func (a *auditor) probeTwin(ctx context.Context, u *url.URL) {
	origin := weburl.Origin(u)
	if _, asked := a.moved[origin]; asked || origin == weburl.Origin(a.home) {
		return
	}
	a.moved[origin] = ""
	if response, err := a.web.Get(ctx, fetch.Request{URL: u}); err == nil && response.Location != nil && weburl.SamePage(u, response.Location) {
		a.moved[origin] = weburl.Origin(response.Location)
	}
}
