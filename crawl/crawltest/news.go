package crawltest

import (
	"fmt"
	"html"
	"net/http"
	"slices"
	"strings"
	"time"
)

// NewsSitemap says whether a site has a news sitemap of its own, which
// robots.txt then announces at [NewsSitemapPath].
type NewsSitemap int

// The kinds of news sitemap.
const (
	NoNews      NewsSitemap = iota
	HealthyNews             // exactly the fresh stories
	FlawedNews              // with every FlawKind; the site has at least 20 recent stories to carry them
)

// A Flaw is a fault planted on a site with [FlawedNews]. No story has two.
type Flaw struct {
	Kind FlawKind
	Path string // as the sitemap has it, or should
}

// A FlawKind is a kind of fault. Those of the sitemap are named as an audit names them.
type FlawKind string

// The faults of the sitemap, then those of an article's markup.
const (
	Missing      FlawKind = "missing"
	Stale        FlawKind = "stale"
	Gone         FlawKind = "not-found"
	Redirected   FlawKind = "redirect" // the new address is listed too
	NoIndexed    FlawKind = "noindex"
	NonCanonical FlawKind = "non-canonical" // the canonical address is listed too
	Blocked      FlawKind = "blocked"       // for Googlebot-News alone
	WrongTitle   FlawKind = "title-mismatch"
	WrongDate    FlawKind = "date-mismatch"
	BadLanguage  FlawKind = "bad-language"

	ZonelessDate    FlawKind = "zoneless-date"
	BrokenJSONLD    FlawKind = "broken-json-ld"
	BrandedHeadline FlawKind = "branded-headline"
)

const flawedFresh = 20

// Flaws returns the faults that were planted.
func (n *Newsroom) Flaws() []Flaw { return slices.Clone(n.flaws) }

// plantFlaws spreads the faults over the fresh stories but the newest, for which
// an audit makes allowance. Two of the missing ones get headlines in other scripts.
func (n *Newsroom) plantFlaws() {
	kinds := []FlawKind{
		Missing, Gone, ZonelessDate, Redirected, NoIndexed, Missing, NonCanonical, BrokenJSONLD,
		Blocked, WrongTitle, Missing, BadLanguage, BrandedHeadline, WrongDate,
	}
	foreign := []string{localeFor("ar").headlines[0], localeFor("ja").headlines[0]}
	n.plant(n.opts.Archive-1, Stale)
	for i, kind := range kinds {
		id := n.opts.Archive + i*n.opts.Fresh/(len(kinds)+2)
		n.plant(id, kind)
		if kind == Missing && len(foreign) > 0 {
			n.Retitle(n.path(id), foreign[0])
			foreign = foreign[1:]
		}
	}
}

func (n *Newsroom) plant(id int, kind FlawKind) {
	path := n.path(id)
	n.edits[id] = edit{flaw: kind}
	switch kind {
	case Gone:
		n.Withdraw(path, http.StatusNotFound)
	case Redirected:
		n.Move(path)
	case NoIndexed:
		n.NoIndex(path)
	case NonCanonical:
		path = printPrefix + path
	}
	n.flaws = append(n.flaws, Flaw{kind, path})
}

// newsSitemap serves the news sitemap, which is an index if one file cannot hold it.
func (v view) newsSitemap(address string) (reply, bool) {
	entries := v.newsEntries()
	if len(entries) <= partSize {
		return xmlFile("urlset", joinEach(entries, v.newsEntry)), address == NewsSitemapPath
	}
	var index strings.Builder
	for i, part := range slices.Collect(slices.Chunk(entries, partSize)) {
		path := fmt.Sprintf("/news-sitemap-%d.xml", i+1)
		if address == path {
			return xmlFile("urlset", joinEach(part, v.newsEntry)), true
		}
		index.WriteString(v.entry("sitemap", path, ""))
	}
	return xmlFile("sitemapindex", index.String()), address == NewsSitemapPath
}

func (v view) newsEntries() []Story {
	var entries []Story
	for _, id := range v.freshIDs(v.now) {
		story := v.story(id)
		switch v.edits[id].flaw {
		case Missing:
			continue
		case WrongTitle:
			story.Title = "Draft: headline to come"
		case WrongDate:
			story.Published = story.Published.Add(-26 * time.Hour)
		case BadLanguage:
			story.Language = v.locale.tag
		}
		entries = append(entries, story)
	}
	for _, flaw := range v.flaws {
		switch flaw.Kind {
		case Stale, Gone, Redirected, NoIndexed, NonCanonical, Blocked:
			id, _ := v.find(strings.TrimPrefix(flaw.Path, printPrefix))
			story := v.story(id)
			story.Path = flaw.Path
			entries = append(entries, story)
		}
	}
	return entries
}

func (v view) newsEntry(s Story) string {
	const template = `
  <news:news>
    <news:publication><news:name>%s</news:name><news:language>%s</news:language></news:publication>
    <news:publication_date>%s</news:publication_date>
    <news:title>%s</news:title>
  </news:news>
`
	return v.entry("url", s.Path, fmt.Sprintf(template,
		html.EscapeString(v.opts.Name), s.Language, s.Published.Format(time.RFC3339), html.EscapeString(s.Title)))
}
