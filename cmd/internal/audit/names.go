package audit

import (
	"fmt"
	"slices"

	"github.com/newsmap/newsmap/crawl"
	"github.com/newsmap/newsmap/sitemap"
)

// reviewPageNames compares names within a language, since each edition may have its own.
func (a *auditor) reviewPageNames(pages []*crawl.Page) {
	votes := nameVotes{}
	for _, page := range pages {
		votes.cast(page.News.Language, page.Facts.Publication)
	}
	for _, page := range pages {
		name, usual := page.Facts.Publication, votes.winner(page.News.Language)
		if name != "" && fold(sitemap.PublicationName(name)) != fold(usual) && !slices.Contains(a.evidence[page.URL].names, fold(usual)) {
			a.add(Finding{Code: NameVaries, URL: page.URL, Message: fmt.Sprintf("the page says “%s”, and most say “%s”", name, usual)})
		}
	}
}

// reviewEntryNames compares names within a file and a language.
func (a *auditor) reviewEntryNames(entries []located) {
	votes := nameVotes{}
	for _, e := range entries {
		votes.cast(e.File+" "+e.Language, e.Publication)
	}
	for _, e := range entries {
		if usual := votes.winner(e.File + " " + e.Language); e.Publication != "" && sitemap.PublicationName(e.Publication) != usual {
			a.blame(e, Finding{Code: NameVaries, Message: fmt.Sprintf("the entry says “%s”, and most say “%s”", e.Publication, usual)})
		}
	}
}

// nameVotes finds the commonest name in each of several groups.
type nameVotes map[string]*nameCount

type nameCount struct {
	counts map[string]int
	leader string
}

func (v nameVotes) cast(group, name string) {
	if name == "" {
		return
	}
	if v[group] == nil {
		v[group] = &nameCount{counts: map[string]int{}}
	}
	count, name := v[group], sitemap.PublicationName(name)
	if count.counts[name]++; count.counts[name] > count.counts[count.leader] {
		count.leader = name
	}
}

func (v nameVotes) winner(group string) string {
	if v[group] == nil {
		return ""
	}
	return v[group].leader
}
