package crawl_test

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/newsmap/newsmap/crawl"
	"github.com/newsmap/newsmap/crawl/crawltest"
	"github.com/newsmap/newsmap/crawl/fetch"
)

// exceptHome answers with fault everywhere but at the start page and robots.txt.
func (b *bench) exceptHome(fault http.Handler) {
	b.HandleAll(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/" || r.URL.Path == "/robots.txt" {
			b.Site().ServeHTTP(w, r)
		} else {
			fault.ServeHTTP(w, r)
		}
	}))
}

func (b *bench) publishMany(n int) (paths []string) {
	for range n {
		b.pass(time.Minute)
		paths = append(paths, b.Publish(b.now).Path)
	}
	return paths
}

func TestAFaultBehindAWorkingStartPageEmptiesNothing(t *testing.T) {
	for name, fault := range map[string]http.Handler{
		"missing":     status(http.StatusNotFound),
		"maintenance": html("<h1>Back soon</h1>"),
		"sent home":   http.RedirectHandler("/", http.StatusFound),
	} {
		t.Run(name, func(t *testing.T) {
			b := knownSite(t)
			b.exceptHome(fault)
			b.pass(6 * time.Hour)
			result, err := b.run()
			if _, ok := errors.AsType[*crawl.UnreadableError](err); !ok {
				t.Errorf("got %v", err)
			}
			b.wantExact(result)
			b.HandleAll(nil)
			b.publishMany(30) // more than the start page shows, so the sections must still be known
			b.runWell()
		})
	}
}

func TestAFirewallThatClosesDuringTheFirstRun(t *testing.T) {
	b := newBench(t, crawltest.Options{Fresh: 60})
	var requests atomic.Int64
	b.HandleAll(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1) > 12 {
			w.WriteHeader(http.StatusForbidden)
		} else {
			b.Site().ServeHTTP(w, r)
		}
	}))
	if result, _ := b.run(); result.Incomplete == nil {
		t.Fatal("the run passed for complete")
	}
	b.HandleAll(nil)
	b.runWell()
}

func TestABadFirstLookIsNotTheLast(t *testing.T) {
	b := knownSite(t)
	faults := []http.Handler{
		html("<h1>Nothing here</h1>"), html(""), http.RedirectHandler("/", http.StatusFound), status(http.StatusForbidden),
		rewritten(b.Site(), func(page string) string { return strings.ReplaceAll(page, "2026", "2027") }),
	}
	paths := b.publishMany(len(faults))
	for i, path := range paths {
		b.Handle(path, faults[i])
	}
	_, _ = b.run()
	for _, path := range paths {
		b.Handle(path, nil)
	}
	b.pass(30 * time.Minute)
	b.runWell()
}

func TestBrokenStoriesDoNotStarveTheRest(t *testing.T) {
	b := knownSite(t)
	broken := map[string]bool{}
	for _, path := range b.publishMany(10) {
		broken[path] = true
		b.Handle(path, status(http.StatusInternalServerError))
	}
	_, _ = b.run()
	b.publishMany(20)
	result, _ := b.run()
	if _, ok := errors.AsType[*crawl.FailedPagesError](result.Incomplete); !ok {
		t.Errorf("incomplete: %v", result.Incomplete)
	}
	var sound []crawltest.Story
	for _, story := range b.Fresh(b.now) {
		if !broken[story.Path] {
			sound = append(sound, story)
		}
	}
	b.wantStories(result, sound)
}

func TestARedesignThatDropsDatesShows(t *testing.T) {
	m := newMiniSite(t)
	m.article("/known", hoursAgo(1))
	m.page("/", "", teasers("/known"))
	m.wantListed("/known")
	m.pass(time.Hour)
	m.sixArticles("")
	m.wantListed("/known") // while one article is in order, the others are only left out
	m.article("/known", "")
	m.page("/", "", teasers(m.sixArticles("")...)+"<p>A new look")
	if result, err := m.run(); err == nil || len(result.Entries()) != 1 {
		t.Errorf("got %v with %v", err, result.Entries())
	}
}

func TestATemporaryRedirectOfTheStartURLIsNotRemembered(t *testing.T) {
	m := newMiniSite(t)
	mine, theirs := m.articles("/match", 1), m.articles("/vote", 1)
	m.page("/", "", teasers(theirs...))
	m.page("/pause", "", `<a href="/status">Status</a>`)
	m.site.URL = mustParse(t, m.origin+"/sport/")
	for _, target := range []string{"/", "/pause"} {
		m.redirect("/sport/", target)
		if result, err := m.run(); err == nil && len(result.Entries()) == 0 || len(result.Entries()) > 1 {
			t.Errorf("by way of %s: %v, %v", target, err, result.Entries())
		}
		m.page("/sport/", "", teasers(mine...))
		m.wantListed(mine...)
	}
}

