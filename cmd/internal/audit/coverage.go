package audit

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/newsmap/newsmap/cmd/internal/terminal"
	"github.com/newsmap/newsmap/crawl"
	"github.com/newsmap/newsmap/crawl/fetch"
	"github.com/newsmap/newsmap/sitemap"
)

// cover lists the entries and the fresh articles, and reports those articles that have no entry.
func (a *auditor) cover(entries []located) {
	listed := map[string]bool{}
	for _, e := range entries {
		if !listed[e.key] {
			a.Articles = append(a.Articles, articleOfEntry(e, a.pages[e.key]))
		}
		listed[e.key] = true
	}
	a.Coverage.Entries = len(entries)
	misaddressed, unverified := a.misaddressed(entries), 0
	for i := range a.crawled {
		page := &a.crawled[i]
		if !page.Listed() {
			continue
		}
		a.Coverage.Fresh++
		if listed[page.URL] {
			a.Coverage.Listed++
			continue
		}
		a.Articles = append(a.Articles, Article{URL: page.URL, Title: page.News.Title, Published: page.News.Published, Language: page.News.Language, Fresh: true})
		switch {
		case a.listing.absence != "":
			a.Coverage.Missing++
		case misaddressed[page.URL] || !IsDue(page.News.Published, a.Now):
			a.Coverage.Excused++
		case a.listing.partial:
			a.Coverage.Excused++
			unverified++
		default:
			a.Coverage.Missing++
			a.add(Finding{Code: Missing, URL: page.URL, Message: fmt.Sprintf("“%s”, published %s", page.News.Title, page.News.Published)})
		}
	}
	if unverified > 0 {
		a.couldNotSee(nil, "The sitemap could not be read whole, so %s may or may not be in it.", terminal.Plural(unverified, "fresh article"))
	}
	a.reportAbsence()
}

func articleOfEntry(e located, page *crawl.Page) Article {
	article := Article{URL: e.Loc, Title: e.Title, Language: e.Language, InSitemap: true}
	article.Published, _ = sitemap.ParseDate(e.Published) // a bad one stays zero
	if page == nil || !page.Facts.Article {
		return article
	}
	article.Fresh = page.Listed()
	article.Title, article.Language = cmp.Or(page.News.Title, e.Title), cmp.Or(page.News.Language, e.Language)
	if !page.News.Published.Time.IsZero() {
		article.Published = page.News.Published
	}
	return article
}

// misaddressed returns the pages that entries stand for without giving their address. That is one fault, and has its finding.
func (a *auditor) misaddressed(entries []located) map[string]bool {
	meant := map[string]bool{}
	for _, f := range a.Findings {
		if f.Code == sitemap.BadURL {
			meant[a.keyOf(f.URL)] = true
		}
	}
	for _, e := range entries {
		page := a.pages[e.key]
		for hop := 0; page != nil && hop < fetch.MaxRedirects; hop++ {
			next := a.keyOf(cmp.Or(page.Facts.Redirect, page.Facts.Canonical))
			meant[next], page = true, a.pages[next]
		}
	}
	return meant
}

// IsDue reports whether a sitemap that is refreshed hourly must hold an article now.
func IsDue(published sitemap.Date, now time.Time) bool {
	return now.Sub(latest(published)) > grace && now.Sub(published.Time) < sitemap.Window-grace
}

// latest is the last moment that a date can stand for. A bare day in UTC may be that of any zone.
func latest(date sitemap.Date) time.Time {
	switch {
	case !date.DayOnly:
		return date.Time
	case date.Time.Location() == time.UTC:
		return date.Time.Add(day + furthestWest)
	}
	return date.Time.Add(day)
}

func (a *auditor) reportAbsence() {
	isDue := func(article Article) bool { return IsDue(article.Published, a.Now) }
	switch {
	case a.listing.absence == "":
	case a.listing.prepared != nil && !slices.ContainsFunc(a.Articles, isDue):
		a.add(Finding{Code: NoNews, URL: a.listing.prepared.String(), Message: "the sitemap is set up for news tags, and the site has no article that is due to have them"})
	default:
		count := terminal.Plural(a.Coverage.Fresh, "article")
		if len(a.Unseen) > 0 {
			count = "at least " + count
		}
		message := fmt.Sprintf("%s; a news sitemap would now hold %s", a.listing.absence, count)
		a.add(Finding{Code: NoSitemap, URL: a.home.String(), Message: message})
	}
}
