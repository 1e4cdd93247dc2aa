package crawl

import (
	"slices"

	"github.com/newsmap/newsmap/crawl/internal/clue"
	"github.com/newsmap/newsmap/crawl/weburl"
	"github.com/newsmap/newsmap/extract"
)

const (
	// maxDepth is how many lists may lie between the start page and a section.
	maxDepth = 4
	// maxSections bounds a site whose menus make up addresses without end.
	maxSections = 1000
	// More look-alike links than these, outside menus and inside them, are a cloud of tags rather than sections.
	maxAlike, maxAlikeInMenu = 16, 150
)

// offerWays decides, for each link of a list's first page that is no story,
// whether it is a section, a guess, or not worth a request.
func (c *crawler) offerWays(page *listPage) {
	for _, way := range page.ways {
		if way.Region == extract.Menu || page.task.Kind == StartPage && !way.inTeaser {
			c.keepInMind(way.address)
		}
	}
	ways := c.openWays(page.survey)
	alike := map[string]int{}
	for _, way := range ways {
		alike[clue.Shape(way.url)]++
	}
	depth := page.task.Depth + 1
	for _, way := range ways {
		switch {
		case depth > maxDepth || len(c.memory.Lists)+len(c.queue) > maxSections:
			way.skip(NotFollowed, "too far from the start page")
		case way.kind == clue.Archive:
			c.guesses.addList(way, heldList, depth)
		case c.isSection(page, way, alike[clue.Shape(way.url)]):
			c.addSection(way, depth)
		case (len(page.own) == 0 || way.inBlock && page.next == nil) && !way.isTaxonomy() && way.kind == clue.Unknown:
			c.guesses.addList(way, hubLink, depth)
		default:
			c.guesses.addList(way, listLink, depth)
		}
	}
	if len(page.own) == 0 && page.task.Kind == Section && page.kind != clue.Taxonomy {
		// A section that a script fills may still have a feed of its own.
		for _, feed := range page.feeds {
			if feed.Role == extract.Feed && clue.Under(feed.url, page.url) {
				c.declare(feed.address, Feed)
			}
		}
	}
}

// addSection queues a section, unless it is a known one with another visitor's token in its address.
func (c *crawler) addSection(way link, depth int) {
	names := c.layout.sectionNames
	if len(names) == 0 {
		for _, known := range c.knownLists(Section) {
			name, _ := clue.Name(known.url)
			names[name] = true
		}
	}
	if name, hasToken := clue.Name(way.url); hasToken && names[name] {
		way.skip(NotFollowed, "a section that is known under another address")
	} else {
		names[name] = true
		c.enqueue(way.address, &Task{Kind: Section, Depth: depth, Menu: way.Region == extract.Menu})
	}
}

// openWays are the links that might lead to a list which is not yet known. Those of a menu come first.
func (c *crawler) openWays(s *survey) []link {
	ways := slices.Clone(s.ways)
	slices.SortStableFunc(ways, func(a, b link) int { return b.menuRank() - a.menuRank() })
	seen := map[*address]bool{}
	return slices.DeleteFunc(ways, func(way link) bool {
		if list := c.memory.Lists[way.key]; list != nil {
			list.Linked = c.started
			return true
		}
		record := c.memory.Pages[way.key]
		if seen[way.address] || way.queued || way.story || way.held == nil && (way.tried || !c.due(record)) {
			return true
		}
		seen[way.address] = true
		why := c.whyNoList(way)
		if why != "" {
			way.skip(NotFollowed, why)
		}
		return why != ""
	})
}

func (l link) menuRank() int {
	if l.Region == extract.Menu {
		return 1
	}
	return 0
}

func (c *crawler) whyNoList(way link) string {
	switch {
	case !c.inScope(way.address):
		return "outside the start URL's path"
	case way.kind == clue.Asset:
		return "not a web page"
	case way.kind == clue.Utility:
		return "a page of a kind that holds no news"
	case way.kind == clue.Archive && !c.coversWindow(way.urlDate):
		return "an archive or a calendar"
	case way.Region == extract.Pager:
		return "a page control"
	case c.belongsToStory(way.address):
		return "a part of a story"
	}
	return ""
}

// coversWindow reports whether a day's archive can hold fresh stories.
func (c *crawler) coversWindow(date extract.Date) bool {
	span := c.spanOf(date)
	return !date.IsZero() && !c.expired(span.To, c.now()) && span.From.Before(c.now())
}

// belongsToStory reports whether an address is a story's with something added, as its comments or its print view are.
func (c *crawler) belongsToStory(a *address) bool {
	key := a.key
	for cut := len(key) - 2; cut > len(weburl.Origin(a.url)); cut-- {
		if key[cut] == '/' || key[cut] == '?' || key[cut] == '&' {
			for _, parent := range []*address{c.book.byURL[key[:cut]], c.book.byURL[key[:cut+1]]} {
				if parent != nil && parent.story && !parent.queued && !c.isList(parent) {
					return true
				}
			}
			return false
		}
	}
	return false
}

func (l link) isTaxonomy() bool { return l.kind == clue.Taxonomy || l.Role == extract.Taxonomy }

// isSection reports whether a link on a list is to be read for certain. alike counts the page's links of its shape.
func (c *crawler) isSection(page *listPage, way link, alike int) bool {
	onStart := page.task.Kind == StartPage
	switch {
	case way.Role == extract.Translation:
		return onStart
	case way.Region == extract.Menu && way.isTaxonomy():
		return onStart && alike <= 2*maxAlike // some sites keep their sections as tags
	case way.isTaxonomy():
		return false
	case way.Region == extract.Menu:
		return alike <= maxAlikeInMenu
	case page.headsGroup(way):
		return true
	case onStart:
		return alike <= maxAlike || way.kind == clue.Unknown && len(page.own) == 0
	}
	child := way.url.Path != page.url.Path && clue.Under(way.url, page.url)
	return len(page.own) > 0 && (child && alike <= maxAlikeInMenu || c.layout.sectionShapes[clue.Shape(way.url)] && alike <= maxAlike)
}