func TestASourceOfStoriesThatFailsOnce(t *testing.T) {
	m := newMiniSite(t)
	m.page("/", `<link rel="alternate" type="application/rss+xml" href="/rss">`, "")
	m.text("/robots.txt", "Sitemap: "+m.origin+"/map.xml")
	paths := m.articles("/story", 1, 2, 3)
	feed := func(path string) {
		m.text("/rss", "<rss><channel><item><link>"+m.origin+path+"</link></item></channel></rss>")
	}
	wantIncomplete := func() {
		t.Helper()
		if result, err := m.run(); err != nil || result.Incomplete == nil {
			t.Fatalf("error %v, and the run passed for complete", err)
		}
	}
	feed(paths[0])
	m.mux["/map.xml"] = status(http.StatusBadGateway)
	wantIncomplete()
	m.text("/map.xml", "<urlset><url><loc>"+m.origin+paths[1]+"</loc></url></urlset>")
	m.wantListed(paths[:2]...)
	m.mux["/rss"] = status(http.StatusForbidden)
	wantIncomplete()
	feed(paths[2])
	m.wantListed(paths...)
}

func TestASiteThatKeepsItsArticlesUnderWWW(t *testing.T) {
	for _, byRedirect := range []bool{true, false} {
		m := newMiniSite(t)
		m.page("/", "", teasers("/a", "/b"))
		for _, path := range []string{"/a", "/b"} {
			m.article(path, hoursAgo(1), canonical("http://www.paper.test"+path))
			article := m.mux[path]
			m.mux[path] = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if byRedirect && r.Host == "paper.test" {
					http.Redirect(w, r, "http://www.paper.test"+path, http.StatusMovedPermanently)
				} else {
					article.ServeHTTP(w, r)
				}
			})
		}
		fetcher := fetch.New(fetch.Options{
			LookupIP: func(context.Context, string) ([]netip.Addr, error) {
				return []netip.Addr{netip.MustParseAddr("127.0.0.1")}, nil
			},
			Dial: func(ctx context.Context, network, _ string) (net.Conn, error) {
				return new(net.Dialer).DialContext(ctx, network, m.site.URL.Host)
			},
		})
		memory := &crawl.Memory{}
		for _, now := range []time.Time{testNow, testNow.Add(6 * time.Hour)} {
			site := crawl.Site{URL: mustParse(t, "http://paper.test"), Delay: fetch.NoDelay}
			result, err := crawl.Run(t.Context(), fetcher, site, memory, crawl.Options{Now: func() time.Time { return now }})
			if entries := result.Entries(); err != nil || result.Incomplete != nil || len(entries) != 2 || entries[0].Loc != "http://www.paper.test/a" {
				t.Errorf("got %v, %v, %v", entries, err, result.Incomplete)
			}
		}
		fetcher.Close()
	}
}

func TestASectionForSubscribersIsNoWall(t *testing.T) {
	m := newMiniSite(t)
	closed, open := m.articles("/closed", 1, 2, 3, 4, 5, 6, 7, 8, 9, 10), m.articles("/open", 1, 2)
	for _, path := range closed {
		m.mux[path] = status(http.StatusForbidden)
	}
	m.page("/", "", `<nav><a href="/plus/">Plus</a><a href="/news/">News</a></nav>`)
	m.page("/plus/", "", teasers(closed...))
	m.page("/news/", "", teasers(open...))
	m.wantListed(open...)
}

func TestManyWithdrawalsAtOnceAreBelievedOnASoundSite(t *testing.T) {
	b := knownSite(t)
	paths := b.publishMany(6)
	b.runWell()
	for _, path := range paths {
		b.Withdraw(path, http.StatusNotFound)
	}
	b.pass(25 * time.Minute)
	b.runWell()
}

func TestATinySiteOutlastsAParkedDomain(t *testing.T) {
	b := newBench(t, crawltest.Options{Fresh: 3})
	b.runWell()
	b.HandleAll(html(`<a href="/buy">Buy this domain</a> <a href="/offers">Offers</a>`))
	for _, later := range []time.Duration{5 * time.Minute, 6 * time.Hour} {
		b.pass(later)
		result, err := b.run()
		if b.wantExact(result); err == nil {
			t.Error("a parked domain passed for a quiet site")
		}
	}
}
