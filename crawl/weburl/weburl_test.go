package weburl_test

import (
	"errors"
	"math/rand/v2"
	"net/url"
	"reflect"
	"strings"
	"testing"

	"github.com/newsmap/newsmap/crawl/weburl"
)

const site = "https://paper.example"

var base = &url.URL{Scheme: "https", Host: "paper.example", Path: "/world/europe/story", RawQuery: "id=7"}

var links = map[string]string{
	"":                             site + "/world/europe/story?id=7",
	"#top":                         site + "/world/europe/story?id=7",
	"?":                            site + "/world/europe/story",
	"?page=2":                      site + "/world/europe/story?page=2",
	"other":                        site + "/world/europe/other",
	"https:other":                  site + "/world/europe/other",
	"../../../../a/./b/..":         site + "/a/",
	"/a/%2e%2E/b//c/":              site + "/b//c/",
	"\t \n/a\tb c \r\n":            site + "/ab%20c",
	`\a\b?c\d`:                     site + "/a/b?c%5Cd",
	"/Počasí/%c4%8d%7e%41":         site + "/Po%C4%8Das%C3%AD/%C4%8D~A",
	"/oil%2fgas|100%":              site + "/oil%2Fgas%7C100%25",
	"/it's(1)?q=it's&a[]=%2b+":     site + "/it's(1)?q=it%27s&a%5B%5D=%2B+",
	"/?z=1&UTM_Source=x&&a&gclid":  site + "/?z=1&a",
	"/?p=1&amp;utm_medium=rss":     site + "/?p=1",
	"/?sid=4&ref=9&session_id=12":  site + "/?sid=4&ref=9&session_id=12",
	"/?cmpid=12&itm_id=3&cfid=4":   site + "/?cmpid=12&itm_id=3&cfid=4",
	"/?cmpid=rss&CFID=4&CFTOKEN=5": site + "/",
	"/a;v=2;JSESSIONID=F0.n1/b":    site + "/a;v=2/b",
	"/a?PHPSESSID=1f&sessionid=0123456789abcdef0123": site + "/a",

	"//Other.Example.":                "https://other.example/",
	"HTTP://me:pw@Other.Example:080":  "http://other.example/",
	"https://other.example:80/":       "https://other.example:80/",
	"https://Bücher.example/":         "https://xn--bcher-kva.example/",
	"https://stra%C3%9Fe.example/":    "https://xn--strae-oqa.example/",
	"https://R3--My_Host.example/":    "https://r3--my_host.example/",
	"http://[2001:DB8:0::1]:8080":     "http://[2001:db8::1]:8080/",
	"http://[::ffff:192.0.2.1]/":      "http://192.0.2.1/",
	`https://a.example\@b.example/`:   "https://a.example/@b.example/",
	"/a#" + strings.Repeat("x", 5000): site + "/a",
}

func TestResolve(t *testing.T) {
	for href, want := range links {
		if got, err := weburl.Resolve(base, href); err != nil || got.String() != want {
			t.Errorf("%.60q: got %v, %v; want %s", href, got, err, want)
		}
	}
}

func TestResolveRefusesWhatIsNotAWebAddress(t *testing.T) {
	for _, href := range []string{
		"mailto:desk@paper.example", "java\nscript:go()", "ftp://paper.example/", "http://", "//.", "//a..b/", "//a b/",
		"//a:0/", "//a:65536/", "//a:x/", "//[::1/", "//[fe80::1%25eth0]/", "//0x7f.1/", "//2130706433/", "//010.0.0.1/",
	} {
		if got, err := weburl.Resolve(base, href); !errors.Is(err, weburl.ErrNotWeb) {
			t.Errorf("%q: got %v, %v", href, got, err)
		}
	}
}

func TestLengthLimit(t *testing.T) {
	longest := site + "/?" + strings.Repeat("a", weburl.MaxLength-len(site)-2)
	if _, err := weburl.Resolve(nil, longest); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	if _, err := weburl.Resolve(nil, longest+"a"); !errors.Is(err, weburl.ErrTooLong) {
		t.Errorf("past the limit: %v", err)
	}
}

