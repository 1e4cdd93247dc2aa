package audit

import (
	"fmt"
	"slices"
	"time"

	"github.com/newsmap/newsmap/crawl"
	"github.com/newsmap/newsmap/extract"
)

var flawFindings = map[extract.FlawKind]Finding{
	extract.BrokenJSONLD:    {Code: BrokenJSONLD, Message: "a JSON-LD block is not valid JSON"},
	extract.BrandedHeadline: {Code: BrandedHeadline, Message: "the JSON-LD headline holds the site's name"},
}

// standardSources leave out the tags of analytics and sharing tools, which have rules of their own.
var standardSources = []string{"json-ld datePublished", "microdata datePublished", "meta article:published_time"}

// reviewMarkup looks at the articles that are in the sitemap, or belong there, or might if their dates were right.
func (a *auditor) reviewMarkup(entries []located) {
	listed := map[string]bool{}
	for _, e := range entries {
		listed[e.key] = true
	}
	var reviewed []*crawl.Page
	for i := range a.crawled {
		page := &a.crawled[i]
		matters := page.Listed() || page.Reason == crawl.Future || page.Reason == crawl.Undated || listed[page.URL] && page.Reason == crawl.Old
		said := a.evidence[page.URL]
		if !matters || said == nil {
			continue
		}
		reviewed = append(reviewed, page)
		for _, f := range slices.Concat(dateFaults(page, said, listed[page.URL], a.opts.Now()), otherFaults(page, said)) {
			f.URL = page.URL
			a.add(f)
		}
	}
	a.reviewPageNames(reviewed)
	a.reviewEntryNames(entries)
}

func dateFaults(page *crawl.Page, said *evidence, listed bool, now time.Time) []Finding {
	published, own := page.Facts.Published, said.ownDates()
	var faults []Finding
	switch {
	case published.IsZero() && listed:
		return []Finding{{Code: Undated, Message: "the page gives no publication date"}}
	case published.IsZero():
		return []Finding{{Code: NoMachineDate, Message: "the page gives no publication date, so it may or may not be fresh"}}
	case !slices.ContainsFunc(own, func(c extract.Candidate[extract.Date]) bool { return c.Machine }):
		faults = append(faults, Finding{Code: NoMachineDate, Message: "the date was read from: " + page.Facts.DateSource})
	}
	if page.Reason == crawl.Future || published.HasZone && published.Time.Sub(now) > slack {
		faults = append(faults, Finding{Code: FutureDate, Message: fmt.Sprintf("the page is dated %s (%s)", published, page.Facts.DateSource)})
	}
	declared := declaredTimes(own)
	if i := slices.IndexFunc(declared, func(c extract.Candidate[extract.Date]) bool { return !c.Value.HasZone }); i >= 0 {
		faults = append(faults, Finding{Code: ZonelessDate, Message: declared[i].Source + " has no zone", Evidence: declared[i].Value.String()})
	}
	if conflict := zoneConflict(declared); conflict != "" {
		faults = append(faults, Finding{Code: ZoneConflict, Message: conflict})
	}
	return faults
}

// declaredTimes are the times in the tags that search engines read, the first of each source.
func declaredTimes(own []extract.Candidate[extract.Date]) []extract.Candidate[extract.Date] {
	var declared []extract.Candidate[extract.Date]
	met := map[string]bool{}
	for _, c := range own {
		if c.Value.HasTime && !met[c.Source] && slices.Contains(standardSources, c.Source) {
			declared, met[c.Source] = append(declared, c), true
		}
	}
	return declared
}

func zoneConflict(declared []extract.Candidate[extract.Date]) string {
	const leastOffset = time.Hour
	for i, first := range declared {
		for _, second := range declared[i+1:] {
			gap := first.Value.Time.Sub(second.Value.Time).Abs()
			if first.Value.HasZone && second.Value.HasZone && gap.Round(zoneStep) >= leastOffset && isOffset(gap, time.Minute) {
				return fmt.Sprintf("%s says %s, and %s says %s", first.Source, first.Value, second.Source, second.Value)
			}
		}
	}
	return ""
}

func otherFaults(page *crawl.Page, said *evidence) []Finding {
	var faults []Finding
	for _, flaw := range said.flaws {
		f, known := flawFindings[flaw.Kind]
		if f.Evidence = flaw.Evidence; known && !slices.ContainsFunc(faults, func(other Finding) bool { return other.Code == f.Code }) {
			faults = append(faults, f)
		}
	}
	for _, c := range said.languages {
		if c.Machine && familyOf(c.Value) != "" && page.Facts.Language != "" && !sameLanguage(c.Value, page.Facts.Language) {
			return append(faults, Finding{Code: LanguageVaries, Message: fmt.Sprintf("%s says %s, but the page is in %s", c.Source, c.Value, page.Facts.Language)})
		}
	}
	return faults
}
