package audit

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"github.com/newsmap/newsmap/cmd/internal/terminal"
	"github.com/newsmap/newsmap/sitemap"
)

// A Result is what an audit found. Its texts hold no secrets and no control characters.
type Result struct {
	// URL is where the start URL led.
	URL string `json:"url"`
	// Publication is the site's name, if it is known.
	Publication string `json:"publication"`
	// Zone is the site's, or nil if it is neither set nor shown.
	Zone *time.Location `json:"-"`
	Now  time.Time      `json:"now"`

	// Sitemaps are the addresses to give Google: each news sitemap, or the index
	// that was audited whole. There are none if the site has no news sitemap.
	Sitemaps []string `json:"sitemaps"`
	// Files are the news sitemaps that were checked, and their indexes.
	Files []File `json:"files"`

	Findings []Finding `json:"findings"`
	Coverage Coverage  `json:"coverage"`
	// Articles are the site's fresh articles and the sitemap's entries, newest first.
	Articles []Article `json:"articles"`

	Requests int `json:"requests"`
	// Unseen says, a sentence each, what the audit could not see.
	Unseen []string `json:"unseen"`
	// Cause is the error behind the first of those, for advice. It may be nil, and is not redacted.
	Cause error `json:"-"`
}

// Coverage compares the site's fresh articles with its sitemap.
// Fresh is the sum of Listed, Missing and Excused.
type Coverage struct {
	// Fresh counts the articles that belong in a news sitemap now.
	Fresh int `json:"fresh"`
	// Listed counts those that the sitemap has, and Missing those that it lacks.
	// With no sitemap, all are missing.
	Listed  int `json:"listed"`
	Missing int `json:"missing"`
	// Excused counts those that it lacks through no known fault: they are within
	// the hour's grace, they are listed under a wrong address, or the sitemap could not be read whole.
	Excused int `json:"excused"`
	// Entries counts the sitemap's entries with news tags, right or wrong.
	Entries int `json:"entries"`
}

// An Article is a fresh article of the site, an entry of its sitemap, or both.
// Its values are the page's, and the entry's where the page gave none.
type Article struct {
	URL       string       `json:"url"`
	Title     string       `json:"title"`
	Published sitemap.Date `json:"-"` // zero if unknown
	Language  string       `json:"language"`
	// Fresh reports whether it belongs in a news sitemap now.
	Fresh     bool `json:"fresh"`
	InSitemap bool `json:"in_sitemap"`
	// Codes are those of its findings, worst first, each once.
	Codes []Code `json:"codes"`
}

// MarshalJSON gives the date as a sitemap would have it, or null.
func (a Article) MarshalJSON() ([]byte, error) {
	type fields Article
	var published *string
	if !a.Published.Time.IsZero() {
		published = new(a.Published.String())
	}
	return json.Marshal(struct {
		fields
		Published *string `json:"published"`
	}{fields(a), published})
}

// finish ties the findings to their articles, and makes every text fit to show.
func (a *auditor) finish() {
	a.URL = a.home.String()
	codes := map[string][]Code{}
	for _, group := range Groups(a.Findings) {
		for _, f := range group.Findings {
			if key := a.keyOf(f.URL); !slices.Contains(codes[key], f.Code) {
				codes[key] = append(codes[key], f.Code)
			}
		}
	}
	for i := range a.Articles {
		a.Articles[i].Codes = append([]Code{}, codes[a.keyOf(a.Articles[i].URL)]...)
	}
	slices.SortFunc(a.Articles, func(x, y Article) int {
		return cmp.Or(y.Published.Time.Compare(x.Published.Time), cmp.Compare(x.URL, y.URL))
	})
	a.rewrite(a.shown)
}

func (a *auditor) shown(text string) string {
	if a.opts.Redact != nil {
		text = a.opts.Redact(text)
	}
	return terminal.Excerpt(text)
}

// rewrite passes every text that may come from a site or a setting through change.
func (r *Result) rewrite(change func(string) string) {
	apply(change, &r.URL, &r.Publication)
	for _, texts := range [][]string{r.Sitemaps, r.Unseen} {
		for i := range texts {
			apply(change, &texts[i])
		}
	}
	for i := range r.Articles {
		apply(change, &r.Articles[i].URL, &r.Articles[i].Title, &r.Articles[i].Language)
	}
	(&Validation{Findings: r.Findings, Files: r.Files}).Redact(change)
}
