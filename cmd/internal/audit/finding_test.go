package audit

import (
	"fmt"
	"slices"
	"testing"

	"github.com/newsmap/newsmap/sitemap"
)

func TestGroupsComeWorstFirst(t *testing.T) {
	var findings []Finding
	for _, code := range []Code{sitemap.RetiredTag, sitemap.EscapedTwice, sitemap.EscapedTwice, sitemap.Encoding, sitemap.Malformed, sitemap.Stale, sitemap.Stale} {
		findings = append(findings, newFinding(Finding{Code: code}))
	}
	var got []string
	for _, g := range Groups(findings) {
		got = append(got, fmt.Sprint(g.Code, " ", g.Count()))
	}
	if want := []string{"stale 2", "malformed 1", "encoding 1", "escaped-twice 2", "retired-tag 1"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := Count(findings, Error); got != 3 {
		t.Errorf("%d errors, want 3", got)
	}
}

func TestTiedErrorsLeadWithThoseThatCostArticles(t *testing.T) {
	want := []Code{Missing, Blocked, NoIndex, sitemap.BadLanguage, sitemap.Stale, NotFound}
	var findings []Finding
	for _, code := range slices.Backward(want) {
		findings = append(findings, newFinding(Finding{Code: code}))
	}
	if got := Groups(findings); !slices.EqualFunc(got, want, func(g Group, code Code) bool { return g.Code == code }) {
		t.Errorf("got %+v, want %q", got, want)
	}
}

func TestFindingsHoldNoControlCharacters(t *testing.T) {
	const raw, want = "a\x1b[2J\nb\u009b", "a\uFFFD[2J b\uFFFD"
	f := newFinding(Finding{Code: sitemap.BadURL, URL: raw, Message: raw, File: raw, Evidence: raw})
	if f.URL != want || f.Message != want || f.File != want || f.Evidence != want {
		t.Errorf("got %+v", f)
	}
}
