package config

import (
	"net/url"
	"slices"
	"strings"

	"github.com/newsmap/newsmap/crawl/weburl"
)

// siteAt finds the first site that starts at u, but for the scheme, www. and a final slash.
func siteAt(drafts []*draft, u *url.URL) (int, bool) {
	i := slices.IndexFunc(drafts, func(d *draft) bool {
		return covers(d.URL, u) && folder(d.URL) == folder(u) && d.URL.RawQuery == u.RawQuery
	})
	return i, i >= 0
}

// owner finds the site that u belongs to: of those on its host, the one with the longest path above it.
func owner(drafts []*draft, u *url.URL) (int, bool) {
	if i, ok := siteAt(drafts, u); ok {
		return i, true
	}
	best := -1
	for i, d := range drafts {
		if covers(d.URL, u) && (best < 0 || len(folder(d.URL)) > len(folder(drafts[best].URL))) {
			best = i
		}
	}
	return best, best >= 0
}

func covers(site, u *url.URL) bool {
	return site != nil && u != nil && weburl.SameHost(site, u) && strings.HasPrefix(folder(u), folder(site))
}

// folder ends a path with a slash, so that /sport is no prefix of /sports.
func folder(u *url.URL) string { return strings.TrimSuffix(u.Path, "/") + "/" }
