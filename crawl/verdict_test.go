package crawl_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/newsmap/newsmap/crawl"
	"github.com/newsmap/newsmap/extract"
)

func TestEveryURLHasItsReason(t *testing.T) {
	m := newMiniSite(t)
	m.text("/robots.txt", "User-agent: newsmap\nDisallow: /disallowed\n\nUser-agent: Googlebot-News\nDisallow: /blocked\n")
	for _, path := range []string{"/listed", "/disallowed", "/blocked", "/excluded", "/not-included", "/target"} {
		m.article(path, hoursAgo(1))
	}
	m.article("/old", hoursAgo(49))
	m.article("/future", hoursAgo(-15))
	m.article("/undated", "")
	m.article("/noindex", hoursAgo(1), `<meta name="googlebot-news" content="NOINDEX">`)
	m.article("/withdrawn", hoursAgo(1), `<meta name="robots" content="unavailable_after: 2026-06-17T10:00:00Z">`)
	m.article("/copy", hoursAgo(1), canonical("/listed"))
	m.article("/syndicated", hoursAgo(1), canonical("https://wire.invalid/story"))
	m.article("/sponsored", hoursAgo(1), `<meta name="sponsor" content="x">`)
	m.page("/plain", "", "<h1>Our offices</h1>")
	m.page("/refresh", `<meta http-equiv="refresh" content="0; url=/target">`, "")
	m.page("/huge", "", strings.Repeat(`<a href="/x">x</a>`, extract.MaxLinks+1))
	m.redirect("/moved", "/listed")
	m.redirect("/left", "https://elsewhere.invalid/")
	m.redirect("/loop", "/loop-back")
	m.redirect("/loop-back", "/loop")
	m.mux["/members"] = status(http.StatusForbidden)
	want := map[string]crawl.Reason{
		"/old": crawl.Old, "/future": crawl.Future, "/undated": crawl.Undated, "/noindex": crawl.NoIndex, "/withdrawn": crawl.NoIndex,
		"/copy": crawl.NonCanonical, "/syndicated": crawl.OtherHost, "/left": crawl.OtherHost, "/plain": crawl.NotArticle,
		"/moved": crawl.Redirect, "/refresh": crawl.Redirect, "/loop": crawl.BadRedirect, "/gone": crawl.NotFound, "/members": crawl.Refused,
		"/disallowed": crawl.Disallowed, "/blocked": crawl.Blocked, "/huge": crawl.OverLimit,
		"/excluded": crawl.Excluded, "/sponsored": crawl.Excluded, "/not-included": crawl.NotIncluded,
	}
	body := `<a href="/login">Log in</a>`
	for path := range want {
		body += "<h3>Box</h3>" + teasers(path, "/listed")
	}
	m.page("/", "", body)
	m.site.Exclude = []string{"/excluded"}
	m.site.Include = strings.Fields("/listed /target /old /future /undated /noindex /withdrawn /blocked")
	m.site.Selectors, _ = extract.CompileSelectors("", "", "meta[name=sponsor]")

	result := m.wantListed("/listed", "/target")
	want["/login"] = crawl.NotFollowed
	for path, reason := range want {
		m.wantReason(result, path, reason)
	}
	if detail := byURL(result)[m.origin+"/blocked"].Detail; detail != "robots.txt line 5: Disallow: /blocked" {
		t.Errorf("the detail is %q", detail)
	}
	if m.asked("/excluded")+m.asked("/disallowed")+m.asked("/login") > 0 {
		t.Error("fetched what was not to be fetched")
	}
}

