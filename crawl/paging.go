package crawl

import (
	"slices"

	"github.com/newsmap/newsmap/crawl/internal/clue"
)

// findNext picks the link to the list's next page, and takes all page controls out of the ways.
func (c *crawler) findNext(page *listPage) {
	pager := clue.Pager{First: page.url, Current: page.url}
	if first := c.book.byKey(page.task.First); page.task.First != "" && first != nil {
		pager.First = first.url
	}
	inMenu := map[*address]bool{}
	for _, l := range page.ways {
		inMenu[l.address] = inMenu[l.address] || clue.IsMenuItem(l.Link) && len(page.own) > 0 && l.place < page.own[0].place
	}
	var controls []clue.Control
	var links []link
	page.ways = slices.DeleteFunc(page.ways, func(l link) bool {
		control := clue.Control{URL: l.url, Link: l.Link, Below: !l.queued && page.isBelowRiver(l)}
		if l.story && !l.queued || c.isList(l.address) || inMenu[l.address] || !pager.Turns(control) {
			return false
		}
		if !l.tried {
			controls, links = append(controls, control), append(links, l)
		}
		return true
	})
	if at := pager.Next(controls); at >= 0 {
		page.next = &links[at]
		page.adoptGroupAbove(*page.next, &c.layout)
	}
}

// turnPage queues the next page if it may hold stories that are fresh and not yet known.
func (c *crawler) turnPage(page *listPage, list *List) {
	task := page.task
	following := &Task{Kind: task.Kind, First: page.first(), Page: max(task.Page, 1) + 1, Reached: page.reached.UTC(), Since: task.Since}
	if task.Page <= 1 && !c.deep {
		following.Since = list.Read
	}
	isNews := func(a *address) bool {
		return c.finalAddress(a).isNew || c.estimate(a).span.From.After(following.Since)
	}
	switch repeats := task.Page == 2 && page.unseen == 0; {
	case repeats && task.Guess > 0:
		c.guessAgain(task)
	case repeats && page.next != nil && len(page.own) > 0: // a pager may offer the first page again under a number
		following.Reached = task.Reached
		c.enqueue(page.next.address, following)
	case !slices.ContainsFunc(page.foot, isNews):
	case page.next != nil:
		c.enqueue(page.next.address, following)
	case task.Kind == Section && page.longestGroup() >= minGuessedPage:
		c.layout.spareFeeds = append(c.layout.spareFeeds, page.feeds...)
		c.layout.fallsShort = true
		following.Guess = task.Guess
		c.guessPage(following)
	}
}

// minGuessedPage is the fewest stories that make a list look like one page of several.
const minGuessedPage = 5

// guessPage tries a usual address for the next page of a list whose pager needs a browser.
// A form of address that has failed is not tried again in the run.
func (c *crawler) guessPage(task *Task) {
	task.Guess = max(task.Guess, c.layout.failedGuesses+1)
	if first := c.book.byKey(task.First); first != nil {
		if guesses := clue.UsualPages(first.url, task.Page); task.Guess <= len(guesses) {
			c.enqueue(c.book.at(guesses[task.Guess-1]), task)
		}
	}
}

// guessAgain gives up a form of address that did not lead to a list's second page.
func (c *crawler) guessAgain(failed *Task) {
	if failed.Page == 2 {
		c.layout.failedGuesses = max(c.layout.failedGuesses, failed.Guess)
		again := *failed
		c.guessPage(&again)
	}
}

// listsFallShort reports whether fresh stories may be missing from the site's lists, which makes its feeds and sitemaps matter more.
func (c *crawler) listsFallShort() bool {
	if c.layout.fallsShort {
		return true
	}
	for _, list := range c.memory.Lists {
		if list.Kind == Section || list.Kind == StartPage && list.Paged {
			return false
		}
	}
	return true
}
