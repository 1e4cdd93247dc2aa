package audit

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/newsmap/newsmap/sitemap"
)

// A lead is a sitemap as robots.txt or an index names it.
type lead struct {
	url     *url.URL
	changed time.Time // zero if not given
}

func (l lead) unchangedSince(now time.Time) bool {
	return !l.changed.IsZero() && longBefore(l.changed, now)
}

// seriesOf gathers the leads whose addresses differ only in their numbers, those
// that promise news first. Each series begins with its likeliest files.
func seriesOf(leads []lead) [][]lead {
	locs := make([]string, len(leads))
	for i, l := range leads {
		locs[i] = l.url.String()
	}
	var news, others [][]lead
	for _, positions := range sitemap.Series(locs) {
		var series []lead
		for _, i := range positions {
			series = append(series, leads[i])
		}
		slices.SortStableFunc(series, func(a, b lead) int { return cmp.Compare(b.changedDay(), a.changedDay()) })
		if namesNews(series[0].url) {
			news = append(news, series)
		} else {
			others = append(others, series)
		}
	}
	return append(news, others...)
}

// changedDay is coarse, because many indexes give each part the time at which it was built.
func (l lead) changedDay() int64 { return l.changed.Truncate(day).Unix() }

func namesNews(u *url.URL) bool {
	return strings.Contains(strings.ReplaceAll(strings.ToLower(u.RequestURI()), "newsletter", ""), "news")
}

// longBefore reports whether a date is out of the window, in whichever zone it was written.
func longBefore(t, now time.Time) bool { return now.Sub(t) > sitemap.Window+2*day }
