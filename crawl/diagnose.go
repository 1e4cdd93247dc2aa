package crawl

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/newsmap/newsmap/crawl/weburl"
)

// minEvidence is how many articles must all fail alike before the site counts as unreadable rather than quiet.
const minEvidence = 5

// diagnose tells a quiet site from one whose articles cannot be read.
func (c *crawler) diagnose(result *Result) error {
	_, walled := errors.AsType[*WallError](c.trouble.halt)
	if c.trouble.halt != nil && !walled {
		return nil
	}
	var faulty, sound []Page
	var lastListed time.Time
	for _, page := range result.Pages {
		switch {
		case page.Listed():
			lastListed = later(lastListed, cmp.Or(page.Facts.Found, c.started))
		case c.isFaultyArticle(page):
			faulty = append(faulty, page)
		case page.Facts.datedArticle():
			sound = append(sound, page)
		}
	}
	if !lastListed.IsZero() {
		// Known articles stay listed for a while after a redesign has spoilt all the new ones.
		faulty, sound = slices.DeleteFunc(faulty, func(page Page) bool { return page.Facts.Found.Sub(lastListed) < minRecheck }), nil
	}
	if len(faulty) >= minEvidence && !c.outweighs(sound, faulty) {
		c.forgetFaults(faulty)
		return c.unreadableArticles(faulty)
	}
	if c.storyLinks == 0 && result.Incomplete == nil && lastListed.IsZero() && !c.knowsStories() {
		return c.unreadable(c.book.home, Verdict{Reason: NoStories}, nil)
	}
	return nil
}

// forgetFaults has the next run read the pages again, since someone is likely to mend the site before then.
func (c *crawler) forgetFaults(pages []Page) {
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
	case Undated, NoIndex, Blocked, InvalidEntry, Future:
		return true
	case NonCanonical:
		target := c.finalRecord(a)
		return target == nil || !target.Article || target.Canonical != ""
	case OtherHost:
		return a.onSite && a.story || !c.knowsStories() && (weburl.Siblings(a.url, c.book.home) || a.story)
	case Disallowed, Refused, Obstructed, Failed, BadRedirect:
		return a.story
	case Redirect:
		target := c.finalRecord(a)
		return a.story && (target == nil || !target.Article)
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
