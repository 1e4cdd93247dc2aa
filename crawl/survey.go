package crawl

import (
	"context"
	"net/url"
	"slices"

	"github.com/newsmap/newsmap/crawl/internal/clue"
	"github.com/newsmap/newsmap/extract"
)

// link is a link whose address has been resolved.
type link struct {
	*address
	extract.Link
	// place is its number on the page.
	place int
	// inBlock marks one of several links in a row, as in a menu. inTeaser marks one that each teaser has.
	inBlock, inTeaser bool
}

// survey sorts a page's links by what they are for.
type survey struct {
	// own are the page's own groups of stories, in page order. side are sidebars and the like.
	own, side []storyGroup
	// unsure is the longest group whose links could be stories, though nothing about them says so.
	unsure []*address
	// ways are the other links that stay on the site.
	ways  []link
	feeds []link
}

// Link texts of this many words read as headlines: in the page's body, and where navigation stands.
const (
	headlineWords     = 4
	menuHeadlineWords = 6
)

// readsAsStory judges a link by its text and address. repeated says that its
// neighbour has the same text, as pictures and "read more" links do.
func (l link) readsAsStory(repeated bool) bool {
	if l.kind == clue.Asset || l.Role == extract.Feed || l.Role == extract.Translation || l.Region == extract.Pager {
		return false
	}
	words := clue.Wordiness(l.Text)
	switch {
	case l.Region == extract.Menu || l.Region == extract.Footer:
		return words >= menuHeadlineWords && l.mayBeStory()
	case l.kind == clue.Story && words >= headlineWords:
		return l.Role == extract.Plain || words > headlineWords
	case l.kind == clue.Story:
		// Sections and their pages have ids too, so the address needs a little help.
		return l.Role == extract.Plain && (l.Heading || words > 2 || repeated)
	case l.kind == clue.Unknown && l.Role == extract.Plain:
		return words >= headlineWords || !l.Teaser.IsZero() || l.Heading && words >= headlineWords-1
	}
	return words >= headlineWords && (l.Heading || !l.Teaser.IsZero())
}

func (a *address) mayBeStory() bool { return a.kind == clue.Unknown || a.kind == clue.Story }

// survey resolves and sorts the links of the page at a.
func (c *crawler) survey(a *address, page *extract.Page) *survey {
	s := &survey{}
	base := baseOf(page, a.url)
	c.noteSessionParams(base, page.Links)
	var found []storyGroup
	top := len(page.Links)
	for _, links := range c.groupLinks(a, base, page.Links, s) {
		if stories := c.storiesAmong(links, s); len(stories) > 0 {
			found = append(found, storyGroup{stories, links[0].Region, links[0].place, links[len(links)-1].place})
			top = min(top, links[0].place)
		}
	}
	s.own, s.side = c.layout.divide(found)
	// Whatever the markup, links that stand only above the first story are a menu.
	for i := range s.ways {
		if way := &s.ways[i]; way.place < top && !way.inTeaser && len(found) > 0 && way.Region == extract.Content {
			way.Region = extract.Menu
		}
	}
	return s
}

// groupLinks resolves a page's links and gathers those that stand alike. Feeds go to s.
func (c *crawler) groupLinks(from *address, base *url.URL, links []extract.Link, s *survey) [][]link {
	var groups [][]link
	for place, raw := range links {
		target := c.book.resolve(base, raw.Href)
		switch l := (link{address: target, Link: raw, place: place}); {
		case target == nil || target == from || *target.url == *c.book.home:
		case raw.Role == extract.Feed || target.kind == clue.Feed && target.onSite && !l.readsAsStory(false):
			s.feeds = append(s.feeds, l)
		default:
			for len(groups) <= raw.Group {
				groups = append(groups, nil)
			}
			groups[raw.Group] = append(groups[raw.Group], l)
		}
	}
	return slices.DeleteFunc(groups, func(group []link) bool { return len(group) == 0 })
}

// storiesAmong picks the stories from links that stand alike, and adds the rest to s.
func (c *crawler) storiesAmong(links []link, s *survey) []*address {
	reads, votes, proven := make([]bool, len(links)), 0, false
	for i, l := range links {
		neighbour := links[(i+1)%len(links)]
		if reads[i] = !c.isList(l.address) && l.readsAsStory(neighbour.address != l.address && neighbour.Text == l.Text); reads[i] {
			votes++
		} else if record := c.memory.Pages[l.key]; record != nil && record.datedArticle() {
			proven = true
		}
	}
	// Among stories, a link with a short text is one too.
	inContent := links[0].Region == extract.Content
	byCompany := 2*votes > len(links) && links[0].Region != extract.Menu || proven && inContent && 2*votes <= len(links)
	const gaps = 2 // links to the page itself and to the start page were dropped
	inBlock := len(links) > 1 && links[len(links)-1].place-links[0].place < len(links)+gaps && votes == 0
	var stories, unsure []*address
	seen := make(map[*address]bool, votes)
	for i, l := range links {
		could := l.mayBeStory() && l.Role == extract.Plain && !c.isList(l.address)
		switch {
		case seen[l.address]:
		case reads[i] || could && byCompany:
			seen[l.address] = true
			stories = append(stories, l.address)
			c.noteStoryLink(l)
		case l.onSite:
			l.inBlock, l.inTeaser = inBlock, !inBlock && len(links) >= minRiver
			s.ways = append(s.ways, l)
			if could && inContent && !l.queued && c.memory.Pages[l.key] == nil {
				unsure = append(unsure, l.address)
			}
		}
	}
	if len(unsure) > len(s.unsure) {
		s.unsure = unsure
	}
	return stories
}

// promoteStories finds out by one request whether a list's unsure links are stories, if it has no longer run of sure ones.
func (c *crawler) promoteStories(ctx context.Context, a *address, got answer) *survey {
	s := got.survey
	if got.page == nil || len(s.unsure) < max(minRiver, s.longestGroup()) {
		return s
	}
	probe := s.unsure[0]
	shape := clue.Shape(probe.url)
	if probe.tried || !c.inScope(probe) || s.hasRiver() && (c.layout.sectionShapes[shape] || c.layout.noStoryShapes[shape]) {
		return s
	}
	landed, probed := c.follow(ctx, probe, false)
	if probed.facts.datedArticle() {
		return c.survey(a, got.page)
	}
	if c.layout.noStoryShapes[shape] = true; landed == probe && probed.page != nil && probed.facts.Fault == "" && !probed.facts.Article {
		probe.held = &answer{survey: c.survey(probe, probed.page), validators: probed.validators}
	}
	return s
}

func (c *crawler) isList(a *address) bool { return c.memory.Lists[a.key] != nil }

func (c *crawler) noteStoryLink(l link) {
	l.story = true
	if l.Teaser.Time.After(l.teaserDate.Time) {
		l.teaserDate = l.Teaser
		c.profile.noteOffset(l.Teaser, c.now())
	}
}
