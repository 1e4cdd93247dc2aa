package crawl_test

import (
	"bytes"
	"compress/gzip"
	"net/http"
	"strings"
	"testing"

	"github.com/newsmap/newsmap/crawl"
	"github.com/newsmap/newsmap/crawl/fetch"
	"github.com/newsmap/newsmap/crawl/weburl"
	"github.com/newsmap/newsmap/extract"
	"github.com/newsmap/newsmap/sitemap"
)

func TestWhatIsPastALimitHasAReasonAndTheRunGoesOn(t *testing.T) {
	var bomb bytes.Buffer
	zipped := gzip.NewWriter(&bomb)
	if _, err := zipped.Write(make([]byte, fetch.MaxPageBytes+1)); err != nil || zipped.Close() != nil {
		t.Fatal(err)
	}
	m := newMiniSite(t)
	m.mux["/bomb"] = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		_, _ = w.Write(bomb.Bytes())
	})
	m.mux["/endless"] = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		for chunk, err := bytes.Repeat([]byte("<p>more"), 4096), error(nil); err == nil; {
			_, err = w.Write(chunk)
		}
	})
	m.mux["/feed"] = m.mux["/bomb"]
	m.page("/deep", "", strings.Repeat("<div>", extract.MaxDepth+1))
	m.text("/robots.txt", "Sitemap: "+m.origin+"/index.xml")
	m.text("/index.xml", "<sitemapindex>"+strings.Repeat("<sitemap><loc>/part.xml</loc></sitemap>", sitemap.MaxURLs+1)+"</sitemapindex>")
	m.article("/story", hoursAgo(1))
	long := "/" + strings.Repeat("x", weburl.MaxLength)
	m.page("/", `<link rel="alternate" type="application/rss+xml" href="/feed">`, teasers("/bomb", "/endless", "/deep", long, "/story"))

	result := m.wantListed("/story")
	for _, path := range []string{"/bomb", "/endless", "/deep", "/feed", "/index.xml", long[:200] + "..."} {
		m.wantReason(result, path, crawl.OverLimit)
	}
}
