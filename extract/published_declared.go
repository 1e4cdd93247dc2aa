package extract

import (
	"cmp"
	"strings"

	"github.com/newsmap/newsmap/extract/internal/dates"
	"github.com/newsmap/newsmap/extract/internal/outline"
)

// addValue adds a value that is meant to be one date, and reports whether it is.
func (r *reading) addValue(e *dateEvidence, value string, s sighting) bool {
	if value == "" {
		return false
	}
	match, ok := dates.Parse(value, r.locale)
	if ok {
		e.add(match, s)
	}
	return ok
}

// selectedDates reads the first element that the date selector matches and that holds a date.
func (r *reading) selectedDates(e *dateEvidence) {
	const longestSelected = 4096 // bytes of an element that are searched
	s := sighting{source: "date-selector", witness: byMarkup, weight: overruling, byline: true}
	for _, selected := range r.Selectors.date.in(r.doc.Document).EachIter() {
		stamp := selected.AddSelection(selected.Find("time[datetime]").First())
		for _, n := range stamp.Nodes {
			for _, a := range n.Attr {
				if (a.Key == "content" || a.Key == "title" || isDateAttribute(a.Key)) && r.addValue(e, a.Val, s) {
					return
				}
			}
		}
		text := tidy(spacedText(selected.Get(0)))
		if matches := dates.Find(text[:min(len(text), longestSelected)], r.locale); len(matches) > 0 {
			s.witness = byText
			e.add(matches[0], s)
			return
		}
	}
}

// schemaWeights says how far the datePublished of each kind of item is the page's.
var schemaWeights = map[schemaKind]int{newsKind: certain, articleKind: certain, pageKind: 80, listKind: 40, mediaKind: 55, otherKind: 35}

func (r *reading) schemaDates(e *dateEvidence) {
	for _, item := range r.schema.items {
		s := sighting{witness: bySchema, weight: schemaWeights[item.kind]}
		switch {
		case item.kind >= articleKind && r.schema.story.Node == nil:
			s.note = noteElsewhere
		case item.kind >= articleKind && item.Node != r.schema.story.Node:
			s.weight = 45
		case item.kind == otherKind && strings.Contains(strings.ToLower(item.Text("@type")), "comment"):
			s.note = noteComment
		}
		s.source = "json-ld datePublished"
		r.addValue(e, item.Text("datePublished"), s)
		s.source = "json-ld uploadDate"
		r.addValue(e, item.Text("uploadDate"), s)
		s.source, s.weight = "json-ld dateCreated", s.weight*3/4
		r.addValue(e, item.Text("dateCreated"), s)
		s.source, s.note = "json-ld dateModified", noteModified
		r.addValue(e, item.Text("dateModified"), s)
	}
}

// weightOfName reads the name of a tag or variable, such as "article:published_time" or "DC.date.issued".
// The weight is 0 for a name that is not about the page's dates.
func weightOfName(lowerName string) (weight int, note string) {
	name := lowerName
	switch {
	case !containsAny(name, "date", "time", "publi", "issued", "created", "modified", "datum"),
		containsAny(name, "expir", "valid", "event", "start", "end_", "end-", "enddate", "copyright", "publisher", "zone", "video", "image", "read"),
		containsAny(name, "cache", "server", "current", "today", "generat", "build", "render", "request", "fetch"), // the time of serving
		strings.HasSuffix(name, "id"):
		return 0, ""
	case containsAny(name, "modif", "update", "revis", "lastmod", "edit", "change", "lastpub", "last_pub", "last-pub"):
		return leastScore, noteModified
	case name == "article:published_time", containsAny(name, "first", "original"):
		return 95, ""
	case containsAny(name, "pub", "issued", "release", "posted"):
		return 85, ""
	case containsAny(name, "creat", "display"):
		return 70, ""
	case strings.HasSuffix(name, "date"), name == "datum":
		return plainDateWeight, ""
	}
	return 25, ""
}

