package crawl

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/newsmap/newsmap/crawl/internal/clue"
	"github.com/newsmap/newsmap/crawl/internal/order"
	"github.com/newsmap/newsmap/crawl/weburl"
)

// listPage is one page of a list while it is read.
type listPage struct {
	*address
	survey
	task *Task
	next *address

	goesOn  bool       // the next page may hold fresh stories
	reached time.Time  // the date at its foot
	foot    []*address // the last story of each group that goes on
	newest  time.Time
}

// visitList fetches a page that was taken for a list, and reads it as whatever it is.
func (c *crawler) visitList(ctx context.Context, a *address, task *Task) {
	landed, got := a, answer{}
	if a.held != nil {
		got, a.held = *a.held, nil
	} else {
		landed, got = c.follow(ctx, a, true)
	}
	if landed.failure != nil {
		return
	}
	if list := c.memory.Lists[a.key]; list != nil && (landed != a || got.facts.Fault != "" || got.facts.Redirect != "") {
		delete(c.memory.Lists, a.key)
	}
	switch {
	case got.page == nil || got.facts.Fault != "" || got.facts.Redirect != "":
	case got.facts.Article:
		c.learnFromArticle(landed, got.page)
	case task.Page <= 1 && c.readFeed(ctx, landed, got.body, got.validators):
		delete(c.memory.Pages, landed.key)
	case c.inScope(landed) || landed == a:
		if list := c.readList(ctx, landed, task, got); list != nil && c.tally.halt == nil {
			list.Validators = got.validators
		}
	}
	if c.tally.halt == nil {
		delete(c.memory.Pending, a.key)
	}
	c.checkpoint()
}

// readList goes through one page of a list. For a first page it returns the list's record, if it is worth one.
func (c *crawler) readList(ctx context.Context, a *address, task *Task, got answer) *List {
	page := &listPage{address: a, survey: c.survey(a, got.page), task: task}
	c.findNext(page)
	for _, group := range page.groups() {
		c.layout.onLists[group.signature()] = true
		if task.Kind != Sampled || c.isList(a) {
			c.keepInMind(group.stories...)
		}
	}
	if task.Page <= 1 && task.Kind != Sampled {
		c.offerWays(page)
	}
	freshBefore := c.tally.fresh
	c.walkGroups(ctx, page)
	c.offerSideStories(page)

	first := cmp.Or(task.First, a.key)
	list := c.memory.Lists[first]
	yielded := c.tally.fresh > freshBefore
	if list == nil && task.Page <= 1 && (yielded || task.Kind != Sampled && !page.newest.IsZero()) {
		list = &List{Kind: task.Kind, Linked: c.started}
		c.memory.Lists[first] = list
	}
	if list == nil {
		return nil
	}
	delete(c.memory.Pages, a.key)
	a.note = Verdict{NotArticle, "a list of stories"}
	list.Newest = later(list.Newest, page.newest)
	if yielded {
		list.Yielded = c.started
	}
	if c.tally.halt != nil {
		return nil
	}
	c.turnPage(page, list)
	if task.Page > 1 {
		return nil
	}
	if task.Kind == Section {
		c.layout.sectionShapes[clue.Shape(a.url)] = true
	}
	list.Read, list.Deep = c.started, page.goesOn && page.next != nil
	return list
}

// findNext picks the link to the list's next page, and takes all page controls out of the ways.
func (c *crawler) findNext(page *listPage) {
	pager := clue.Pager{First: page.url, Current: page.url}
	if first := c.book.byKey(page.task.First); page.task.First != "" && first != nil {
		pager.First = first.url
	}
	var controls []clue.Control
	var targets []*address
	page.ways = slices.DeleteFunc(page.ways, func(l link) bool {
		control := clue.Control{URL: l.url, Link: l.Link, Below: !l.queued && page.isBelowRiver(l)}
		if l.story && !l.queued || c.isList(l.address) || !pager.Turns(control) {
			return false
		}
		if !l.tried {
			controls, targets = append(controls, control), append(targets, l.address)
		}
		return true
	})
	if at := pager.Next(controls); at >= 0 {
		page.next = targets[at]
	}
}