func TestParse(t *testing.T) {
	for typed, want := range map[string]string{
		"paper.example":                       site + "/",
		"\ufeff HTTPS://Paper.Example \u00a0": site + "/",
		"<https://paper.example/News/#top>":   site + "/News/",
		"https:/paper.example":                site + "/",
		"//paper.example?utm_source=x":        site + "/",
		"paper.example/@desk":                 site + "/@desk",
		"paper.example:8443/a b":              site + ":8443/a%20b",
		"paper.example:80":                    "http://paper.example/",
		"Příklad.cz":                          "https://xn--pklad-zsa96e.cz/",
		"LocalHost:8080":                      "http://localhost:8080/",
		"127.0.0.1:8080/news":                 "http://127.0.0.1:8080/news",
		"[::1]":                               "http://[::1]/",
	} {
		if got, err := weburl.Parse(typed); err != nil || got.String() != want {
			t.Errorf("%q: got %v, %v; want %s", typed, got, err, want)
		}
	}
}

func TestParseNamesTheFaultButNoPassword(t *testing.T) {
	for typed, want := range map[string]error{
		"":                                  weburl.ErrNotWeb,
		"/srv/page.html":                    weburl.ErrNotWeb,
		"./page.html":                       weburl.ErrNotWeb,
		"htps://paper.example":              weburl.ErrNotWeb,
		"https//paper.example":              weburl.ErrNotWeb,
		"daily paper":                       weburl.ErrNotWeb,
		"https://me:sesame/x@paper.example": weburl.ErrNotWeb,
		"https://me:sesame@paper.example":   weburl.ErrCredentials,
		"me:sesame@paper.example":           weburl.ErrCredentials,
	} {
		if got, err := weburl.Parse(typed); !errors.Is(err, want) || strings.Contains(err.Error(), "sesame") {
			t.Errorf("%q: got %v, %v", typed, got, err)
		}
	}
}

func TestHostRelations(t *testing.T) {
	for _, c := range []struct {
		a, b           string
		same, siblings bool
	}{
		{"http://paper.co.uk", "https://www.paper.co.uk", true, false},
		{"www.paper.co.uk", "sport.paper.co.uk", false, true},
		{"paper.co.uk", "other.co.uk", false, false},
		{"a.blogspot.com", "b.blogspot.com", false, false},
		{"127.0.0.1:81", "127.0.0.1:82", false, false},
		{"192.0.2.1", "198.51.2.1", false, false},
	} {
		a, _ := weburl.Parse(c.a)
		b, _ := weburl.Parse(c.b)
		if weburl.SameHost(a, b) != c.same || weburl.Siblings(a, b) != c.siblings {
			t.Errorf("%s and %s: same %v, siblings %v", a, b, weburl.SameHost(a, b), weburl.Siblings(a, b))
		}
	}
}

// checkStable holds whatever href resolves to against the promises of a normalised URL.
func checkStable(t *testing.T, href string) {
	once, err := weburl.Resolve(base, href)
	if err != nil {
		return
	}
	text := once.String()
	if len(text) > weburl.MaxLength || strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' }) {
		t.Fatalf("%q became %q, which is unfit for a sitemap", href, text)
	}
	if twice, err := weburl.Resolve(nil, text); err != nil || !reflect.DeepEqual(once, twice) {
		t.Fatalf("%q became %s and then %v, %v", href, once, twice, err)
	}
	if parsed, err := url.Parse(text); err != nil || !reflect.DeepEqual(once, parsed) {
		t.Fatalf("%q became %#v, which net/url reads as %#v, %v", href, once, parsed, err)
	}
}

func TestNormalisingTwiceChangesNothing(t *testing.T) {
	pieces := append(strings.Split(`/ // . .. %2e % %2 %25 %2F 5 e ? & = # ; ;jsessionid=1 utm_a amp; http: @ : [ ] \ ' * | A é ß xn--`, " "), " ", "\n", "\xff")
	random := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		var href strings.Builder
		for range random.IntN(12) {
			href.WriteString(pieces[random.IntN(len(pieces))])
		}
		checkStable(t, href.String())
	}
}

func FuzzResolve(f *testing.F) {
	for href := range links {
		f.Add(href)
	}
	f.Fuzz(func(t *testing.T, href string) {
		checkStable(t, href)
		if u, err := weburl.Parse(href); err == nil {
			checkStable(t, u.String())
		}
	})
}

func BenchmarkResolve(b *testing.B) {
	for name, href := range map[string]string{
		"path":     "/world/2026/11/18/harbour-reopens-after-the-storm/",
		"tracked":  site + "/world/2026/11/18/harbour-reopens?id=7&utm_source=home",
		"ten-fold": strings.Repeat("/world/2026/11/18/harbour-reopens-after-the-storm", 10),
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := weburl.Resolve(base, href); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
