package audit

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/newsmap/newsmap/cmd/internal/terminal"
	"github.com/newsmap/newsmap/crawl"
	"github.com/newsmap/newsmap/crawl/weburl"
	"github.com/newsmap/newsmap/sitemap"
)

// compare checks each entry against its page, and looks for each fresh article among the entries.
func (a *auditor) compare(entries []located) {
	var unseen []string
	for _, e := range entries {
		if why := a.checkEntry(e); why != "" && !e.spared {
			unseen = append(unseen, fmt.Sprintf("%s (%s)", e.Loc, why))
		}
	}
	if len(unseen) > 0 {
		a.couldNotSee(nil, "%s could not be compared with the site, such as %s.", terminal.Plural(len(unseen), "listed article"), unseen[0])
	}
	a.withdrawStale(entries)
	a.cover(entries)
}

// withdrawStale clears the entries that seemed stale only because a bare day ages from its start.
func (a *auditor) withdrawStale(entries []located) {
	inTime := map[string]bool{}
	for _, e := range entries {
		listed, err := sitemap.ParseDate(e.Published)
		if page := a.pages[e.key]; page != nil && err == nil {
			inTime[e.Loc] = !a.isExpired(listed) && !a.isExpired(page.News.Published)
		}
	}
	a.Findings = slices.DeleteFunc(a.Findings, func(f Finding) bool { return f.Code == sitemap.Stale && inTime[f.URL] })
}

// isExpired reports whether a date is past the window and its grace, however late it is read.
func (a *auditor) isExpired(published sitemap.Date) bool {
	return a.Now.Sub(latest(published)) > sitemap.Window+grace
}

// checkEntry reports what an entry gets wrong, or returns why its page could not be seen.
func (a *auditor) checkEntry(e located) (unseen string) {
	page := a.pages[e.key]
	if fault, found := a.addressFault(e, page); found {
		a.blame(e, fault)
		return ""
	}
	switch {
	case !weburl.SameHost(e.url, a.home):
		return "it is on another host"
	case page == nil:
		return "it was not fetched"
	case page.Reason == crawl.Excluded:
	case page.Facts.Article && page.Facts.Redirect == "" && a.evidence[e.key] != nil:
		a.checkValues(e, page)
	case page.Reason == crawl.NotArticle:
		a.blame(e, Finding{Code: NotArticle, Message: "the page shows no sign of being an article", Evidence: page.Detail})
	default:
		return cmp.Or(page.Detail, string(page.Reason))
	}
	return ""
}

func (a *auditor) blame(e located, f Finding) {
	f.URL, f.File, f.Line = e.Loc, e.File, e.Line
	a.add(f)
}

// addressFault returns the first reason why Google cannot take an entry's address for an article's. page may be nil.
func (a *auditor) addressFault(e located, page *crawl.Page) (f Finding, found bool) {
	var facts crawl.Facts
	if page != nil {
		facts = page.Facts
	}
	said := cmp.Or(a.evidence[e.key], &evidence{})
	canonical := facts.Canonical
	if canonical == "" && said.canonical != "" && sitemap.Key(e.Loc) != sitemap.Key(e.key) && sitemap.Key(e.Loc) != sitemap.Key(said.canonical) {
		canonical = said.canonical // the entry has another scheme or host, or a tracking parameter
	}
	switch moved := a.moved[weburl.Origin(e.url)]; {
	case facts.Fault == crawl.NotFound:
		return Finding{Code: NotFound, Message: "the page answers with " + facts.FaultDetail}, true
	case facts.Fault == crawl.BadRedirect:
		return Finding{Code: Redirect, Message: "its redirects lead to no page", Evidence: facts.FaultDetail}, true
	case facts.Redirect != "" && !a.isGate(facts.Redirect, e.url):
		return Finding{Code: Redirect, Message: "it redirects to " + facts.Redirect}, true
	case moved != "":
		return Finding{Code: Redirect, Message: fmt.Sprintf("%s redirects to %s", weburl.Origin(e.url), moved)}, true
	case e.blocked != "":
		return Finding{Code: Blocked, Message: "Google News may not fetch the page", Evidence: e.blocked}, true
	case facts.Fault != "" || facts.Redirect != "":
	case said.noIndex != "":
		return Finding{Code: NoIndex, Message: "the page asks to be left out", Evidence: said.noIndex}, true
	case page != nil && page.Reason == crawl.NoIndex:
		return Finding{Code: NoIndex, Message: "the page asks to be left out", Evidence: page.Detail}, true
	case canonical != "":
		return Finding{Code: NonCanonical, Message: "its canonical URL is " + canonical}, true
	}
	return Finding{}, false
}

// isGate tells a redirect to a login or a consent screen, which Google is commonly spared, from a move.
// A gate is an obstacle itself, or is told which page to return to.
func (a *auditor) isGate(target string, from *url.URL) bool {
	if page := a.pages[a.keyOf(target)]; page != nil && page.Reason == crawl.Obstructed {
		return true
	}
	_, query, _ := strings.Cut(target, "?")
	query, _ = url.QueryUnescape(query)
	return len(from.Path) > 1 && strings.Contains(query, from.Path)
}

// checkValues compares an entry's news tags with all that its page says. A tag that is empty or invalid has its finding already.
func (a *auditor) checkValues(e located, page *crawl.Page) {
	said := a.evidence[e.key]
	if e.Title != "" && len(said.titles) > 0 && !said.hasTitle(e.Title, e.Publication, a.Publication) {
		a.blame(e, Finding{Code: TitleMismatch, Message: fmt.Sprintf("the sitemap says “%s”, and the page “%s”", e.Title, page.Facts.Title), Evidence: e.Title})
	}
	if code, ok := sitemap.Language(e.Language); ok && page.Facts.Language != "" && !sameLanguage(code, page.News.Language) && !said.hasLanguage(code) {
		a.blame(e, Finding{Code: LanguageMismatch, Message: fmt.Sprintf("the sitemap says %s, and the page %s", e.Language, page.Facts.Language), Evidence: e.Language})
	}
	listed, err := sitemap.ParseDate(e.Published)
	if err != nil || page.Facts.Published.IsZero() {
		return
	}
	published := page.News.Published
	calendar := calendar{zone: a.Zone, certain: a.site.Timezone != nil}
	if listed.String() == published.String() || calendar.agreesWithAny(listed, said.ownDates()) {
		return
	}
	contrast := fmt.Sprintf("the sitemap says %s, and the page %s (%s)", e.Published, page.Facts.Published, page.Facts.DateSource)
	if !calendar.agreesWithAny(listed, said.dates) {
		a.blame(e, Finding{Code: DateMismatch, Message: contrast, Evidence: e.Published})
	}
	if !e.stale && a.isExpired(published) {
		a.blame(e, Finding{Code: sitemap.Stale, Message: "it was first published more than two days ago: " + contrast, Evidence: e.Published})
	}
}
