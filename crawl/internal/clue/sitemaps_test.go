package clue

import (
	"strings"
	"testing"
	"time"
)

func TestRankSitemaps(t *testing.T) {
	cutoff := time.Date(2026, 6, 15, 0, 0, 0, 0, time.UTC)
	for given, want := range map[string]string{
		"/page-sitemap.xml /post_tag-sitemap.xml /post-sitemap.xml /news-sitemap.xml": "/news-sitemap.xml /post-sitemap.xml /page-sitemap.xml",
		"/s-1.xml /s-2.xml /s-3.xml /s-4.xml":                                         "/s-4.xml /s-1.xml /s-3.xml /s-2.xml",
		"/2025.xml /2026-05.xml /202606.xml /s.xml?y=2026&m=04":                       "/202606.xml",
	} {
		var named []NamedSitemap
		for loc := range strings.FieldsSeq(given) {
			named = append(named, NamedSitemap{Loc: loc})
		}
		if got := strings.Join(RankSitemaps(named, cutoff), " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
