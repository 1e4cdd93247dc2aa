package extract

import (
	"slices"
	"strings"

	"github.com/newsmap/newsmap/extract/internal/dom"
)

// articleScore is the least sum of signs that makes a page an article.
const articleScore = 3

// sign is one thing that speaks for a page being an article or, with a negative weight, against it.
type sign struct {
	source  string
	weight  int
	machine bool
	holds   bool
}

// article sums the signs. Its source is the weightiest on the side that won.
func (r *reading) article(title string, e *dateEvidence) Field[bool] {
	signs := slices.Concat(r.markupSigns(e), r.addressSigns(), r.layoutSigns(e))
	signs = append(signs, sign{"title of a standing page", -5, false, isStandingName(title)})
	signs = slices.DeleteFunc(signs, func(s sign) bool { return !s.holds })
	slices.SortStableFunc(signs, func(a, b sign) int { return max(b.weight, -b.weight) - max(a.weight, -a.weight) })
	field := Field[bool]{Source: "too few signs of an article"}
	sum := 0
	for _, s := range signs {
		sum += s.weight
		field.Candidates = append(field.Candidates, Candidate[bool]{Value: s.weight > 0, Source: s.source, Machine: s.machine})
	}
	field.Value = sum >= articleScore
	if at := slices.IndexFunc(field.Candidates, func(c Candidate[bool]) bool { return c.Value == field.Value }); at >= 0 {
		field.Source = field.Candidates[at].Source
	}
	return field
}

func (r *reading) markupSigns(e *dateEvidence) []sign {
	story, class := r.schema.story, strings.ToLower(dom.Attr(r.doc.Body, "class"))
	hasClass := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return hasWord(class, name) })
	}
	ogType := strings.ToLower(r.meta.first("og:type"))
	tagged := slices.ContainsFunc(e.sightings, func(s sighting) bool {
		return s.note == "" && (s.witness == byMeta && s.weight >= 60 || s.weight >= overruling)
	})
	isPost := hasClass("single-post", "single-format-standard", "node-type-article", "page-node-type-article", "view-article", "post-template")
	return []sign{
		{"json-ld news article", 5, true, story.kind == newsKind},
		{"json-ld article", 3, true, story.kind == articleKind},
		{"json-ld list or profile page", -5, true, r.schema.has(listKind) && story.kind != newsKind},
		{"json-ld product or event", -5, true, r.schema.has(thingKind) && story.Node == nil && !isPost},
		{"meta og:type article", 1, true, strings.HasSuffix(ogType, "article")},
		{"meta og:type of another kind", -4, true, containsAny(ogType, "product", "profile", "event") && story.Node == nil},
		{"publication date in a meta tag", 2, true, tagged},
		{"body class of a post", 4, true, isPost},
		{"body class of a list", -7, true, !isPost && hasClass("archive", "search-results", "error404", "front-page", "path-frontpage", "path-taxonomy", "tag-template", "author-template")},
		{"body class of a static page", -7, true, !isPost && story.kind != newsKind && strings.Contains(class, "page-id-") && hasClass("page")},
	}
}

func (r *reading) layoutSigns(e *dateEvidence) []sign {
	c := r.content
	hasByline := slices.ContainsFunc(e.sightings, func(s sighting) bool { return s.byline })
	best, _ := e.likeliest()
	isList := c.passage < minPassageWidth
	return []sign{
		{"date beside the headline", 2, false, hasByline},
		{"a date of its own", 1, false, best != nil},
		{"running text", 2, false, !isList},
		{"a short text and no teasers", 1, false, isList && c.width > 0 && c.teasers == 0 && r.headline != nil},
		{"teasers and little text", -2, false, isList && c.teasers > 0 && (c.width == 0 || c.width < minProseWithTeasers && !hasByline)},
		{"many teasers before any text", -3, false, c.leading >= 10},
	}
}

// minProseWithTeasers is the least text that a page with teasers needs in order not to look like their list.
const minProseWithTeasers = 200
