package crawl

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"
)

// enqueue adds a task, which is remembered until it is done.
func (c *crawler) enqueue(a *address, task *Task) {
	if a.queued {
		return
	}
	a.queued = true
	c.memory.Pending[a.key] = task
	c.queue = append(c.queue, a)
}

// addressesIn returns the addresses of the entries that are wanted, the longest untouched first.
func addressesIn[T any](c *crawler, byURL map[string]*T, wanted func(*T) bool, touched func(*T) time.Time) []*address {
	var found []*address
	for key, entry := range byURL {
		if wanted(entry) {
			if a := c.book.byKey(key); a != nil && a.key == key {
				found = append(found, a)
			}
		}
	}
	slices.SortFunc(found, func(a, b *address) int {
		return cmp.Or(touched(byURL[a.key]).Compare(touched(byURL[b.key])), strings.Compare(a.key, b.key))
	})
	return found
}

func (c *crawler) recordsWhere(wanted func(*Record) bool) []*address {
	found := addressesIn(c, c.memory.Pages, wanted, func(r *Record) time.Time { return r.Checked })
	return slices.DeleteFunc(found, func(a *address) bool { return !a.onSite })
}

// knownLists are the remembered lists of a kind that this run reads.
func (c *crawler) knownLists(kind ListKind) []*address {
	lists := addressesIn(c, c.memory.Lists, func(l *List) bool { return l.Kind == kind }, func(l *List) time.Time { return l.Read })
	return slices.DeleteFunc(lists, func(a *address) bool { return !c.polled(a) })
}

func (c *crawler) pendingTasks() []*address {
	return addressesIn(c, c.memory.Pending, func(*Task) bool { return true }, func(*Task) time.Time { return time.Time{} })
}

// resume queues what earlier runs left, and then the known lists.
func (c *crawler) resume() {
	for _, a := range c.pendingTasks() {
		task := c.memory.Pending[a.key]
		a.feedDate, a.story = task.FeedDate, task.Kind == ""
		if a.onSite && (task.Kind != "" || !c.failedBefore(a)) {
			c.enqueue(a, task)
		}
	}
	maps.DeleteFunc(c.memory.Pending, func(key string, _ *Task) bool { a := c.book.byURL[key]; return a == nil || !a.onSite })
	for _, kind := range []ListKind{Section, Sampled} {
		for _, a := range c.knownLists(kind) {
			c.enqueue(a, &Task{Kind: kind, Depth: 1})
		}
	}
}

// drain works through the queue. Later pages join its end, so every list's newest stories come first.
func (c *crawler) drain(ctx context.Context) {
	for len(c.queue) > 0 && !c.halted() {
		a := c.queue[0]
		c.queue = c.queue[1:]
		switch task := c.memory.Pending[a.key]; {
		case task == nil:
		case task.Kind == "":
			c.visitStory(ctx, a)
		default:
			c.visitList(ctx, a, task)
		}
	}
}

// recheck fetches the watched pages that are due. So is one whose headline has turned up at a new address.
func (c *crawler) recheck(ctx context.Context) {
	newTitles := map[string]bool{}
	for _, a := range c.book.byURL {
		if record := c.memory.Pages[a.key]; a.isNew && record != nil {
			newTitles[record.Title] = true
		}
	}
	mayHaveMoved := func(r *Record) bool { return r.Listed && r.datedArticle() && newTitles[r.Title] }
	for _, a := range c.recordsWhere(func(r *Record) bool { return (c.watched(r) || c.keptExpired(r)) && (c.due(r) || mayHaveMoved(r)) }) {
		switch record := c.memory.Pages[a.key]; {
		case a.tried || record == nil:
		case record.Awaited == awaitedList:
			c.enqueue(a, &Task{Kind: Section, Depth: 1})
		default:
			if !c.due(record) {
				record.Checked = time.Time{}
			}
			c.visitStory(ctx, a)
		}
	}
	c.drain(ctx)
}

// retry asks again for the stories that failed in earlier runs.
func (c *crawler) retry(ctx context.Context) {
	c.retrying = true
	for _, key := range slices.Sorted(maps.Keys(c.memory.Failing)) {
		if a := c.book.byKey(key); a != nil && a.onSite && !a.tried && !c.isList(a) {
			c.visitStory(ctx, a)
		}
	}
	c.drain(ctx)
}
