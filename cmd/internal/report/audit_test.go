package report

import (
	"slices"
	"testing"
	"time"

	"github.com/newsmap/newsmap/cmd/internal/audit"
	"github.com/newsmap/newsmap/cmd/internal/config"
	"github.com/newsmap/newsmap/sitemap"
)

func TestAuditPage(t *testing.T) {
	result := auditOf(25)
	result.Unseen = []string{"One section timed out."}
	for _, code := range []audit.Code{sitemap.RetiredTag, sitemap.EscapedTwice, sitemap.Encoding, sitemap.Stale} {
		result.Findings = append(result.Findings, finding(code, origin+"/x"))
	}
	wantTexts(t, documentOf(t, FromAudit(result, config.Secrets{}, Options{Agency: "Smith & Daughters"})), map[string]string{
		"head title":  "Google News audit: The Courier",
		".masthead b": "Smith & Daughters",
		"h1":          "5 fresh articles are missing from the news sitemap",
		"h1 + p":      "The sitemap lists 20 of the 25 articles found from the last 48 hours. In all, the audit shows 6 errors and 2 warnings. Some things could not be seen, so this may not be the whole picture.",
		"h2":          "Fix first|Coverage|The last 48 hours|Google’s requirements|Advice|What could not be seen|All articles",
		".figures dd": "25|20|5",
		".unseen li":  "One section timed out.",

		".fixes .tally":                       "5 errors|1 error|1 warning",
		"section:has(#about-missing) .tally":  "5 errors|1 error|1 warning",
		"section:has(#about-retired-tag) h2":  "Advice",
		"#about-missing .folded .headline":    headlines[1].title + "|" + headlines[0].title,
		"#about-missing .folded .message":     "Published Tue 16 Jun 07:31|Published Mon 15 Jun 21:55",
		"#about-missing summary":              "2 more",
		"#about-missing .folded .url":         "/19/الميناء|/24/harbour-reopens",
		"tbody tr:first-child td:first-child": "Wed 17 Jun 20:00",
		"tr:nth-child(2) [dir=auto][lang=ar]": headlines[1].title,
		"tbody tr:nth-child(5) td:last-child": "Missing",
	})
}

func TestAuditVerdict(t *testing.T) {
	with := func(code audit.Code) func(*audit.Result) {
		return func(r *audit.Result) { r.Findings = append(r.Findings, finding(code, origin)) }
	}
	for _, c := range []struct {
		change         func(*audit.Result)
		tone, headline string
	}{
		{func(*audit.Result) {}, "good", "The news sitemap is in good order"},
		{with(sitemap.RetiredTag), "good", "The news sitemap is in good order"},
		{with(sitemap.Encoding), "caution", "No errors, but 1 warning deserves a look"},
		{with(sitemap.Stale), "bad", "1 error needs fixing"},
		{with(audit.NoSitemap), "bad", "No news sitemap was found"},
		{func(r *audit.Result) { r.Unseen = []string{"Half."} }, "neutral", "No faults in what could be checked"},
	} {
		result := auditOf(4)
		c.change(result)
		wantTexts(t, documentOf(t, plain(result)), map[string]string{".verdict." + c.tone + " h1": c.headline})
	}
}

func TestArticleStatus(t *testing.T) {
	result := auditOf(0)
	result.Coverage.Excused = 1
	result.Articles = []audit.Article{
		{Fresh: true, InSitemap: true, Codes: []audit.Code{sitemap.EscapedTwice}},
		{Fresh: true, InSitemap: true, Codes: []audit.Code{sitemap.BadLanguage}},
		{Fresh: true, Codes: []audit.Code{audit.Missing}},
		{Fresh: true},
		{InSitemap: true, Codes: []audit.Code{sitemap.Stale}},
		{InSitemap: true},
	}
	want := []string{"Listed", "Listed, with an error", "Missing", "Excused", "Wrongly listed", "In the sitemap"}
	if got := columnsOf(t, plain(result), "status"); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestChartFollowsTheSitesClock(t *testing.T) {
	result := auditOf(6) // it is 20:00 in India
	for i, age := range []time.Duration{-time.Minute, time.Minute, time.Hour, sitemap.Window, 30 * time.Minute} {
		result.Articles[i].Published = ago(age)
	}
	result.Articles[5].Published = sitemap.Date{Time: time.Date(2026, 6, 16, 0, 0, 0, 0, time.FixedZone("", 9*3600)), DayOnly: true}
	doc := documentOf(t, plain(result))
	wantTexts(t, doc, map[string]string{
		".chart title":                       "Mon 15 Jun, 20:00: 1 listed|Wed 17 Jun, 19:00: 2 listed, 1 missing|Wed 17 Jun, 20:00: 1 listed",
		".chart .day":                        "Tue 16 Jun|Wed 17 Jun",
		".chart .scale":                      "4|2",
		"figcaption span:last-child":         "Fresh articles by hour of publication, in UTC+05:30. Not drawn: 1 that has no time of day in these hours.",
		"tbody tr:last-child td:first-child": "Tue 16 Jun",
	})
	if bar := doc.Find("rect.bad"); bar.AttrOr("y", "") != "25%" || bar.AttrOr("height", "") != "25%" {
		t.Errorf("the missing article is not stacked on the listed two: %v", bar.Nodes[0].Attr)
	}
}

func TestChartAtMidnight(t *testing.T) {
	result := auditOf(4)
	result.Now = now.Add(4 * time.Hour)
	wantTexts(t, documentOf(t, plain(result)), map[string]string{".day": "Tue 16 Jun|Wed 17 Jun|Thu 18 Jun", ".day.last": "Thu 18 Jun"})
}

func TestEmptyAudit(t *testing.T) {
	result := auditOf(0)
	result.Publication, result.Zone = "", nil
	wantTexts(t, documentOf(t, plain(result)), map[string]string{
		".publication": "example.com",
		"h2":           "Coverage|Google’s requirements|Advice",
	})
}

func TestUnreadableSiteIsNoGoodNews(t *testing.T) {
	result := auditOf(0)
	result.Unseen = []string{"The site could not be read."}
	wantTexts(t, documentOf(t, plain(result)), map[string]string{"h1, h2": "The site could not be audited|What could not be seen"})
}

func TestLongTableKeepsEveryRow(t *testing.T) {
	const n = 2*blockRows + 1
	if got := documentOf(t, plain(auditOf(n))).Find("tbody tr").Length(); got != n {
		t.Errorf("%d rows, want %d", got, n)
	}
}
