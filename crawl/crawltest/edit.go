package crawltest

import (
	"fmt"
	"time"
)

// An edit is how a story differs from what its ID implies.
type edit struct {
	title, path   string
	date, changed time.Time
	status        int // of a withdrawn story
	noIndex       bool
	flaw          FlawKind
}

func (e edit) listable() bool { return e.status == 0 && !e.noIndex && e.flaw != Blocked }

// SetNow moves the site's clock, by which it words relative dates and fills its
// own news sitemap.
func (n *Newsroom) SetNow(now time.Time) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.now = now
	if n.opts.Style.TeaserDates == RelativeDates || n.opts.NewsSitemap != NoNews {
		n.touch()
	}
}

// Publish adds a story dated at, cut to the minute, and shows it at once. The
// site's clock advances to at if it was behind.
func (n *Newsroom) Publish(at time.Time) Story {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.now = later(n.now, at)
	n.touch()
	return n.story(n.add(at))
}

// Retitle changes a story's headline, but not its address.
func (n *Newsroom) Retitle(path, title string) {
	n.revise(path, func(_ int, e *edit) { e.title = title })
}

// Redate makes a story's page and lists claim that it was published at t, and
// sorts it accordingly. [Newsroom.Fresh] keeps to its first date. The site's
// clock advances to t if it was behind.
func (n *Newsroom) Redate(path string, t time.Time) {
	n.revise(path, func(_ int, e *edit) { e.date, n.now = t, later(n.now, t) })
}

// Withdraw takes a story off every list and answers its address with status.
func (n *Newsroom) Withdraw(path string, status int) {
	n.revise(path, func(_ int, e *edit) { e.status = status })
}

// NoIndex gives a story a noindex directive. It stays on the lists.
func (n *Newsroom) NoIndex(path string) {
	n.revise(path, func(_ int, e *edit) { e.noIndex = true })
}

// Move gives a story a new address, to which its earlier ones redirect.
func (n *Newsroom) Move(path string) (newPath string) {
	n.revise(path, func(id int, e *edit) {
		newPath = fmt.Sprintf("/story/%d/%s/", 9000+len(n.moves), n.slug(id))
		e.path, n.moves[newPath] = newPath, id
	})
	return newPath
}

// SetRobots replaces the whole of robots.txt.
func (n *Newsroom) SetRobots(text string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.robots = &text
	n.touch()
}

func (n *Newsroom) revise(path string, change func(id int, e *edit)) {
	n.mu.Lock()
	defer n.mu.Unlock()
	id, ok := n.find(path)
	if !ok {
		panic("crawltest: no story at " + path)
	}
	n.hide(id)
	e := n.edits[id]
	change(id, &e)
	n.touch()
	e.changed = n.changed
	n.edits[id] = e
	if e.status == 0 {
		n.show(id)
	}
}

// touch advances Last-Modified by at least the second that the header can express.
func (n *Newsroom) touch() {
	n.changed = later(n.now, n.changed.Add(time.Second))
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
