package crawl_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/newsmap/newsmap/crawl"
	"github.com/newsmap/newsmap/crawl/crawltest"
	"github.com/newsmap/newsmap/crawl/fetch"
)

func (m *miniSite) sixArticles(published string, head ...string) (paths []string) {
	for i := range 6 {
		paths = append(paths, fmt.Sprint("/story-", i))
		m.article(paths[i], published, head...)
	}
	m.page("/", "", teasers(paths...))
	return paths
}

func TestAnUnreadableSiteIsNeverAQuietOne(t *testing.T) {
	for want, spoil := range map[string]func(m *miniSite){
		"status 403":          func(m *miniSite) { m.mux["/"] = status(http.StatusForbidden) },
		"a bot challenge":     func(m *miniSite) { m.mux["/"] = wall(http.StatusServiceUnavailable) },
		"JavaScript shell":    func(m *miniSite) { m.page("/", `<script src="/app.js"></script>`, `<div id="root"></div>`) },
		"line 2: Disallow: /": func(m *miniSite) { m.text("/robots.txt", "User-agent: *\nDisallow: /\n") },
		"robots.txt":          func(m *miniSite) { m.mux["/robots.txt"] = status(http.StatusBadGateway) },
		"parked.invalid":      func(m *miniSite) { m.redirect("/", "https://parked.invalid/") },
		"/login":              func(m *miniSite) { m.redirect("/", "/login?next=/") },
		"no articles":         func(m *miniSite) { m.page("/", "", `<a href="/prices">Prices</a>`); m.page("/prices", "", "Low") },
		"undated":             func(m *miniSite) { m.sixArticles("") },
		"noindex":             func(m *miniSite) { m.sixArticles(hoursAgo(1), `<meta name="robots" content="none">`) },
		"other-host":          func(m *miniSite) { m.sixArticles(hoursAgo(1), canonical("https://wire.invalid/")) },
		"non-canonical":       func(m *miniSite) { m.sixArticles(hoursAgo(1), canonical("/")) },
		"blocked": func(m *miniSite) {
			m.sixArticles(hoursAgo(1))
			m.text("/robots.txt", "User-agent: Googlebot\nDisallow: /story")
		},
	} {
		t.Run(want, func(t *testing.T) {
			m := newMiniSite(t)
			spoil(m)
			for range 2 {
				_, err := m.run()
				if _, ok := errors.AsType[*crawl.UnreadableError](err); !ok || !strings.Contains(err.Error(), want) {
					t.Fatalf("got %v", err)
				}
			}
			// Once the site is mended, the next run sees it.
			clear(m.mux)
			m.pass(fetch.RobotsFresh + time.Minute)
			m.wantListed(m.sixArticles(hoursAgo(1))...)
		})
	}
}

func TestAKnownSiteThatTurnsNoindexIsUnreadable(t *testing.T) {
	b := knownSite(t)
	b.HandleAll(rewritten(b.Site(), func(page string) string { return page + `<meta name="robots" content="noindex">` }))
	b.pass(6 * time.Hour)
	if _, err := b.run(); err == nil || !strings.Contains(err.Error(), "noindex") {
		t.Errorf("got %v", err)
	}
}

func TestHostsOfOneSite(t *testing.T) {
	fleet := crawltest.NewFleet()
	defer fleet.Close()
	room, origin := fleet.Add(crawltest.Options{Now: testNow, Fresh: 10})
	sibling := strings.Replace(origin, "//", "//sport.", 1)
	room.Handle("/", rewritten(room.Site(), func(page string) string { return page + teasers(sibling+"/a", sibling+"/b") }))
	fetcher := fetch.New(fetch.Options{Dial: fleet.Dial, LookupIP: fleet.LookupIP})
	defer fetcher.Close()
	site := crawl.Site{URL: mustParse(t, origin), Delay: fetch.NoDelay}
	result, err := crawl.Run(t.Context(), fetcher, site, nil, crawl.Options{Now: func() time.Time { return testNow }})
	if err != nil {
		t.Fatal(err)
	}
	if hosts := result.SiblingHosts(); len(result.Entries()) != 10 || hosts["sport.site0.test"] != 2 || result.Requests != room.Requests() {
		t.Errorf("%d entries, siblings %v, %d requests of which the site saw %d", len(result.Entries()), hosts, result.Requests, room.Requests())
	}
}
