package crawl

import (
	"slices"
	"time"

	"github.com/newsmap/newsmap/crawl/internal/order"
	"github.com/newsmap/newsmap/extract"
)

// hintKind is where a date came from, other than the story's own page.
type hintKind string

const (
	feedHint     hintKind = "feed"
	teaserHint   hintKind = "teaser"
	urlHint      hintKind = "URL"
	modifiedHint hintKind = "lastmod"
)

type hint struct {
	kind hintKind
	date extract.Date
}

// hints are the dates given for a story, the most reliable first.
func (a *address) hints() [4]hint {
	return [...]hint{{feedHint, a.feedDate}, {teaserHint, a.teaserDate}, {urlHint, a.urlDate}, {modifiedHint, a.modified}}
}

// age is how a story stands to the window.
type age uint8

const (
	unknownAge age = iota
	fresh
	old
)

// estimate is what can be said of a story's date without another request.
type estimate struct {
	age  age
	span order.Span
	// hint is the evidence. It is zero when the page itself was read.
	hint hint
}

func (e estimate) hinted() bool { return e.hint.kind != "" }

// isDoubtful reports a hint that may date the draft rather than the story.
func (e estimate) isDoubtful() bool { return e.hint.kind == urlHint || e.hint.kind == modifiedHint }

// estimate goes by the story's record, or else by its hints.
func (c *crawler) estimate(a *address) estimate {
	if record := c.finalRecord(a); record != nil && !record.Presumed && !record.Redate {
		return c.estimateFromRecord(record)
	}
	var best estimate
	for _, h := range a.hints() {
		if h.date.IsZero() || slices.Contains(c.memory.Misleading, h.kind) {
			continue
		}
		switch e := c.estimateFromHint(h); {
		case e.age == fresh:
			return e // one hint of freshness is worth a request
		case best.age == unknownAge && (e.age == old || !best.hinted()):
			best = e
		}
	}
	return best
}

// finalAddress is the page that a link ends at, as far as is known.
func (c *crawler) finalAddress(a *address) *address {
	const mostHops = 4
	for range mostHops {
		next := c.onward(a)
		if next == nil || c.memory.Pages[next.key] == nil {
			break
		}
		a = next
	}
	return a
}

func (c *crawler) finalRecord(a *address) *Record { return c.memory.Pages[c.finalAddress(a).key] }

func (c *crawler) estimateFromRecord(record *Record) estimate {
	if !record.datedArticle() {
		return estimate{}
	}
	date := c.dateOf(record)
	e := estimate{age: fresh, span: order.Span{From: date.Time, To: date.Time}}
	if date.DayOnly {
		e.span.To = date.Time.Add(day)
	}
	// A zone that is learnt later in the run may yet make the story fresh.
	awaitsZone := c.firstVisit && date.DayOnly && record.Published.HasTime && !c.expired(c.spanOf(record.Published).To, c.now())
	switch {
	case c.isOld(record) && !awaitsZone:
		e.age = old
	case date.Time.Sub(c.now()) > mislabelledZone:
		return estimate{}
	}
	return e
}

func (c *crawler) estimateFromHint(h hint) estimate {
	e := estimate{span: c.spanOf(h.date), hint: h}
	if h.kind == modifiedHint {
		e.span.From = time.Time{} // a story is no younger than its last change, but may be much older
	}
	switch now := c.now(); {
	case c.expired(e.span.To, now):
		e.age = old
	case !c.expired(e.span.From, now) && e.span.From.Sub(now) < mislabelledZone:
		e.age = fresh
	}
	return e
}

// believes reports whether a hint of age may stand in for the page. An
// exploring run first tests each kind of hint against one page.
func (c *crawler) believes(e estimate) bool {
	return e.hinted() && e.age == old && (c.vouched[e.hint.kind] || !c.exploring)
}

// checkHints compares a story's hints with the date on its page.
func (c *crawler) checkHints(a *address, record *Record) {
	truth := c.estimateFromRecord(record)
	for _, h := range a.hints() {
		if h.date.IsZero() || truth.age == unknownAge {
			continue
		}
		c.vouched[h.kind] = true
		// Drafts keep early dates in their URLs and lastmod, so one such story condemns neither.
		lies := truth.age == fresh && c.estimateFromHint(h).age == old && (h.kind == teaserHint || h.kind == feedHint)
		if lies && !slices.Contains(c.memory.Misleading, h.kind) {
			c.memory.Misleading = append(c.memory.Misleading, h.kind)
		}
	}
}

// passOver leaves a story unfetched on the word of a hint.
func (a *address) passOver(e estimate) {
	a.skip(Old, "its "+string(e.hint.kind)+" date is "+e.hint.date.String())
}
