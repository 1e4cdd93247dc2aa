package crawl

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/newsmap/newsmap/extract"
)

// Profile is what has been learnt of a site as a whole.
type Profile struct {
	Publication       string `json:"publication,omitempty"`
	PublicationSource string `json:"publication_source,omitempty"`
	// Language is the commonest one. It serves for articles that show none.
	Language string `json:"language,omitempty"`
	// Offsets are the offsets from UTC that the site has shown lately.
	Offsets []Offset `json:"offsets,omitempty"`
	// Start is what the start page said of the site when it was last read.
	Start Naming `json:"start,omitzero"`
}

// Naming is one page's word on the site's name and language.
type Naming struct {
	Publication string `json:"publication,omitempty"`
	Source      string `json:"source,omitempty"`
	// Declared tells a name given in metadata from one read off the page.
	Declared bool   `json:"declared,omitempty"`
	Language string `json:"language,omitempty"`
}

// Offset is an offset from UTC, and the stretch of time in which the site showed it.
type Offset struct {
	Seconds int       `json:"seconds"`
	From    time.Time `json:"from"`
	To      time.Time `json:"to"`
	Count   int       `json:"count"`
}

// offsetMemory is short enough that summer and winter time never overlap.
const offsetMemory = 14 * day

// Zone is the offset that the site showed last, or nil if it has shown none.
func (p *Profile) Zone() *time.Location {
	if len(p.Offsets) == 0 {
		return nil
	}
	return p.zoneAt(slices.MaxFunc(p.Offsets, func(a, b Offset) int { return a.To.Compare(b.To) }).To)
}

// zoneAt is the offset shown nearest to a time, and among equals the commonest.
func (p *Profile) zoneAt(t time.Time) *time.Location {
	if len(p.Offsets) == 0 {
		return nil
	}
	distance := func(o Offset) time.Duration { return max(o.From.Sub(t), t.Sub(o.To), 0) }
	nearest := slices.MinFunc(p.Offsets, func(a, b Offset) int {
		return cmp.Or(cmp.Compare(distance(a), distance(b)), cmp.Compare(b.Count, a.Count), cmp.Compare(a.Seconds, b.Seconds))
	})
	if distance(nearest) > offsetMemory {
		return nil
	}
	return time.FixedZone("", nearest.Seconds)
}

// noteOffset learns from a recent date. Software writes UTC wherever it runs, so that says nothing of the site.
func (p *Profile) noteOffset(date extract.Date, now time.Time) {
	if age := now.Sub(date.Time); date.HasTime && date.HasZone && offsetOf(date.Time) != 0 && age > -day && age < offsetMemory {
		p.addOffset(date.Time)
	}
}

// notePageOffset is noteOffset for an article's own date, where UTC can be the end of summer time.
func (p *Profile) notePageOffset(date extract.Date, now time.Time) {
	const hour = 60 * 60
	wasSummer := slices.ContainsFunc(p.Offsets, func(o Offset) bool { return o.Seconds == hour && o.To.Before(date.Time) })
	if wasSummer && date.HasTime && date.HasZone && offsetOf(date.Time) == 0 && date.Time.Sub(now) < day {
		p.addOffset(date.Time)
		return
	}
	p.noteOffset(date, now)
}

func (p *Profile) addOffset(shown time.Time) {
	seconds, t := int(offsetOf(shown).Seconds()), shown.UTC()
	if slices.ContainsFunc(p.Offsets, func(o Offset) bool { return o.To.Sub(t) > offsetMemory }) {
		return
	}
	p.Offsets = slices.DeleteFunc(p.Offsets, func(o Offset) bool { return t.Sub(o.To) > offsetMemory })
	at := slices.IndexFunc(p.Offsets, func(o Offset) bool { return o.Seconds == seconds })
	if at < 0 {
		p.Offsets = append(p.Offsets, Offset{Seconds: seconds, From: t, To: t, Count: 1})
		return
	}
	offset := &p.Offsets[at]
	if t.Before(offset.From) {
		offset.From = t
	}
	if t.After(offset.To) {
		offset.To = t
	}
	offset.Count++
}

func namingOf(page *extract.Page) Naming {
	name := page.Publication
	declared := slices.ContainsFunc(name.Candidates, func(c extract.Candidate[string]) bool {
		return c.Machine && c.Source == name.Source
	})
	return Naming{name.Value, name.Source, declared, page.Language.Value}
}

// decide picks the name and language from the start page, the articles and the feed.
func (p *Profile) decide(records map[string]*Record, feed Naming, host string) {
	names, languages := map[string]int{}, map[string]int{}
	for _, record := range records {
		if record.Article {
			names[record.Publication]++
			languages[firstLanguage(record.Language)]++
		}
	}
	articles := Naming{Publication: commonest(names), Source: "the articles"}
	evidence := []Naming{articles, p.Start, feed, {Publication: p.Publication, Source: p.PublicationSource}, {Publication: host, Source: "the host name"}}
	if p.Start.Declared {
		evidence[0], evidence[1] = p.Start, articles
	}
	best := evidence[slices.IndexFunc(evidence, func(n Naming) bool { return n.Publication != "" })]
	p.Publication, p.PublicationSource = best.Publication, best.Source
	p.Language = firstLanguage(commonest(languages), p.Start.Language, feed.Language, p.Language)
}

func commonest(counts map[string]int) string {
	delete(counts, "")
	best := ""
	for _, value := range slices.Sorted(maps.Keys(counts)) {
		if counts[value] > counts[best] {
			best = value
		}
	}
	return best
}
