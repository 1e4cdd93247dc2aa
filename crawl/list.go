package crawl

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/newsmap/newsmap/crawl/fetch"
	"github.com/newsmap/newsmap/crawl/internal/clue"
	"github.com/newsmap/newsmap/crawl/internal/order"
	"github.com/newsmap/newsmap/crawl/weburl"
)

// listPage is one page of a list while it is read.
type listPage struct {
	*address
	*survey
	task *Task
	// next is the link to the next page, if there is one.
	next *link

	// foot holds the last story of each group that may go on with fresh ones, and reached the date there.
	foot     []*address
	reached  time.Time
	newest   time.Time
	sawFresh bool
	unseen   int // stories that the list's earlier pages did not show
}

func (p *listPage) first() string { return cmp.Or(p.task.First, p.key) }

// visitList fetches a page that was taken for a list, and reads it as whatever it is.
func (c *crawler) visitList(ctx context.Context, a *address, task *Task) {
	landed, got := c.openList(ctx, a, task)
	if landed.failure != nil {
		return
	}
	switch {
	case got.survey == nil:
	case got.facts.Article:
		c.learnFromArticle(landed, got.page)
	case task.Page <= 1 && c.readFeed(ctx, landed, got.body, got.validators):
		delete(c.memory.Pages, landed.key)
	case c.inScope(landed) || landed == a:
		if list := c.readList(ctx, landed, task, c.promoteStories(ctx, landed, got)); list != nil {
			list.Validators = got.validators
		}
	}
	if landed != a || !got.facts.isPage() {
		c.missList(a, landed, task)
	}
	if !c.halted() {
		delete(c.memory.Pending, a.key)
	}
	c.checkpoint()
}

// openList fetches a list's page unless it is held already. The answer has a survey if there is a page to read.
func (c *crawler) openList(ctx context.Context, a *address, task *Task) (*address, answer) {
	if held := a.held; held != nil {
		a.held = nil
		return a, *held
	}
	a.guessed = a.guessed || task.Guess > 0
	landed, got := c.follow(ctx, a, true)
	if got.page == nil || !got.facts.isPage() {
		return landed, got
	}
	got.survey = c.survey(landed, got.page)
	// Templates often give a section the markup of its first story.
	if got.facts.Article && task.Menu && got.survey.hasRiver() && clue.Wordiness(got.facts.Title) <= headlineWords {
		got.facts.Article = false
		c.memory.Pages[landed.key] = &Record{Checked: c.now(), Seen: c.started}
	}
	return landed, got
}

// missList deals with a list that is not where it was expected. One answer is not enough to forget it.
func (c *crawler) missList(a, landed *address, task *Task) {
	list := c.memory.Lists[a.key]
	moved := landed != a && c.isList(landed) && landed.key != c.memory.Home
	switch {
	case task.Guess > 0:
		c.guessAgain(task)
	case list == nil:
		if record := c.memory.Pages[landed.key]; task.Menu && !moved && (record == nil || !record.Article) {
			c.await(a, awaitedList)
		}
	case list.Configured && !moved:
		page, _ := c.pageAt(a)
		c.trouble.failures = append(c.trouble.failures, fmt.Errorf("the section %s is no list: %s", a.key, page.Describe()))
	case moved || c.keepsFailing(a):
		delete(c.memory.Lists, a.key)
	default:
		list.Validators = fetch.Validators{}
	}
}

// readList goes through one page of a list. For a first page that was read through, it returns the list's record if it is worth one.
func (c *crawler) readList(ctx context.Context, a *address, task *Task, s *survey) *List {
	page := &listPage{address: a, survey: s, task: task}
	c.findNext(page)
	for _, group := range page.groups() {
		c.layout.onLists[group.signature()] = true
		if task.Kind != Sampled || c.isList(a) {
			c.keepInMind(group.stories...)
		}
	}
	if task.Page <= 1 && (task.Kind != Sampled || a.kind == clue.Archive) {
		c.offerWays(page)
	}
	freshBefore := c.freshFound
	c.walkGroups(ctx, page)
	c.offerSideStories(page)

	list := c.noteList(page, c.freshFound > freshBefore)
	if list == nil || c.halted() {
		return nil
	}
	c.turnPage(page, list)
	if task.Page > 1 {
		return nil
	}
	if task.Kind == Section {
		c.layout.sectionShapes[clue.Shape(a.url)] = true
	}
	list.Read, list.Paged = c.started, len(page.foot) > 0 && !page.isCurated()
	return list
}

