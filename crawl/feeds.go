package crawl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/newsmap/newsmap/crawl/fetch"
	"github.com/newsmap/newsmap/crawl/internal/clue"
	"github.com/newsmap/newsmap/crawl/internal/feed"
	"github.com/newsmap/newsmap/crawl/internal/order"
	"github.com/newsmap/newsmap/extract"
)

const (
	// maxFeeds is how many of the start page's feeds are read. More tend to repeat the sections.
	maxFeeds     = 3
	maxFeedItems = 20_000
)

// declareFeeds remembers the feeds that the start page declares or, failing that, links to.
func (c *crawler) declareFeeds(feeds []link) {
	feeds = slices.DeleteFunc(slices.Clone(feeds), link.isOfComments)
	isLinked := func(l link) bool { return l.Role != extract.Feed }
	if declared := slices.DeleteFunc(slices.Clone(feeds), isLinked); len(declared) > 0 {
		feeds = declared
	}
	if c.scope != nil {
		slices.SortStableFunc(feeds, func(a, b link) int { return len(b.url.Path) - len(a.url.Path) })
	}
	for _, l := range feeds[:min(len(feeds), maxFeeds)] {
		c.declare(l.address, Feed)
	}
	c.layout.spareFeeds = feeds
}

func (l link) isOfComments() bool { return strings.Contains(l.key, "comments") }

// readSpareFeeds reads the feeds that sections turned up and, if the lists fall short, all others that were seen or are usual.
func (c *crawler) readSpareFeeds(ctx context.Context) {
	const mostSpare = 50
	if spare := c.layout.spareFeeds; c.exploring && c.listsFallShort() {
		for _, l := range spare[:min(len(spare), mostSpare)] {
			if l.Role == extract.Feed && !l.isOfComments() {
				c.declare(l.address, Feed)
			}
		}
		if usual := c.book.byKey("/feed/"); len(spare) == 0 && c.scope == nil && c.layout.fallsShort {
			usual.guessed = true
			c.declare(usual, Feed)
		}
	}
	c.readFeeds(ctx)
}

func (c *crawler) readFeeds(ctx context.Context) {
	for _, a := range c.knownLists(Feed) {
		response := c.download(ctx, a, fetch.MaxFeedBytes)
		if response != nil && !c.readFeed(ctx, a, response.Body, response.Validators) {
			c.readSitemap(ctx, a, response)
		}
	}
}

// download fetches a feed or a sitemap from any host. It returns nil if there is nothing new to read.
func (c *crawler) download(ctx context.Context, a *address, maxBytes int64) *fetch.Response {
	if a.tried || c.halted() {
		return nil
	}
	a.tried = true
	list := c.memory.Lists[a.key]
	response, err := c.session.Follow(ctx, fetch.Request{URL: a.url, Validators: list.Validators, MaxBytes: maxBytes})
	c.reportProgress(a.url)
	facts, final := faultFacts(err)
	switch {
	case errors.Is(err, fetch.ErrPrivateAddress):
		facts = Facts{Fault: Refused, FaultDetail: err.Error()}
	case err != nil && !final:
		c.fail(ctx, a, err)
		return nil
	case err != nil:
	case response.Status == http.StatusOK || response.Status == http.StatusNotModified:
		delete(c.memory.Failing, a.key)
		if list.Absent = false; response.Status == http.StatusOK {
			return response
		}
		return nil
	default:
		facts = refusalFacts(a.url, response.Status, response.Header, nil)
	}
	c.missSource(ctx, a, Verdict{facts.Fault, facts.FaultDetail})
	return nil
}

// missSource deals with a feed or sitemap that is not there. One that has served is not given up at once.
func (c *crawler) missSource(ctx context.Context, a *address, why Verdict) {
	list := c.memory.Lists[a.key]
	switch served := !list.Newest.IsZero(); {
	case served && why.Reason == Refused || list.Configured:
		c.fail(ctx, a, fmt.Errorf("%s: %s", a.key, why.Detail))
	case a.guessed || why.Reason == OverLimit || !served && why.Reason != Refused && list.Kind != Feed || c.keepsFailing(a):
		list.Absent, list.Read = true, c.started
	}
	if !a.guessed {
		a.skip(why.Reason, why.Detail)
	}
}

// readFeed goes through a feed's items, and reports whether body is one.
func (c *crawler) readFeed(ctx context.Context, a *address, body []byte, validators fetch.Validators) bool {
	parsed, err := feed.Parse(body)
	if err != nil && parsed == nil {
		return false
	}
	list := c.declare(a, Feed)
	list.Kind = Feed
	if len(parsed.Items) > maxFeedItems {
		c.missSource(ctx, a, Verdict{OverLimit, fmt.Sprintf("the feed has more than %d items", maxFeedItems)})
		return true
	}
	if c.feedNaming == (Naming{}) {
		c.feedNaming = Naming{Publication: parsed.Title, Source: "the feed's title", Language: parsed.Language}
	}
	wholeFeedCounts := c.scope == nil || list.Configured || a.onSite && clue.Under(a.url, c.scope)
	var stories []*address
	for _, item := range parsed.Items {
		story := c.book.resolve(a.url, item.Link)
		if story == nil || item.Link == "" || story.key == c.memory.Home || story.kind == clue.Taxonomy && clue.Wordiness(item.Title) < headlineWords {
			continue
		}
		c.noteFeedItem(story, item)
		if story.onSite && (wholeFeedCounts || c.inScope(story)) {
			story.foundOn = cmp.Or(story.foundOn, a.key)
			stories = append(stories, story)
		}
	}
	w := c.walk(ctx, stories, order.Start(&order.Habits{}))
	c.guesses.addLeftovers(w.rest)
	c.storyLinks += len(stories)
	if !c.halted() {
		list.Validators, list.Read, list.Newest = validators, c.started, w.newest
		// A feed of comments has items, but no stories.
		list.Absent = len(stories) == 0 && len(parsed.Items) > 0 && !list.Configured
	}
	return true
}

func (c *crawler) noteFeedItem(story *address, item feed.Item) {
	story.story = true
	c.keepInMind(story)
	if date, ok := extract.ParseDate(item.Published); ok {
		story.feedDate = date
		c.profile.noteOffset(date, c.now())
	} else if date, ok := extract.ParseDate(item.Updated); ok {
		story.modified = date
	}
}
