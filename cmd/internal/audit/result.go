package audit

import (
	"time"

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
	// the hour's grace, or the sitemap could not be read whole.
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
