package audit

import (
	"cmp"
	"slices"

	"github.com/newsmap/newsmap/cmd/internal/terminal"
	"github.com/newsmap/newsmap/sitemap"
)

// A Code names a kind of finding. Codes are stable, and each has a Rule.
type Code = sitemap.Code

// Severity says how much a finding matters.
type Severity string

// The severities, worst first.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Info    Severity = "info" // names no fault
)

var severities = []Severity{Error, Warning, Info}

// A Finding is one fault, or one piece of advice, in one place. Its texts hold
// no control characters.
type Finding struct {
	Code     Code     `json:"code"`
	Severity Severity `json:"severity"`
	URL      string   `json:"url"` // of the entry or page; else of the file, if it has one
	Message  string   `json:"message"`
	Fix      string   `json:"fix"`
	File     string   `json:"file,omitempty"` // the path or URL of the sitemap that it is in
	Line     int      `json:"line,omitempty"`
	Evidence string   `json:"evidence,omitempty"`
}

// newFinding completes f from the rule of its code.
func newFinding(f Finding) Finding {
	rule := RuleOf(f.Code)
	f.Severity, f.Fix = rule.Severity, rule.Fix
	f.rewrite(terminal.Excerpt)
	return f
}

func (f *Finding) rewrite(change func(string) string) {
	apply(change, &f.URL, &f.Message, &f.File, &f.Evidence)
}

func apply(change func(string) string, texts ...*string) {
	for _, text := range texts {
		*text = change(*text)
	}
}

// Count returns how many of the findings have that severity.
func Count(findings []Finding, severity Severity) int {
	n := 0
	for _, f := range findings {
		if f.Severity == severity {
			n++
		}
	}
	return n
}

// A Group is all the findings of one code, in the order in which they were found.
type Group struct {
	Rule
	Findings []Finding
}

// Count returns how many findings the group has.
func (g Group) Count() int { return len(g.Findings) }

// costly are the errors that keep articles out of Google News, the dearest first.
var costly = []Code{NoSitemap, sitemap.Malformed, sitemap.Namespace, Missing, Blocked, NoIndex}

// cost is 0 for a code that is not among the costly.
func cost(code Code) int {
	if i := slices.Index(costly, code); i >= 0 {
		return len(costly) - i
	}
	return 0
}

// Groups gathers findings by code, in the order in which to deal with them:
// the worst first, requirements before advice, then the most frequent, then the most costly.
func Groups(findings []Finding) []Group {
	byCode := map[Code][]Finding{}
	for _, f := range findings {
		byCode[f.Code] = append(byCode[f.Code], f)
	}
	var groups []Group
	for _, rule := range rules {
		if found := byCode[rule.Code]; found != nil {
			groups = append(groups, Group{rule, found})
		}
	}
	slices.SortStableFunc(groups, func(a, b Group) int {
		return cmp.Or(
			cmp.Compare(slices.Index(severities, a.Severity), slices.Index(severities, b.Severity)),
			cmp.Compare(slices.Index(bases, a.Basis), slices.Index(bases, b.Basis)),
			cmp.Compare(b.Count(), a.Count()),
			cmp.Compare(cost(b.Code), cost(a.Code)),
		)
	})
	return groups
}
