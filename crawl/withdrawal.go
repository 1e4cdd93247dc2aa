package crawl

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/newsmap/newsmap/crawl/fetch"
)

func (f *Facts) isSound() bool { return f.datedArticle() && f.NoIndex == "" }

// noteAnswer keeps track of the articles that stand and of those that seem withdrawn. said is the page's own word.
func (c *crawler) noteAnswer(a *address, said Facts, before, after *Record) {
	c.trouble.soundArticle = c.trouble.soundArticle || said.isSound()
	if before != nil && before.Listed && before.isSound() && (c.watched(before) || c.keptExpired(before)) && !after.isSound() {
		if c.trouble.withdrawn == nil {
			c.trouble.withdrawn = map[*address]*Record{}
		}
		c.trouble.withdrawn[a] = before
		after.Withdrawn = c.now()
	} else if a.story && said.Fault == NotFound {
		c.trouble.deadLinks++
	}
}

// articlesAnswer reports whether the site still serves articles, and asks for a few of the newest known ones if none has shown that.
// known is false if there was nothing to ask for.
func (c *crawler) articlesAnswer(ctx context.Context) (answer, known bool) {
	const probes = 3
	if c.trouble.soundArticle {
		return true, true
	}
	others := addressesIn(c, c.memory.Pages, func(r *Record) bool { return r.isSound() && r.Canonical == "" }, func(r *Record) time.Time { return r.Published.Time })
	others = slices.DeleteFunc(others, func(a *address) bool { return !a.onSite || !c.judgeExclusion(a.url).Listed() })
	for _, a := range slices.Backward(others[max(len(others)-probes, 0):]) {
		if c.halted() {
			break
		}
		if got, err := c.ask(ctx, a.url, fetch.Validators{}); err == nil && got.facts.isSound() {
			c.trouble.soundArticle = true
			break
		}
	}
	return c.trouble.soundArticle, len(others) > 0
}

// weighWithdrawals takes the withdrawals of a run back if no article at all answers as one.
// That is a maintenance page or a broken server, and no reason to empty the sitemap.
func (c *crawler) weighWithdrawals(ctx context.Context) error {
	withdrawn := c.trouble.withdrawn
	if len(withdrawn) == 0 {
		return nil
	}
	var verdicts []Page
	for a := range withdrawn {
		verdicts = append(verdicts, c.judge(a.url, c.memory.Pages[a.key].Facts, c.now()))
	}
	// With no other article to ask for, a few withdrawals are believed if they are plainly meant.
	isVague := func(page Page) bool { return page.Reason == NotArticle }
	plain := len(verdicts)+c.trouble.deadLinks < minEvidence && !slices.ContainsFunc(verdicts, isVague)
	if answer, known := c.articlesAnswer(ctx); answer || !known && plain {
		return nil
	}
	for a, before := range withdrawn {
		c.memory.Pages[a.key] = before
	}
	if c.halted() {
		return nil
	}
	slices.SortFunc(verdicts, func(a, b Page) int { return strings.Compare(a.URL, b.URL) })
	return c.unreadableArticles(verdicts)
}
