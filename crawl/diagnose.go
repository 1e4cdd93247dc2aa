package crawl

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/newsmap/newsmap/crawl/weburl"
)

// minEvidence is how many articles must all fail alike before the site counts as unreadable rather than quiet.
const minEvidence = 5

// diagnose tells a quiet site from one whose articles cannot be read.
func (c *crawler) diagnose(ctx context.Context, result *Result, start answer) error {
	if _, walled := errors.AsType[*WallError](c.trouble.halt); c.halted() && !walled {
		return nil
	}
	var faulty []Page
	for _, page := range result.Pages {
		if c.isFaultyArticle(page) {
			faulty = append(faulty, page)
		}
	}
	sawNoStory := result.Incomplete == nil && c.storyLinks == 0 && start.survey != nil
	switch {
	case len(faulty) >= minEvidence && !c.hasGoodArticle(ctx):
		c.forgetFaults(faulty)
		return c.unreadableArticles(faulty)
	case sawNoStory && (!c.knowsStories() || !c.memory.Lists[c.memory.Home].Newest.IsZero() && !c.hasGoodArticle(ctx)):
		return c.unreadable(c.book.home, Verdict{Reason: NoStories}, nil)
	}
	return nil
}

// hasGoodArticle reports whether the site serves articles, and one of them is listed or left out only by its age or the settings.
func (c *crawler) hasGoodArticle(ctx context.Context) bool {
	answer, _ := c.articlesAnswer(ctx)
	return answer && slices.ContainsFunc(c.recordsWhere(func(r *Record) bool { return r.isSound() }), func(a *address) bool {
		reason := c.judge(a.url, c.memory.Pages[a.key].Facts, c.now()).Reason
		return reason == "" || reason == Old || reason == NotIncluded || reason == Excluded
	})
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
	case Undated, Blocked, InvalidEntry, Future:
		return true
	case NoIndex:
		return page.Facts.NoIndex != "" // not an old story past its unavailable_after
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

func (c *crawler) knowsStories() bool {
	for _, list := range c.memory.Lists {
		if !list.Newest.IsZero() {
			return true
		}
	}
	return false
}
