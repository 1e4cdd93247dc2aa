package onboard

import (
	"cmp"
	"maps"
	"slices"

	"github.com/newsmap/newsmap/crawl"
)

// where returns the pages that pass a test, by URL.
func (s *sample) where(test func(crawl.Page) bool) []crawl.Page {
	var pages []crawl.Page
	for _, key := range slices.Sorted(maps.Keys(s.pages)) {
		if test(s.pages[key]) {
			pages = append(pages, s.pages[key])
		}
	}
	return pages
}

// articles are the pages that only their age could keep out of the sitemap, newest first.
func (s *sample) articles() []crawl.Page {
	pages := s.where(func(page crawl.Page) bool {
		return page.Listed() || page.Reason == crawl.Old && page.News.Title != ""
	})
	slices.SortStableFunc(pages, func(a, b crawl.Page) int { return b.News.Published.Time.Compare(a.News.Published.Time) })
	return pages
}

func (s *sample) fresh() []crawl.Page {
	return slices.DeleteFunc(s.articles(), func(page crawl.Page) bool { return !s.isFresh(page) })
}

// isFresh goes by the site's window, whichever pass judged the page.
func (s *sample) isFresh(page crawl.Page) bool {
	return s.now.Sub(page.News.Published.Time) < s.site.Window
}

// faulty are the articles that a fault of the site keeps out of the sitemap.
func (s *sample) faulty() []crawl.Page {
	faults := []crawl.Reason{crawl.Undated, crawl.NoIndex, crawl.Blocked, crawl.InvalidEntry}
	return s.where(func(page crawl.Page) bool { return slices.Contains(faults, page.Reason) })
}

// Count is how many articles share a value, and one of them.
type Count struct {
	Value    string `json:"value"`
	Articles int    `json:"articles"`
	Example  string `json:"example"`
}

// countBy groups pages by a value, the commonest first. Those without one are left out.
func (s *sample) countBy(pages []crawl.Page, valueOf func(crawl.Page) string) []Count {
	counts, places := []Count{}, map[string]int{}
	for _, page := range pages {
		value := s.redact(valueOf(page))
		if value == "" {
			continue
		}
		if _, seen := places[value]; !seen {
			places[value] = len(counts)
			counts = append(counts, Count{Value: value, Example: s.redact(page.URL)})
		}
		counts[places[value]].Articles++
	}
	slices.SortStableFunc(counts, func(a, b Count) int { return cmp.Compare(b.Articles, a.Articles) })
	return counts
}
