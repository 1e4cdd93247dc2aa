package robots_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"github.com/newsmap/newsmap/crawl/robots"
)

type verdictCase struct {
	Name, Robots, Agent, Path, Basis string
	Allowed                          bool
}

func verdictCases(t testing.TB) []verdictCase {
	data, err := os.ReadFile("../../testdata/robots-cases.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	var cases []verdictCase
	for line := range bytes.Lines(data) {
		var c verdictCase
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		cases = append(cases, c)
	}
	return cases
}

func at(t testing.TB, path string) *url.URL {
	u, err := url.Parse("https://paper.example" + path)
	if err != nil {
		t.Fatal(err)
	}
	return u
}

func TestVerdicts(t *testing.T) {
	for _, c := range verdictCases(t) {
		if got := robots.Parse([]byte(c.Robots)).For(c.Agent).Check(at(t, c.Path)); got.Allowed != c.Allowed {
			t.Errorf("%s: got %+v (%s)", c.Name, got, c.Basis)
		}
	}
}

func TestVerdictNamesItsLineHoweverTheFileWasSaved(t *testing.T) {
	const plain = "# House rules\nUser-agent: *\n\nDisallow: /počasí/ # staff only\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	for name, text := range map[string]string{
		"plain":     plain,
		"CRLF":      strings.ReplaceAll(plain, "\n", "\r\n"),
		"CR":        strings.ReplaceAll(plain, "\n", "\r"),
		"BOM":       "\ufeff" + plain,
		"part BOM":  "\xef\xbbUser-agent: *\n\n\nDisallow: /počasí/",
		"UTF-16":    utf16,
		"compacted": robots.Compact([]byte(plain)),
	} {
		got := robots.Parse([]byte(text)).For("newsmap").Check(at(t, "/počasí/dnes"))
		if want := (robots.Verdict{Line: 4, Rule: "Disallow: /počasí/"}); got != want {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestForTakesTheFirstAgentNamed(t *testing.T) {
	file := robots.Parse([]byte("User-agent: *\nDisallow: /a\nUser-agent: Googlebot\nDisallow: /b\n"))
	rules := file.For("Googlebot-News", "Googlebot")
	if !rules.Check(at(t, "/a")).Allowed || rules.Check(at(t, "/b")).Allowed {
		t.Error("did not fall back to the Googlebot group alone")
	}
	if rules != file.For("googlebot") {
		t.Error("compiled the same rules twice")
	}
}

func TestCrawlDelay(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"Crawl-delay: 2":          2 * time.Second,
		"Crawl-delay: 0.4":        400 * time.Millisecond,
		"crawl-delay: 1,5":        1500 * time.Millisecond,
		"Crawl-delay: 10s":        10 * time.Second,
		"Crawl-delay: 10 Seconds": 10 * time.Second,
		"Crawl-delay: 1e12":       robots.MaxCrawlDelay,
		"Crawl-delay: -1":         0,
		"Crawl-delay: NaN":        0,
		"Crawl-delay:":            0,

		"Disallow: /a\nCrawl-delay: 3\nCrawl-delay: 1":                              3 * time.Second,
		"Crawl-delay: 1\nUser-agent: bingbot\nCrawl-delay: 30":                      time.Second,
		"Crawl-delay: 9\nUser-agent: newsmap\nDisallow: /a":                         0,
		"Disallow:\nUser-agent: bingbot\nCrawl-delay: 30\nUser-agent: *\nAllow: /a": 0,
	} {
		if got := robots.Parse([]byte("User-agent: *\n" + text)).For("newsmap").CrawlDelay(); got != want {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}

func TestSitemaps(t *testing.T) {
	got := robots.Parse([]byte("Sitemap : https://a.example/1.xml # main\nSitemap:\nSITEMAP https://a.example/2.xml\n")).Sitemaps()
	if want := []string{"https://a.example/1.xml", "https://a.example/2.xml"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestALineCutByTheLimitIsDropped(t *testing.T) {
	const head, kept = "User-agent: *\nDisallow: /a\n", "\nDisallow: /"
	text := head + strings.Repeat("#", robots.MaxBytes-len(head)-len(kept)) + kept + "private\n"
	rules := robots.Parse([]byte(text)).For("newsmap")
	if rules.Check(at(t, "/a")).Allowed || !rules.Check(at(t, "/private")).Allowed {
		t.Error("want the first rule obeyed and the cut one ignored")
	}
}

func TestCompactDropsAnHTMLPage(t *testing.T) {
	if got := robots.Compact([]byte("<!doctype html>\n<p>We allow cookies</p>\nSitemap\n")); got != "" {
		t.Errorf("kept %q", got)
	}
}

func TestPatterns(t *testing.T) {
	patterns, err := robots.CompilePatterns([]string{" /sport/ ", "*/amp$", "/*?print="})
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{"/sport/derby": "/sport/", "/a/amp": "*/amp$", "/a?print=1": "/*?print=", "/a/sport/": "", "/a/amps": ""} {
		if got, ok := patterns.Match(at(t, path)); got != want || ok != (want != "") {
			t.Errorf("%s: got %q, %v", path, got, ok)
		}
	}
	if _, err := robots.CompilePatterns([]string{"sport"}); err == nil || !strings.Contains(err.Error(), `"sport"`) {
		t.Errorf("a pattern without a slash: got %v", err)
	}
}

func TestNilValuesRestrictNothing(t *testing.T) {
	rules := (*robots.File)(nil).For("newsmap")
	_, matched := (*robots.Patterns)(nil).Match(at(t, "/"))
	if !rules.Check(at(t, "/")).Allowed || rules.CrawlDelay() != 0 || matched {
		t.Error("a nil value restricted something")
	}
}

func FuzzCompactKeepsTheVerdict(f *testing.F) {
	for _, c := range verdictCases(f) {
		f.Add([]byte(c.Robots), c.Path)
	}
	f.Add([]byte("User-agent: *\nDisallow: /caf\xe9"), "/caf%E9")
	f.Fuzz(func(t *testing.T, body []byte, path string) {
		u, err := url.Parse("https://paper.example" + path)
		if err != nil {
			return
		}
		compact := robots.Compact(body)
		before, after := robots.Parse(body).For("newsmap"), robots.Parse([]byte(compact)).For("newsmap")
		if !utf8.ValidString(compact) || before.Check(u) != after.Check(u) || before.CrawlDelay() != after.CrawlDelay() {
			t.Errorf("compacted to %q: %+v became %+v", compact, before.Check(u), after.Check(u))
		}
	})
}

func BenchmarkCheck(b *testing.B) {
	for _, count := range []int{100, 1000} {
		text := []byte("User-agent: *\n")
		for i := range count {
			text = fmt.Appendf(text, "Disallow: /*/draft-%d/*.html$\n", i)
		}
		rules, u := robots.Parse(text).For("newsmap"), at(b, "/world/2026/11/18/harbour-reopens.html")
		b.Run(fmt.Sprint(count, "-wildcard-rules"), func(b *testing.B) {
			for b.Loop() {
				rules.Check(u)
			}
		})
	}
}
