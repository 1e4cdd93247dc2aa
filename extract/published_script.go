package extract

import (
	"iter"
	"strings"

	"github.com/newsmap/newsmap/extract/internal/dates"
	"github.com/newsmap/newsmap/extract/internal/dom"
)

// scriptVariable is a name under which the page's scripts hold a publication date.
type scriptVariable struct {
	name   string
	weight int
	match  dates.Match
	varies bool
}

// scriptDates is the last resort. A variable counts only if it always holds the same day, since scripts carry other stories too.
func (r *reading) scriptDates(e *dateEvidence) {
	var variables []*scriptVariable
	byName := map[string]*scriptVariable{}
	for _, script := range r.doc.Scripts {
		for name, value := range publicationAssignments(script) {
			weight, note := weightOfName(strings.ToLower(name))
			match, ok := dates.Parse(value, r.locale)
			if !ok || match.Ambiguous() || weight == 0 || note != "" {
				continue
			}
			if known := byName[name]; known != nil {
				known.varies = known.varies || !sameDay(Date(known.match.Date), Date(match.Date))
				continue
			}
			byName[name] = &scriptVariable{name: name, weight: weight, match: match}
			variables = append(variables, byName[name])
		}
	}
	for _, v := range variables {
		if !v.varies {
			e.add(v.match, sighting{source: "script " + v.name, witness: byScript, weight: v.weight / 3})
		}
	}
}

// publicationAssignments yields the names with "pub" in them that a script gives values, and those values.
func publicationAssignments(script dom.Script) iter.Seq2[string, string] {
	const longestName = 40
	endsName := func(r rune) bool { return r != '_' && !isWordRune(r) }
	return func(yield func(name, value string) bool) {
		if isJSONLD(script) {
			return
		}
		for text := script.Text; ; {
			at := strings.Index(text, "ub")
			if at < 0 {
				return
			}
			before, after := text[max(0, at-longestName):at], text[at:min(len(text), at+longestName)]
			length := strings.IndexFunc(after, endsName)
			if length < 0 || !strings.HasSuffix(before, "p") && !strings.HasSuffix(before, "P") {
				text = text[at+len("ub"):]
				continue
			}
			name := before[len(strings.TrimRightFunc(before, func(r rune) bool { return !endsName(r) })):] + after[:length]
			text = text[at+length:]
			if value := assignedValue(text); value != "" && !yield(name, value) {
				return
			}
		}
	}
}

// assignedValue reads the value in `": "value"` or `= 'value'`.
func assignedValue(text string) string {
	const longest = 60
	text = strings.TrimLeft(text[:min(len(text), longest)], `\"' `)
	if text == "" || text[0] != ':' && text[0] != '=' {
		return ""
	}
	text = strings.TrimLeft(text[1:], `\"' `)
	if end := strings.IndexAny(text, `\"'};`); end >= 0 {
		return strings.TrimRight(text[:end], ", ")
	}
	return ""
}

func isJSONLD(script dom.Script) bool {
	return strings.Contains(strings.ToLower(script.Type), "ld+json")
}
