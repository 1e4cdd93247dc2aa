package extract

import (
	"strings"

	"github.com/newsmap/newsmap/extract/internal/dates"
	"github.com/newsmap/newsmap/extract/internal/dom"
	"github.com/newsmap/newsmap/extract/internal/outline"
)

const (
	// maxDatelineWidth is the most text that stands on a line with a byline's date. A longer line is prose.
	maxDatelineWidth = 160
	// labelReach is how many bytes before a date may hold its label.
	labelReach = 48
	// How far from the headline a byline stands, at most.
	bylineAbove, bylineBelow = 120, 600
)

// dateSpot is where in the body a date stands.
type dateSpot struct {
	box   *outline.Box
	line  *outline.Line // nil for an element without text
	start int
	label dates.Label
	// declared reports whether markup names it as a publication date.
	declared bool
	// inSentence reports whether it is a small part of its run of text.
	inSentence bool
}

// visibleDates reads the dates that a reader sees outside the prose.
func (r *reading) visibleDates(e *dateEvidence) {
	for i := range r.text.Runs {
		run := &r.text.Runs[i]
		if run.Digits < 4 || len(run.Text) > 3*maxDatelineWidth && outline.Width(run.Text) > maxDatelineWidth || r.inHeadline(run) {
			continue
		}
		text, own := r.textAround(i)
		previous := 0
		for _, match := range dates.Find(text, r.locale) {
			before := text[previous:match.Start]
			if previous = match.End; match.Year < own.start || match.Year >= own.end {
				continue
			}
			rest := outline.Width(run.Text) - outline.Width(text[match.Start:match.End])
			spot := dateSpot{box: run.Box, line: &r.text.Lines[run.Line], start: run.Start, label: labelEnding(before), inSentence: rest > 50}
			if spot.label == dates.Unlabelled && match.End < own.end {
				spot.label = labelAfter(text[match.End:own.end])
			}
			s := r.judge(spot)
			s.source, s.witness = "visible date", byText
			if s.byline {
				s.source = "byline"
			}
			e.add(match, s)
		}
	}
}

func (r *reading) inHeadline(run *outline.Run) bool {
	return r.headline != nil && r.headline.Holds(run.Box)
}

// textAround joins a run with its short neighbours, since a label, a day, a year and a time may each have an element.
// own is where the run itself lies in the text.
func (r *reading) textAround(at int) (text string, own span) {
	const before, after, shortRun = 3, 2, 40
	runs := r.text.Runs
	joins := func(i int) bool {
		return i >= 0 && i < len(runs) && len(strings.TrimSpace(runs[i].Text)) <= shortRun && !r.inHeadline(&runs[i])
	}
	first, last := at, at
	for first > at-before && joins(first-1) {
		first--
	}
	for last < at+after && joins(last+1) {
		last++
	}
	joined := make([]byte, 0, 256)
	for i := first; i <= last; i++ {
		start := len(joined)
		if joined = append(append(joined, strings.TrimSpace(runs[i].Text)...), ' '); i == at {
			own = span{start, len(joined)}
		}
	}
	return string(joined), own
}

// labelEnding reads the label at the end of the text before a date.
func labelEnding(before string) dates.Label {
	before = strings.TrimSpace(before)
	return dates.LabelOf(before[max(0, len(before)-labelReach):])
}

// labelAfter reads a label that follows its date, as in Japanese or "(updated)", unless it starts another.
func labelAfter(after string) dates.Label {
	const longest = 20
	if after = strings.TrimSpace(after); len(after) > longest || strings.ContainsAny(after, ":0123456789") || !strings.HasSuffix(after, ")") && isASCII(after) {
		return dates.Unlabelled
	}
	return dates.LabelOf(after)
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > '~' })
}

// judge weighs a date in the body by its label, its markup and its distance from the headline.
func (r *reading) judge(spot dateSpot) sighting {
	var s sighting
	own, around := spot.box.MarksWithin(spot.box.Width()+maxDatelineWidth/4), r.marksAround(spot.box)
	nearness := r.nearness(spot.start)
	s.byline, s.weight = nearness > 0, 12+nearness
	switch {
	case spot.declared:
		s.weight += 45
	case spot.label == dates.Published || own.Has(outline.Published):
		s.weight += 25
	case own.Has(outline.Dated) || around.Has(outline.Byline):
		s.weight += 12
	}
	if spot.inSentence || spot.line != nil && spot.line.Width > maxDatelineWidth && !own.Has(outline.Dated|outline.Published) {
		s.weight, s.byline = s.weight/3, false
	}
	if around.Has(outline.Caption | outline.Event | outline.Menu | outline.Overlay) {
		s.weight /= 2
	}
	s.note = r.objection(spot, own, around)
	s.byline = s.byline && (s.note == "" || s.note == noteModified)
	return s
}

// nearness is the weight that a place gets for standing with the headline.
func (r *reading) nearness(start int) int {
	switch h := r.headline; {
	case h == nil:
		return 0
	case start >= h.Start && start-h.End <= bylineBelow:
		return 40 - 20*max(0, start-h.End)/bylineBelow
	case start < h.Start && h.Start-start <= bylineAbove:
		return 34 - 20*(h.Start-start)/bylineAbove
	}
	return 0
}

// objection says why a date is not the page's own first, or is "".
func (r *reading) objection(spot dateSpot, own, around outline.Marks) string {
	aboveHeadline := r.headline == nil || spot.start < r.headline.Start
	near, card := r.nearness(spot.start) > 30, r.cardOf(spot.box, spot.line)
	switch {
	case spot.label == dates.Modified,
		spot.label != dates.Published && own.Has(outline.Modified) && !own.Has(outline.Published) && !hasWord(classOf(spot.box), "updated"):
		return noteModified
	case around.Has(outline.Comment) && !near:
		return noteComment
	case around.Has(outline.Aside) && !near, card != nil && (!near || r.hasHeadline(card)):
		return noteElsewhere
	case spot.label == dates.Other, own.Has(outline.Clock) && aboveHeadline,
		aboveHeadline && around.Has(outline.Header|outline.Menu) && !around.Has(outline.Story) && spot.label != dates.Published:
		return noteClock
	}
	return ""
}

func classOf(box *outline.Box) string { return dom.Attr(box.Node, "class") }

// teaserDate reads a short text that is little more than a date.
func (r *reading) teaserDate(text string) (Date, bool) {
	const mostOtherText = 24
	if outline.Digits(text) < 4 {
		return Date{}, false
	}
	match, ok := dates.Parse(text, r.locale)
	if !ok || match.Ambiguous() {
		return Date{}, false
	}
	other := text[:min(match.Start, len(text))] + " " + text[min(match.End, len(text)):]
	if label := dates.LabelOf(other); outline.Width(other) > mostOtherText || label == dates.Modified || label == dates.Other {
		return Date{}, false
	}
	return Date(match.Date), true
}
