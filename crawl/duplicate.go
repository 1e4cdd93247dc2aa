package crawl

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/newsmap/newsmap/crawl/weburl"
)

// dropCopies lists an article once where a site without canonical links also serves it at its address with
// something added: a query, an AMP folder or a page number.
func dropCopies(pages []Page) {
	type identity struct{ title, published, language string }
	alike := map[identity][]*Page{}
	for i := range pages {
		if page := &pages[i]; page.Listed() {
			id := identity{page.News.Title, page.News.Published.String(), page.News.Language}
			alike[id] = append(alike[id], page)
		}
	}
	for _, copies := range alike {
		slices.SortStableFunc(copies, func(a, b *Page) int {
			return cmp.Or(strings.IndexByte(a.URL+"?", '?')-strings.IndexByte(b.URL+"?", '?'), len(a.URL)-len(b.URL))
		})
		original, _ := url.Parse(copies[0].URL)
		// Where the query names the story, a title and a mere day may well come twice.
		if len(copies) == 1 || copies[0].News.Published.DayOnly && original.RawQuery != "" {
			continue
		}
		stem := strings.TrimSuffix(strings.TrimSuffix(original.EscapedPath(), "/"), path.Ext(original.Path))
		for _, duplicate := range copies[1:] {
			_, rest, found := strings.Cut(strings.TrimPrefix(duplicate.URL, weburl.Origin(original)), stem)
			if found && (!duplicate.News.Published.DayOnly || !strings.HasPrefix(rest, "-")) {
				duplicate.Verdict = Verdict{NonCanonical, "the same article as " + copies[0].URL}
			}
		}
	}
}
