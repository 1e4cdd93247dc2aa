package audit

import (
	"html"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/newsmap/newsmap/extract"
	"github.com/newsmap/newsmap/sitemap"
)

// evidence is what an audit keeps of a page: the candidates that lost, as well as those that won.
type evidence struct {
	titles, names      []string // folded
	dates              []extract.Candidate[extract.Date]
	languages          []extract.Candidate[string]
	canonical, noIndex string
	flaws              []extract.Flaw
}

// evidenceOf copies its texts, which would otherwise keep the whole page in memory.
func evidenceOf(page *extract.Page) *evidence {
	e := &evidence{
		titles: foldTitles(page.Title.Candidates), names: foldAll(page.Publication.Candidates),
		canonical: strings.Clone(page.Canonical.Value),
	}
	if page.NoIndex.Value {
		e.noIndex = strings.Clone(page.NoIndex.Source)
	}
	for _, c := range page.Published.Candidates {
		c.Source = strings.Clone(c.Source)
		e.dates = append(e.dates, c)
	}
	for _, c := range page.Language.Candidates {
		c.Value = strings.Clone(c.Value)
		e.languages = append(e.languages, c)
	}
	for _, flaw := range page.Flaws {
		e.flaws = append(e.flaws, extract.Flaw{Kind: flaw.Kind, Evidence: strings.Clone(flaw.Evidence)})
	}
	return e
}

func foldAll(candidates []extract.Candidate[string]) []string {
	folded := make([]string, len(candidates))
	for i, c := range candidates {
		folded[i] = fold(c.Value)
	}
	return folded
}

// foldTitles also keeps each title without a kicker, which a sitemap may rightly leave off.
func foldTitles(candidates []extract.Candidate[string]) []string {
	folded := foldAll(candidates)
	for _, c := range candidates {
		for _, mark := range []string{": ", " - ", " – ", " — ", " | "} {
			if kicker, headline, ok := strings.Cut(c.Value, mark); ok && len(headline) > len(kicker) {
				folded = append(folded, fold(headline))
			}
		}
	}
	return folded
}

// fold keeps a text's letters and digits, in one case and one form.
func fold(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.L, unicode.N, unicode.M) && !unicode.Is(unicode.Variation_Selector, r) {
			return r
		}
		return -1
	}, cases.Fold().String(norm.NFKC.String(html.UnescapeString(text))))
}

// hasTitle reports whether the page has that title. Its own have lost the site's name, so this one may lose it too.
func (e *evidence) hasTitle(title string, names ...string) bool {
	whole := fold(title)
	headline, _, _ := strings.Cut(title, " | ")
	forms := []string{whole, fold(headline)}
	for _, name := range slices.Concat(names, e.names) {
		forms = append(forms, strings.TrimSuffix(whole, fold(name)), strings.TrimPrefix(whole, fold(name)))
	}
	return slices.ContainsFunc(forms, func(form string) bool { return slices.Contains(e.titles, form) })
}

func (e *evidence) hasLanguage(tag string) bool {
	return slices.ContainsFunc(e.languages, func(c extract.Candidate[string]) bool { return sameLanguage(c.Value, tag) })
}

// ownDates are those that may be the article's first publication: not its change, a comment's or another story's.
func (e *evidence) ownDates() []extract.Candidate[extract.Date] {
	return slices.DeleteFunc(slices.Clone(e.dates), func(c extract.Candidate[extract.Date]) bool { return c.Note != "" })
}

// languageFamilies maps the codes that sites use for one another.
var languageFamilies = map[string]string{"zh-cn": "zh", "zh-tw": "zh", "nb": "no", "nn": "no", "fil": "tl"}

func sameLanguage(a, b string) bool { return familyOf(a) == familyOf(b) }

func familyOf(tag string) string {
	code, _ := sitemap.Language(tag)
	if family, ok := languageFamilies[code]; ok {
		return family
	}
	return code
}
