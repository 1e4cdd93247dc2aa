package crawl

import (
	"errors"
	"slices"
	"time"

	"github.com/newsmap/newsmap/crawl/weburl"
)

// minEvidence is how many articles must all fail alike before the site counts as unreadable rather than quiet.
const minEvidence = 5

// diagnose tells a quiet site from one whose articles cannot be read.
func (c *crawler) diagnose(result *Result) error {
	_, walled := errors.AsType[*WallError](c.tally.halt)
	if c.tally.halt != nil && !walled {
		return nil
	}
	var faulty, sound []Page
	for _, page := range result.Pages {
		switch {
		case page.Listed():
			return nil
		case c.isFaultyArticle(page):
			faulty = append(faulty, page)
		case page.Facts.datedArticle():
			sound = append(sound, page)
		}
	}
	if len(faulty) >= minEvidence && !c.outweighs(sound, faulty) {
		c.doubt(faulty)
		return &UnreadableError{URL: c.memory.Home, Verdict: commonestVerdict(faulty), Articles: len(faulty), UserAgent: c.session.UserAgent()}
	}
	if c.tally.storyLinks == 0 && result.Incomplete == nil && !c.knowsStories() {
		return c.unreadable(c.book.home, Verdict{Reason: NoStories}, nil)
	}
	return nil
}

// doubt has the next run read the pages again, since someone is likely to mend the site before then.
func (c *crawler) doubt(pages []Page) {
	c.memory.rereadLists()
	for _, page := range pages {
		if record := c.memory.Pages[page.URL]; record != nil && record.Listed {
			record.Checked = time.Time{}
		} else {
			delete(c.memory.Pages, page.URL)
		}
	}
}

func (c *crawler) isFaultyArticle(page Page) bool {
	a := c.book.byURL[page.URL]
	switch page.Reason {
	case Undated, NoIndex, Blocked, InvalidEntry:
		return true
	case NonCanonical:
		target := c.finalRecord(a)
		return target == nil || !target.Article || target.Canonical != ""
	case OtherHost:
		return a.onSite && a.story || !c.knowsStories() && (weburl.Siblings(a.url, c.book.home) || a.story)
	case Disallowed, Refused, Obstructed, Failed:
		return a.story
	}
	return false
}

// outweighs reports whether a sound article was read no earlier than the faulty
// ones. One read long before them proves nothing about the site as it is now.
func (c *crawler) outweighs(sound, faulty []Page) bool {
	since := c.started
	for _, page := range faulty {
		if record := c.memory.Pages[page.URL]; record != nil && !record.Presumed {
			at := record.Checked
			if page.Reason == Undated {
				at = record.Found
			}
			if at.Before(since) {
				since = at
			}
		}
	}
	return slices.ContainsFunc(sound, func(page Page) bool {
		return page.Reason != Old || since.Sub(c.memory.Pages[page.URL].Checked) < minRecheck
	})
}

func (c *crawler) knowsStories() bool {
	for _, list := range c.memory.Lists {
		if !list.Newest.IsZero() {
			return true
		}
	}
	return false
}

func commonestVerdict(pages []Page) Verdict {
	counts := map[string]int{}
	for _, page := range pages {
		counts[string(page.Reason)]++
	}
	reason := Reason(commonest(counts))
	return pages[slices.IndexFunc(pages, func(page Page) bool { return page.Reason == reason })].Verdict
}