// noteList updates the record of a page's list. A section has one if it shows a story, and a sampled page if it adds something.
func (c *crawler) noteList(page *listPage, yielded bool) *List {
	// Its next page may hold stories that no section shows.
	promising := page.next != nil && slices.ContainsFunc(page.foot, func(a *address) bool { return !c.finalAddress(a).covered })
	isSection := page.task.Kind != Sampled && (!page.newest.IsZero() || page.hasRiver() && (page.next != nil || page.task.Menu))
	list := c.memory.Lists[page.first()]
	if list == nil && page.task.Page <= 1 && (yielded || promising || isSection) {
		list = c.declare(page.address, page.task.Kind)
	}
	if list == nil {
		return nil
	}
	delete(c.memory.Pages, page.key)
	page.note = Verdict{NotArticle, "a list of stories"}
	list.Newest = later(list.Newest, page.newest)
	if yielded {
		list.Yielded = c.started
	}
	return list
}

// walkGroups walks each of the page's own groups, less the stories that its list has shown on earlier pages.
func (c *crawler) walkGroups(ctx context.Context, page *listPage) {
	shown := c.layout.shown[page.first()]
	var unseen []*address
	rivers := page.rivers(page.next)
	for i, group := range page.own {
		stories := slices.DeleteFunc(slices.Clone(group.stories), func(a *address) bool { return shown[a] })
		unseen = append(unseen, stories...)
		for _, a := range stories {
			if a.foundOn == "" || page.task.Kind == Section {
				a.foundOn = page.first()
			}
		}
		progress := c.startWalk(page, rivers[i])
		if page.next != nil && group.place > page.next.place && page.sawFresh {
			progress = order.Sample() // the list itself stood above its pager
		}
		w := c.walk(ctx, stories, progress)
		goesOn := w.GoesOn() && w.fresh > 0
		c.afterWalk(page, stories, w, goesOn)
		page.noteFoot(w, rivers[i], goesOn)
	}
	if page.unseen = len(unseen); len(page.foot) == 0 {
		return
	}
	if shown == nil {
		shown = map[*address]bool{}
		c.layout.shown[page.first()] = shown
	}
	for _, a := range unseen {
		shown[a] = true
	}
}

func (p *listPage) noteFoot(w walked, isRiver, goesOn bool) {
	const sameRun = 12 * time.Hour
	p.sawFresh = p.sawFresh || w.fresh > 0 && isRiver
	switch {
	case isRiver && goesOn:
		p.foot, p.reached = append(p.foot, w.last), w.Last().To
	case isRiver && w.fresh == 0 && !w.newest.After(p.reached) && p.reached.Sub(w.newest) < sameRun:
		p.foot = nil // the list went on in this group, and turned old there
	}
}

func (c *crawler) startWalk(page *listPage, isRiver bool) *order.Walk {
	switch {
	case page.task.Page > 1 && isRiver:
		return order.Resume(&c.habits, page.task.Reached)
	case page.task.Kind == Sampled && c.memory.Lists[page.first()] == nil:
		return order.Sample()
	case page.isCurated() || !isRiver:
		return order.Start(new(c.habits)) // a copy, for it says nothing of the site's lists
	}
	return order.Start(&c.habits)
}

// isCurated reports a start page without a pager. It is arranged by hand, so its order proves less.
func (p *listPage) isCurated() bool {
	return p.task.Kind == StartPage && p.next == nil && p.task.Page <= 1
}

func (c *crawler) afterWalk(page *listPage, stories []*address, w walked, goesOn bool) {
	page.newest = later(page.newest, w.newest)
	c.storyLinks += len(stories)
	switch {
	case c.halted():
		c.presume(w.rest)
	case page.isCurated():
		c.guesses.addLeftovers(w.rest)
	case page.task.Kind == Sampled:
	case page.next == nil && w.fresh > 0:
		c.guesses.unsure = append(c.guesses.unsure, w.rest)
	default:
		c.presume(w.rest)
	}
	// A group that ends fresh and has no next page shows only a part of its section.
	whole := !page.isCurated() && page.task.Kind != Sampled && (page.next != nil || !goesOn)
	for _, a := range stories {
		if whole {
			c.finalAddress(c.shortened(a)).covered = true
		}
		if !a.onSite && (len(stories) >= minRiver || weburl.Siblings(a.url, c.book.home)) {
			a.skip(OtherHost, "on "+a.url.Host)
		}
	}
}

// holdIfList keeps a page that was fetched as a story but turns out to list some.
func (c *crawler) holdIfList(a *address, got answer) {
	if !got.facts.isPage() || !c.inScope(a) {
		return
	}
	page := &listPage{address: a, survey: c.survey(a, got.page), task: &Task{}}
	task := c.memory.Pending[a.key]
	waiting := task != nil && task.Kind != ""
	if !waiting && !page.hasRiver() {
		return
	}
	a.held = &answer{survey: page.survey, validators: got.validators}
	if waiting {
		return
	}
	a.queued, a.story = false, false
	trial := *page.survey
	trial.ways, page.survey = slices.Clone(trial.ways), &trial
	if c.findNext(page); page.next != nil && a.foundOn == c.memory.Home && a.kind != clue.Taxonomy {
		c.enqueue(a, &Task{Kind: Section, Depth: 1}) // a section with a long name
	} else {
		c.guesses.add("held", heldList, a, 0)
	}
}
