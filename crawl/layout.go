package crawl

import (
	"cmp"
	"slices"

	"github.com/newsmap/newsmap/extract"
)

// minRiver is the fewest stories that make a group look like a list's main run.
const minRiver = 3

// storyGroup is a run of links to stories that stand alike on a page.
type storyGroup struct {
	stories []*address
	region  extract.Region
	// place and end are the numbers on the page of its first and last links.
	place, end int
}

func (g storyGroup) isLong() bool { return len(g.stories) >= minRiver }

// signature tells whether two pages show the same group.
type signature struct {
	first, last *address
	size        int
}

func (g storyGroup) signature() signature {
	return signature{g.stories[0], g.stories[len(g.stories)-1], len(g.stories)}
}

// layout is what a run has learnt of how the site's pages are made.
type layout struct {
	// Groups that many pages share are sidebars, even where no markup gives them away.
	onArticles, onLists map[signature]bool
	// The shapes of the addresses of known sections, and of links that proved to be no stories.
	sectionShapes, noStoryShapes map[string]bool
	// sectionNames are the addresses of the sections offered so far, without any visitor's token.
	sectionNames map[string]bool
	// shown holds the stories on the pages read so far of each list, by its first page.
	shown map[string]map[*address]bool

	// fallsShort is set by a section that ends fresh with no link to a next page, and spareFeeds are read then.
	fallsShort    bool
	spareFeeds    []link
	failedGuesses int // forms of address that led to no second page
}

func newLayout() layout {
	return layout{
		onArticles: map[signature]bool{}, onLists: map[signature]bool{},
		sectionShapes: map[string]bool{}, noStoryShapes: map[string]bool{}, sectionNames: map[string]bool{},
		shown: map[string]map[*address]bool{},
	}
}

func (l *layout) isUnique(group storyGroup) bool {
	return group.isLong() && !l.onArticles[group.signature()] && !l.onLists[group.signature()]
}

// divide tells a page's own groups from the rest.
func (l *layout) divide(groups []storyGroup) (own, side []storyGroup) {
	isOwn := func(g storyGroup) bool {
		return g.region == extract.Content && (!l.onArticles[g.signature()] || !l.onLists[g.signature()]) && !isInsideRiver(g, groups)
	}
	if !slices.ContainsFunc(groups, isOwn) {
		isOwn = l.isUnique // class names can mislead
	}
	for _, group := range groups {
		if isOwn(group) {
			own = append(own, group)
		} else {
			side = append(side, group)
		}
	}
	return withoutRepeats(own), side
}

// isInsideRiver reports a link or two to related stories that stand within a long list's teaser.
func isInsideRiver(small storyGroup, groups []storyGroup) bool {
	const mostGroups, longRiver = 500, 5
	return len(small.stories) == 2 && len(groups) <= mostGroups && slices.ContainsFunc(groups, func(river storyGroup) bool {
		return len(river.stories) >= longRiver && river.place < small.place && small.end < river.end
	})
}

// withoutRepeats drops groups that only repeat another, as a list's pictures and "read more" links do.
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
func (s *survey) groups() []storyGroup { return slices.Concat(s.own, s.side) }

func (s *survey) longestGroup() (size int) {
	for _, group := range s.own {
		size = max(size, len(group.stories))
	}
	return size
}

func (s *survey) hasRiver() bool { return s.longestGroup() >= minRiver }

// rivers marks the own groups that a pager may continue: the longest, the last long one, and the one above the pager.
func (s *survey) rivers(pager *link) []bool {
	marks := make([]bool, len(s.own))
	longest, last, above := s.longestGroup(), len(s.own)-1, -1
	for i, group := range s.own {
		if group.isLong() {
			marks[i], last = len(group.stories) == longest, i
		}
		if pager != nil && group.end < pager.place && (above < 0 || group.isLong() || !s.own[above].isLong()) {
			above = i
		}
	}
	for _, i := range []int{last, above} {
		if i >= 0 {
			marks[i] = true
		}
	}
	return marks
}

// reach is how many links may follow a teaser's headline within the teaser.
const reach = 8

func (g storyGroup) isRightAbove(l link) bool {
	return g.isLong() && l.place > g.end && l.place <= g.end+reach
}

func (s *survey) isBelowRiver(l link) bool {
	return slices.ContainsFunc(s.own, func(group storyGroup) bool { return group.isRightAbove(l) })
}

// adoptGroupAbove takes a group above the pager for the page's own, whatever its class names say.
func (s *survey) adoptGroupAbove(pager link, l *layout) {
	at := slices.IndexFunc(s.side, func(group storyGroup) bool { return group.end < pager.place && l.isUnique(group) })
	if at >= 0 && !slices.ContainsFunc(s.own, func(own storyGroup) bool {
		return own.isRightAbove(pager) && len(own.stories) > len(s.side[at].stories)
	}) {
		s.own = withoutRepeats(append(slices.Clone(s.own), s.side[at]))
		s.side = slices.Delete(slices.Clone(s.side), at, at+1)
	}
}

// headsGroup reports whether a link is the title of a group of stories, as a subsection's is on its parent's front.
func (s *survey) headsGroup(l link) bool {
	return l.Heading && slices.ContainsFunc(s.own, func(group storyGroup) bool {
		return len(group.stories) > 1 && group.place > l.place && group.place <= l.place+2
	})
}