func TestDatesAreNeverInvented(t *testing.T) {
	kolkata, _ := time.LoadLocation("Asia/Kolkata")
	for name, c := range map[string]struct {
		page, neighbour, feed string
		zone                  *time.Location
		want                  string // empty: not listed
	}{
		"own offset":                   {page: "2026-06-15T05:00:00-10:00", want: "2026-06-15T05:00:00-10:00"},
		"old far east":                 {page: "2026-06-16T03:00:00+13:00"},
		"bare day":                     {page: "2026-06-16", want: "2026-06-16"},
		"a day ages from its start":    {page: "2026-06-15"},
		"no zone":                      {page: "2026-06-17T09:30:00", want: "2026-06-17"},
		"zone from the setting":        {page: "2026-06-17T17:30:00", zone: kolkata, want: "2026-06-17T17:30:00+05:30"},
		"zone from another article":    {page: "2026-06-17T09:30:00", neighbour: "2026-06-17T08:00:00+02:00", want: "2026-06-17T09:30:00+02:00"},
		"UTC elsewhere is no zone":     {page: "2026-06-17T09:30:00", neighbour: "2026-06-17T08:00:00Z", want: "2026-06-17"},
		"last winter's offset is none": {page: "2026-06-17T09:30:00", neighbour: "2026-01-17T08:00:00+01:00", want: "2026-06-17"},
		"zone worked out from a feed":  {page: "2026-06-17T09:30:00", feed: "Wed, 17 Jun 2026 07:30:20 GMT", want: "2026-06-17T09:30:00+02:00"},
		"time from a feed":             {page: "2026-06-17", feed: "Wed, 17 Jun 2026 07:30:00 +0100", want: "2026-06-17T07:30:00+01:00"},
		"a feed moves no day":          {page: "2026-06-16", feed: "Wed, 17 Jun 2026 07:30:00 +0100", want: "2026-06-16"},
		"a feed alone is no date":      {feed: "Wed, 17 Jun 2026 07:30:00 +0100"},
		"local time marked as UTC":     {page: "2026-06-17T19:30:00Z", want: "2026-06-17"},
		"a clock a minute fast":        {page: "2026-06-17T14:31:00Z", want: "2026-06-17T14:31:00Z"},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMiniSite(t)
			m.site.Timezone = c.zone
			m.article("/story", c.page)
			m.article("/neighbour", c.neighbour)
			m.page("/", `<link rel="alternate" type="application/rss+xml" href="/rss">`, teasers("/story", "/neighbour"))
			m.text("/rss", "<rss><channel><item><link>"+m.origin+"/story</link><pubDate>"+c.feed+"</pubDate></item></channel></rss>")
			result, err := m.run()
			if err != nil {
				t.Fatal(err)
			}
			got := ""
			if page := byURL(result)[m.origin+"/story"]; page.Listed() {
				got = page.News.Published.String()
			}
			if got = strings.Replace(got, "+00:00", "Z", 1); got != c.want {
				t.Errorf("listed with %q, want %q", got, c.want)
			}
		})
	}
}

func TestDatesAheadOfTheClock(t *testing.T) {
	m := newMiniSite(t)
	m.article("/mislabelled", hoursAgo(-5))
	m.article("/embargoed", hoursAgo(-20))
	m.page("/", "", teasers("/mislabelled", "/embargoed"))
	m.wantListed("/mislabelled")
	m.pass(10 * time.Hour)
	if date := byURL(m.wantListed("/mislabelled"))[m.origin+"/mislabelled"].News.Published; !date.DayOnly {
		t.Errorf("a mislabelled time came back as %v", date)
	}
	m.pass(11 * time.Hour)
	m.wantListed("/mislabelled", "/embargoed")
}

func TestAnArticleIsListedOnceUnderItsOwnAddress(t *testing.T) {
	m := newMiniSite(t)
	m.article("/bounced", hoursAgo(1), canonical("/bounced/"))
	m.redirect("/bounced/", "/bounced")
	m.article("/twin", hoursAgo(2))
	m.article("/one", hoursAgo(3), canonical("/other"))
	m.article("/other", hoursAgo(3), canonical("/one"))
	m.article("/insecure", hoursAgo(4), canonical(strings.Replace(m.origin, "http:", "https:", 1)+"/insecure"))
	m.page("/", "", teasers("/bounced", "/twin?box=top", "/twin", "/one", "/insecure?utm_source=home#comments"))
	m.wantListed("/bounced", "/twin", "/insecure")
}

func TestTheTimezoneSettingBeatsAnotherTimeOnThePage(t *testing.T) {
	m := newMiniSite(t)
	m.site.Timezone = time.FixedZone("", 60*60)
	m.article("/story", "2026-06-17T09:30:00", `<meta property="article:modified_time" content="2026-06-17T13:10:00+05:00">`)
	m.page("/", "", teasers("/story"))
	if got := m.wantListed("/story").Entries()[0].News.Published.String(); got != "2026-06-17T09:30:00+01:00" {
		t.Errorf("got %s", got)
	}
}

func TestASitemapShowsTheSitesZone(t *testing.T) {
	m := newMiniSite(t)
	m.article("/story", "2026-06-16T01:00:00")
	m.page("/", "", teasers("/story"))
	m.text("/sitemap.xml", "<urlset><url><loc>"+m.origin+"/story</loc><lastmod>2026-06-16T01:00:00+10:00</lastmod></url></urlset>")
	if got := m.wantListed("/story").Entries()[0].News.Published.String(); got != "2026-06-16T01:00:00+10:00" {
		t.Errorf("got %s", got)
	}
}

func TestAnArticleThatRobotsClosesLaterIsDropped(t *testing.T) {
	m := newMiniSite(t)
	paths := m.articles("/story", 1, 2)
	m.page("/", "", teasers(paths...))
	m.wantListed(paths...)
	m.text("/robots.txt", "User-agent: newsmap\nDisallow: "+paths[0])
	m.pass(6 * time.Hour)
	m.wantReason(m.wantListed(paths[1]), paths[0], crawl.Disallowed)
}
