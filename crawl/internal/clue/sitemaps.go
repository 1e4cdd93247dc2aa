package clue

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/newsmap/newsmap/sitemap"
)

// NamedSitemap is a sitemap as an index or robots.txt names it. Modified may be zero.
type NamedSitemap struct {
	Loc      string
	Modified time.Time
}

var (
	storySitemapWords = words(`news latest recent today current googlenews`)
	otherSitemapWords = words(`tag tags taxonomy taxonomies category categories topic topics author authors user users
		image images video videos attachment attachments product products`)
)

// RankSitemaps orders sitemaps by how likely they are to hold stories published
// after cutoff, and leaves out those whose names say that they hold none.
func RankSitemaps(sitemaps []NamedSitemap, cutoff time.Time) []string {
	type ranked struct {
		NamedSitemap
		promise, fromEnd int
	}
	var kept []ranked
	for _, s := range sitemaps {
		if promise := promiseOf(s.Loc, cutoff); promise >= 0 {
			kept = append(kept, ranked{NamedSitemap: s, promise: promise})
		}
	}
	locs := make([]string, len(kept))
	for i, s := range kept {
		locs[i] = s.Loc
	}
	for _, series := range sitemap.Series(locs) {
		for fromEnd, i := range series {
			kept[i].fromEnd = fromEnd
		}
	}
	slices.SortStableFunc(kept, func(a, b ranked) int {
		const sameBuild = time.Hour
		return cmp.Or(b.promise-a.promise, b.Modified.Truncate(sameBuild).Compare(a.Modified.Truncate(sameBuild)), a.fromEnd-b.fromEnd)
	})
	for i, s := range kept {
		locs[i] = s.Loc
	}
	return locs
}

// promiseOf rates a sitemap by its name. It is negative for one that holds no recent stories.
func promiseOf(loc string, cutoff time.Time) int {
	name := strings.ToLower(loc)
	if _, afterScheme, ok := strings.Cut(name, "://"); ok {
		_, name, _ = strings.Cut(afterScheme, "/")
	}
	tokens := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) })
	switch {
	case endsBefore(digitRuns(name), cutoff), slices.ContainsFunc(tokens, otherSitemapWords.has):
		return -1
	case slices.ContainsFunc(tokens, storySitemapWords.has):
		return 3
	case strings.Contains(name, "page-sitemap") || strings.Contains(name, "posts-page") || slices.Contains(tokens, "pages"):
		return 0
	case strings.Contains(name, "post") || strings.Contains(name, "article"):
		return 2
	}
	return 1
}

// endsBefore reports whether numbers hold a year, or a year and a month, that was over by cutoff.
func endsBefore(numbers []string, cutoff time.Time) bool {
	for i, number := range numbers {
		if len(number) < 4 || len(number)%2 == 1 || !isYear(number[:4]) {
			continue
		}
		year, _ := strconv.Atoi(number[:4])
		monthText := number[4:min(6, len(number))]
		if monthText == "" && i+1 < len(numbers) && len(numbers[i+1]) == 2 {
			monthText = numbers[i+1]
		}
		month, err := strconv.Atoi(monthText)
		if err != nil || month < 1 || month > 12 {
			month = 12
		}
		// Two days into the next month allow for any zone.
		return time.Date(year, time.Month(month)+1, 2, 0, 0, 0, 0, time.UTC).Before(cutoff)
	}
	return false
}