func (r *reading) metaDates(e *dateEvidence) {
	for _, tag := range r.meta {
		if !strings.ContainsAny(tag.content, "12") {
			continue
		}
		if weight, note := weightOfName(tag.name); weight > 0 {
			r.addValue(e, tag.content, sighting{source: "meta " + tag.name, note: note, witness: byMeta, weight: weight})
		}
	}
}

func isDateAttribute(name string) bool {
	rest, isData := strings.CutPrefix(name, "data-")
	return name == "datetime" || isData && containsAny(rest, "date", "time", "publish", "created")
}

// markedDates reads the dates that elements of the body carry in attributes: microdata, RDFa, <time> and the like.
func (r *reading) markedDates(e *dateEvidence) {
	for i := 0; i < len(r.text.Boxes) && !e.isFull(); i++ {
		box := &r.text.Boxes[i]
		value, source, property := dateInAttributes(box)
		if value == "" {
			continue
		}
		match, ok := dates.Parse(value, r.locale)
		if !ok {
			continue
		}
		spot := dateSpot{box: box, start: box.Start, label: r.labelBefore(box)}
		if lines := r.text.LinesOf(box); len(lines) > 0 {
			spot.line = &lines[0]
		}
		if weight, note := weightOfName(strings.ToLower(property)); note != "" {
			spot.label = dates.Modified
		} else if weight >= 70 {
			spot.label, spot.declared = dates.Published, true
		} else if weight == 0 && property != "" && box.Node.Data == "meta" {
			continue
		}
		s := r.judge(spot)
		s.source, s.witness = source, byMarkup
		s.weight += 8 // an attribute is harder to misread than text
		e.add(match, s)
	}
}

// dateInAttributes finds the attribute that may hold an element's date, and the property that it gives.
func dateInAttributes(box *outline.Box) (value, source, property string) {
	n, name, heaviest := box.Node, "", 0
	for _, a := range n.Attr {
		switch {
		case a.Key == "itemprop" || a.Key == "property" && n.Data != "meta":
			property = a.Val
		case a.Key == "datetime" && a.Val != "":
			value, source, name = a.Val, "time element", ""
		case isDateAttribute(a.Key) && len(a.Val) >= len("1.1.26"):
			if weight, _ := weightOfName(a.Key); weight > heaviest && source != "time element" {
				value, source, name, heaviest = a.Val, a.Key+" attribute", a.Key, weight
			}
		case value != "":
		case a.Key == "content",
			a.Key == "title" && (n.Data == "abbr" || n.Data == "time" || n.Data == "span") && strings.Contains(a.Val, "20"):
			value, source = a.Val, a.Key+" attribute"
		}
	}
	switch {
	case value == "" || property == "" && n.Data == "meta":
		return "", "", ""
	case property != "":
		source = "microdata " + tidy(property)
	}
	return value, source, cmp.Or(property, name)
}

// labelBefore reads the words just before an element, and those that start it.
func (r *reading) labelBefore(box *outline.Box) dates.Label {
	if runs := r.text.RunsOf(box); len(runs) > 0 {
		if label := labelEnding(beforeDigits(runs[0].Text)); label != dates.Unlabelled {
			return label
		}
	}
	if before := r.text.RunsBefore(box); len(before) > 0 && !r.inHeadline(&before[len(before)-1]) {
		return labelEnding(before[len(before)-1].Text)
	}
	return dates.Unlabelled
}

func beforeDigits(text string) string {
	if at := strings.IndexAny(text, "0123456789"); at >= 0 {
		return text[:at]
	}
	return text
}

func (r *reading) addressDates(e *dateEvidence) {
	if r.address == nil {
		return
	}
	if date, ok := dates.InPath(r.address.Path); ok {
		e.add(dates.Match{Date: date}, sighting{source: "url", witness: byAddress, weight: 60})
	} else if date, ok := dates.InID(r.address.RequestURI()); ok {
		e.add(dates.Match{Date: date}, sighting{source: "url", witness: byAddress, weight: 30})
	} else {
		e.month, _ = dates.MonthInPath(r.address.Path)
	}
}
