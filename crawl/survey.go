package crawl

import (
	"cmp"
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
	// ways are the other links that stay on the site.
	ways  []link
	feeds []link
}

type storyGroup struct {
	stories []*address
	region  extract.Region
	// place and end are the numbers on the page of its first and last links.
	place, end int
}

// signature tells whether two pages show the same group.
type signature struct {
	first, last *address
	size        int
}

func (g storyGroup) signature() signature {
	return signature{g.stories[0], g.stories[len(g.stories)-1], len(g.stories)}
}

// layout is what pages have in common, which is how a sidebar shows that no markup gives away.
type layout struct {
	onArticles, onLists map[signature]bool
	// sectionShapes are the shapes of the addresses of known sections.
	sectionShapes map[string]bool
	// shown holds the stories on the pages read so far of each list, by its first page.
	shown map[string]map[*address]bool
}

func newLayout() layout {
	return layout{map[signature]bool{}, map[signature]bool{}, map[string]bool{}, map[string]map[*address]bool{}}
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
		return words >= headlineWords && l.kind == clue.Story || words >= menuHeadlineWords && l.kind == clue.Unknown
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

// survey resolves and sorts the links of the page at a.
func (c *crawler) survey(a *address, page *extract.Page) survey {
	var s survey
	base := baseOf(page, a.url)
	c.noteSessionParams(base, page.Links)
	var groups [][]link
	for place, raw := range page.Links {
		target := c.book.resolve(base, raw.Href)
		switch l := (link{address: target, Link: raw, place: place}); {
		case target == nil || target == a || target.key == c.memory.Home:
		case raw.Role == extract.Feed || target.kind == clue.Feed && target.onSite && !l.readsAsStory(false):
			s.feeds = append(s.feeds, l)
		default:
			for len(groups) <= raw.Group {
				groups = append(groups, nil)
			}
			groups[raw.Group] = append(groups[raw.Group], l)
		}
	}
	var found []storyGroup
	for _, links := range groups {
		stories := c.storiesAmong(links, &s)
		if len(stories) > 0 {
			found = append(found, storyGroup{stories, links[0].Region, links[0].place, links[len(links)-1].place})
		}
	}
	s.own, s.side = c.layout.divide(found)
	// Whatever the markup, links that stand only above the first story are a menu.
	top := len(page.Links)
	for _, group := range found {
		top = min(top, group.place)
	}
	for i := range s.ways {
		if way := &s.ways[i]; way.place < top && !way.inTeaser && len(found) > 0 && way.Region == extract.Content {
			way.Region = extract.Menu
		}
	}
	return s
}

// storiesAmong picks the stories from links that stand alike, and adds the rest to s.ways.
func (c *crawler) storiesAmong(links []link, s *survey) []*address {
	reads, votes := make([]bool, len(links)), 0
	for i, l := range links {
		neighbour := links[(i+1)%len(links)]
		repeated := neighbour.address != l.address && neighbour.Text == l.Text
		if reads[i] = !c.isList(l.address) && l.readsAsStory(repeated); reads[i] {
			votes++
		}
	}
	const gaps = 2 // links to the page itself and to the start page were dropped
	inBlock := len(links) > 1 && links[len(links)-1].place-links[0].place < len(links)+gaps && votes == 0
	var stories []*address
	seen := make(map[*address]bool, votes)
	for i, l := range links {
		// Among headlines, a short one is a headline too.
		byCompany := 2*votes > len(links) && (l.kind == clue.Unknown || l.kind == clue.Story) && l.Region != extract.Menu && !c.isList(l.address)
		switch {
		case !reads[i] && !byCompany:
			if l.onSite {
				l.inBlock, l.inTeaser = inBlock, !inBlock && len(links) >= minRiver
				s.ways = append(s.ways, l)
			}
		case !seen[l.address]:
			seen[l.address] = true
			stories = append(stories, l.address)
			c.noteStoryLink(l)
		}
	}
	return stories
}

func (c *crawler) isList(a *address) bool { return c.memory.Lists[a.key] != nil }

func (c *crawler) noteStoryLink(l link) {
	l.story = true
	if l.Teaser.Time.After(l.teaserDate.Time) {
		l.teaserDate = l.Teaser
		c.profile.noteOffset(l.Teaser, c.now())
	}
}

// divide tells a page's own groups from the rest, and drops those that only
// repeat another, as a list's pictures and "read more" links do.
func (l *layout) divide(groups []storyGroup) (own, side []storyGroup) {
	for _, group := range groups {
		if at := group.signature(); group.region == extract.Content && (!l.onArticles[at] || !l.onLists[at]) {
			own = append(own, group)
		} else {
			side = append(side, group)
		}
	}
	if len(own) == 0 {
		// Class names can mislead, so a long group that no other page has is the page's own.
		side = slices.DeleteFunc(side, func(group storyGroup) bool {
			at := group.signature()
			unique := at.size >= minRiver && !l.onArticles[at] && !l.onLists[at]
			if unique {
				own = append(own, group)
			}
			return unique
		})
	}
	return withoutRepeats(own), side
}

func withoutRepeats(groups []storyGroup) []storyGroup {
	slices.SortStableFunc(groups, func(a, b storyGroup) int { return cmp.Compare(len(b.stories), len(a.stories)) })
	shown := map[*address]bool{}
	groups = slices.DeleteFunc(groups, func(group storyGroup) bool {
		repeats := true
		for _, a := range group.stories {
			repeats = repeats && shown[a]
			shown[a] = true
		}
		return repeats
	})
	slices.SortFunc(groups, func(a, b storyGroup) int { return cmp.Compare(a.place, b.place) })
	return groups
}

// groups are all the page's groups of stories.
func (s survey) groups() []storyGroup { return slices.Concat(s.own, s.side) }

// minRiver is the fewest stories that make a group look like a list's main run.
const minRiver = 3

// isRiver reports whether the ith own group may be the one that the pager continues.
func (s survey) isRiver(i int) bool {
	size := len(s.own[i].stories)
	longer := func(group storyGroup) bool { return len(group.stories) > size }
	long := func(group storyGroup) bool { return len(group.stories) >= minRiver }
	return i == len(s.own)-1 && !slices.ContainsFunc(s.own, long) ||
		size >= minRiver && !slices.ContainsFunc(s.own[i+1:], long) ||
		size >= minRiver && !slices.ContainsFunc(s.own, longer)
}

// isBelowRiver reports whether a link follows a run of stories closely, with room for the last teaser's own links.
func (s survey) isBelowRiver(l link) bool {
	const reach = 8
	return slices.ContainsFunc(s.own, func(group storyGroup) bool {
		return len(group.stories) >= minRiver && l.place > group.end && l.place <= group.end+reach
	})
}