// walkGroups walks each of the page's own groups, less the stories that its list has shown on earlier pages.
func (c *crawler) walkGroups(ctx context.Context, page *listPage) {
	task := page.task
	first := cmp.Or(task.First, page.key)
	shown := c.layout.shown[first]
	var unseen []*address
	for i, group := range page.own {
		stories := slices.DeleteFunc(slices.Clone(group.stories), func(a *address) bool { return shown[a] })
		unseen = append(unseen, stories...)
		for _, a := range stories {
			if a.foundOn == "" || task.Kind == Section {
				a.foundOn = first
			}
		}
		progress := order.Start(&c.habits)
		if task.Page > 1 && page.isRiver(i) {
			progress = order.Resume(&c.habits, task.Reached)
		} else if task.Kind == Sampled && c.memory.Lists[first] == nil {
			progress = order.Sample()
		}
		w := c.walk(ctx, stories, progress)
		c.afterWalk(page, stories, w)
		if page.isRiver(i) && w.GoesOn() && w.fresh > 0 {
			page.goesOn, page.reached = true, w.Last().To
			page.foot = append(page.foot, w.last)
		}
	}
	// A pager may offer the first page again under a number.
	if task.Page == 2 && len(unseen) == 0 && len(page.own) > 0 {
		page.goesOn, page.reached = true, task.Reached
	}
	if page.goesOn && shown == nil {
		shown = map[*address]bool{}
		c.layout.shown[first] = shown
	}
	for _, a := range unseen {
		if shown != nil {
			shown[a] = true
		}
	}
}

func (c *crawler) afterWalk(page *listPage, stories []*address, w walked) {
	page.newest = later(page.newest, w.newest)
	c.tally.storyLinks += len(stories)
	// A start page without a pager is arranged by hand, so its order proves less.
	curated := page.task.Kind == StartPage && page.next == nil && page.task.Page <= 1
	if curated && c.tally.halt == nil {
		c.guesses.addLeftovers(w.rest)
	} else if page.task.Kind != Sampled || c.tally.halt != nil {
		c.presume(w.rest)
	}
	for _, a := range stories {
		if !curated && page.task.Kind != Sampled {
			c.finalAddress(c.shortened(a)).covered = true
		}
		if !a.onSite && (len(stories) >= minRiver || weburl.Siblings(a.url, c.book.home)) {
			a.skip(OtherHost, "on "+a.url.Host)
		}
	}
}

// turnPage queues the next page if it may hold stories that are fresh and not yet known.
func (c *crawler) turnPage(page *listPage, list *List) {
	if !page.goesOn || page.next == nil {
		return
	}
	task := page.task
	since := task.Since
	if task.Page <= 1 && !c.deep {
		since = list.Read
	}
	isNews := func(a *address) bool { return c.finalAddress(a).isNew || c.estimate(a).span.From.After(since) }
	if len(page.foot) > 0 && !slices.ContainsFunc(page.foot, isNews) {
		return
	}
	c.enqueue(page.next, &Task{
		Kind: task.Kind, First: cmp.Or(task.First, page.key), Page: max(task.Page, 1) + 1, Reached: page.reached.UTC(), Since: since,
	})
}

// holdIfList keeps a page that was fetched as a story but turns out to list some.
func (c *crawler) holdIfList(a *address, got answer) {
	if got.facts.Fault != "" || !c.inScope(a) {
		return
	}
	if task := c.memory.Pending[a.key]; task != nil && task.Kind != "" {
		a.held = &got
		return
	}
	page := &listPage{address: a, survey: c.survey(a, got.page), task: &Task{}}
	if !slices.ContainsFunc(page.own, func(group storyGroup) bool { return len(group.stories) >= minRiver }) {
		return
	}
	a.held, a.queued, a.story = &got, false, false
	if c.findNext(page); page.next != nil && a.foundOn == c.memory.Home && a.kind != clue.Taxonomy {
		c.enqueue(a, &Task{Kind: Section, Depth: 1}) // a section with a long name
	} else {
		c.guesses.add("held", heldList, a, 0)
	}
}

// inScope reports whether a list lies under the start URL's path.
func (c *crawler) inScope(a *address) bool {
	return a.onSite && (c.scope == nil || clue.Under(a.url, c.scope))
}
