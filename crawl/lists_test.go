package crawl_test

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// Each kind of list shows six fresh stories on its first page. Two more, and then old ones, come after.
func TestKindsOfList(t *testing.T) {
	const pager = `<div class="pagination"><a href="/news/2">Next</a></div>`
	each := func(format string, paths []string) string {
		var list strings.Builder
		for _, path := range paths {
			fmt.Fprintf(&list, format, path)
		}
		return "<div>" + list.String() + "</div>"
	}
	for name, build := range map[string]func(m *miniSite, top, rest []string){
		"a longer box below the pager": func(m *miniSite, top, _ []string) {
			m.page("/news/", "", teasers(top...)+pager+"<h2>Long reads</h2>"+teasers(m.articles("/feature", 900, 300, 700, 500, 800, 400, 600)...))
		},
		"in a wrapper named sidebar": func(m *miniSite, top, _ []string) {
			m.page("/news/", "", `<div class="content-sidebar">`+teasers(top...)+"</div>"+teasers(m.articles("/box", 900, 300, 700)...)+pager)
		},
		"headlines of one word": func(m *miniSite, top, rest []string) {
			m.page("/news/", "", each(`<p><a href="%s">Brief</a></p>`, top)+pager)
			m.page("/news/2", "", each(`<p><a href="%s">Brief</a></p>`, rest))
		},
		"with its first story's markup": func(m *miniSite, top, _ []string) {
			data := `<script type="application/ld+json">{"@type":"NewsArticle","headline":"News","datePublished":"` + hoursAgo(1) + `"}</script>`
			m.page("/news/", data+`<meta property="og:type" content="article">`, "<h1>News</h1>"+teasers(top...)+pager)
		},
		"a button that needs a browser": func(m *miniSite, top, rest []string) {
			m.page("/news/", "", teasers(top...)+"<button>More</button>")
			m.page("/news/?page=2", "", teasers(rest...))
		},
		"more as JSON": func(m *miniSite, top, rest []string) {
			m.page("/news/", "", teasers(top...)+`<button class="load-more" data-url="/api/more?page=2">More</button>`)
			m.mux["/api/more"] = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Type", "application/json")
				fmt.Fprintf(w, `{"html":%s,"count":5}`, strconv.Quote(teasers(rest...)))
			})
		},
		"the rest in its own feed": func(m *miniSite, top, rest []string) {
			m.page("/news/", `<link rel="alternate" type="application/rss+xml" href="/news/rss">`, teasers(top...))
			m.text("/news/rss", "<rss><channel>"+each("<item><link>"+m.origin+"%s</link></item>", rest)+"</channel></rss>")
		},
		"the rest in the archives of days": func(m *miniSite, top, rest []string) {
			m.page("/news/", "", teasers(top...)+`<a href="/2026/06/16/">The day before</a>`)
			m.page("/2026/06/16/", "", teasers(rest[0])+`<a href="/2026/06/15/">The day before</a>`)
			m.page("/2026/06/15/", "", teasers(rest[1:]...)+`<a href="/2026/06/14/">The day before</a>`)
		},
		"the rest in a subsection below a linked title": func(m *miniSite, top, rest []string) {
			m.page("/news/", "", teasers(top[:3]...)+`<h2><a href="/islands/">Islands</a></h2>`+teasers(top[3:]...))
			m.page("/islands/", "", teasers(top[3:]...)+`<a rel="next" href="/islands/2">Next</a>`)
			m.page("/islands/2", "", teasers(rest...))
		},
		"oldest first": func(m *miniSite, top, rest []string) {
			ages := make([]int, 60)
			for i := range ages {
				ages[i] = 100 + 10*i
			}
			all := slices.Concat(top, rest, m.articles("/old", ages...))
			slices.Reverse(all)
			m.page("/news/", "", teasers(all...))
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMiniSite(t)
			top, rest := m.articles("/top", 1, 2, 3, 4, 5, 6), m.articles("/rest", 20, 47, 50, 60, 70)
			m.page("/", "", menu)
			m.page("/news/2", "", teasers(rest...))
			build(m, top, rest)
			if m.wantListed(slices.Concat(top, rest[:2])...); m.Requests() > 32 {
				t.Errorf("%d requests for eight stories", m.Requests())
			}
		})
	}
}

func TestASectionThatOnlyItsArticlesAddressesShow(t *testing.T) {
	m := newMiniSite(t)
	paths := m.articles("/islands/story", 1, 2, 60)
	m.page("/", "", teasers(paths[0]))
	m.page("/islands/", "", teasers(paths...))
	m.wantListed(paths[:2]...)
}

func TestAnArticlesOwnIDIsNoSessionID(t *testing.T) {
	m := newMiniSite(t)
	var links []string
	for i := range 8 {
		links = append(links, fmt.Sprintf("/story-%d?id=2026000%d", i, i))
		m.article(links[i], hoursAgo(i+1))
	}
	m.page("/", "", teasers(links...))
	m.wantListed(links...)
}

func TestASessionIDInThePathMakesNoNewSections(t *testing.T) {
	m := newMiniSite(t)
	m.article("/story", hoursAgo(1))
	visitors := 0
	m.HandleAll(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/story" {
			m.mux["/story"].ServeHTTP(w, r)
			return
		}
		visitors++
		token := fmt.Sprintf("/(S(a%09d))", visitors)
		fmt.Fprintf(w, `<nav><a href="%s/news/">News</a><a href="%s/sport/">Sport</a></nav>%s`, token, token, teasers("/story"))
	}))
	for range 2 {
		if m.wantListed("/story"); m.Requests() > 10 {
			t.Errorf("%d requests for one story", m.Requests())
		}
	}
}

func TestSectionsWhoseAddressesNameAPage(t *testing.T) {
	for _, form := range []string{"/%s?page=1", "/%s?offset=0", "/index.php?page=%s", "/%s/page1.html"} {
		m := newMiniSite(t)
		news, sport := m.articles("/news", 1, 60), m.articles("/sport", 2, 70)
		m.page("/", "", fmt.Sprintf(`<div><a href="`+form+`">News</a><a href="`+form+`">Sport</a></div>`, "news", "sport")+teasers(news[1]))
		m.page(fmt.Sprintf(form, "news"), "", teasers(news...))
		m.page(fmt.Sprintf(form, "sport"), "", teasers(sport...))
		m.wantListed(news[0], sport[0])
	}
}
