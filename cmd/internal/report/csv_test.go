package report

import (
	"slices"
	"strings"
	"testing"

	"github.com/newsmap/newsmap/sitemap"
)

func TestSpreadsheet(t *testing.T) {
	result := auditOf(2)
	first, second := result.Articles[0].URL, result.Articles[1].URL
	result.Articles[1].Published.DayOnly = true
	inFile := finding(sitemap.Encoding, origin+"/news.xml")
	inFile.Line = 1
	result.Findings = append(result.Findings, inFile, finding(sitemap.EscapedTwice, first), finding(sitemap.BadLanguage, first))
	result.Unseen = []string{"One section timed out."}

	want := []string{
		first + "|2026-06-17 20:00:00|UTC+05:30|bad-language|error|requirement|what is wrong|",
		first + "|2026-06-17 20:00:00|UTC+05:30|escaped-twice|warning|advice|what is wrong|",
		second + "|2026-06-16||||||",
		origin + "/news.xml|||encoding|warning|requirement|what is wrong|1",
		origin + "/||||||One section timed out.|",
	}
	r := plain(result)
	if got := columnsOf(t, r, "url", "published", "zone", "code", "severity", "basis", "detail", "line"); !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	sheet := csvOf(t, r)
	if !strings.HasPrefix(sheet, "\xef\xbb\xbfurl,") || strings.Count(sheet, "\r\n") != len(want)+1 || !strings.Contains(sheet, headlines[1].title) {
		t.Errorf("want a BOM, CRLF and UTF-8: %q", sheet)
	}
}

func TestInert(t *testing.T) {
	for cell, want := range map[string]string{
		"":                "",
		"1+1=2; well-met": "1+1=2; well-met",
		"=1+1":            "'=1+1",
		"-5 degrees":      "'-5 degrees",
		"@home":           "'@home",
		"  +1":            "'  +1",
		"\t=1":            "'\t=1",
		"\u3000＝1":        "'\u3000＝1",
		"\u200b\u00a0－1":  "'\u200b\u00a0－1",
		`a;=1;"@b`:        `a;'=1;'"@b`,
	} {
		if got := inert(cell); got != want {
			t.Errorf("inert(%q) = %q, want %q", cell, got, want)
		}
	}
}
