package extract

import (
	"math"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

const (
	minHeadlineBytes = 20
	maxDatelineBytes = 80
)

// groupLinks returns the indexes of the links that share a place in a repeated structure.
func groupLinks(sites []linkSite) [][]int {
	var alike [][]int
	byPath := map[uint64]int{}
	for i, site := range sites {
		at, ok := byPath[site.path]
		if !ok {
			at, byPath[site.path] = len(alike), len(alike)
			alike = append(alike, nil)
		}
		alike[at] = append(alike[at], i)
	}
	groups := make([][]int, 0, len(alike))
	for _, links := range alike {
		groups = appendBlocks(groups, links, sites)
	}
	return groups
}

// appendBlocks splits look-alike links where a block's own title comes between
// them: there, more headings stand between two links than anywhere else.
func appendBlocks(groups [][]int, links []int, sites []linkSite) [][]int {
	gap := func(i int) int { return sites[links[i]].headings - sites[links[i-1]].headings }
	usual := math.MaxInt
	for i := 1; i < len(links); i++ {
		usual = min(usual, gap(i))
	}
	start := 0
	for i := 1; i < len(links); i++ {
		if gap(i) > usual {
			groups, start = append(groups, links[start:i]), i
		}
	}
	return append(groups, links[start:])
}

// teaserDater finds the date that stands with each headline of a list.
type teaserDater struct {
	dateOf  func(text string) (Date, bool)
	byCard  map[*html.Node]Date
	visited int
}

func (d *teaserDater) date(group []int, links []Link, sites []linkSite) {
	for at, i := range group {
		link := &links[i]
		if len(group) < 2 || link.Region == Menu || link.Region == Footer || !link.Heading && len(link.Text) < minHeadlineBytes {
			continue
		}
		card := teaserCard(group, at, sites)
		date, ok := d.byCard[card]
		if !ok {
			if d.byCard == nil {
				d.byCard = map[*html.Node]Date{}
			}
			date = d.latestIn(card)
			d.byCard[card] = date
		}
		link.Teaser = date
	}
}

// teaserCard is the largest element that holds a link but neither of its neighbours in the group.
func teaserCard(group []int, at int, sites []linkSite) *html.Node {
	site := sites[group[at]]
	before, after := site.node, site.node
	if at > 0 {
		before = sites[group[at-1]].node
	}
	if at+1 < len(group) {
		after = sites[group[at+1]].node
	}
	card := site.node
	for range site.depth - 1 {
		if before != card && before.Parent == card.Parent || after != card && after.Parent == card.Parent {
			break
		}
		if card.Parent == nil || before.Parent == nil || after.Parent == nil {
			break
		}
		card, before, after = card.Parent, before.Parent, after.Parent
	}
	return card
}

// latestIn returns the latest date in a teaser, so that a story is never taken for older than it is.
// What it finds in a large element is remembered, since cards may nest.
func (d *teaserDater) latestIn(parent *html.Node) Date {
	const large = 200 // nodes
	latest, known := d.byCard[parent]
	if known {
		return latest
	}
	visited := d.visited
	for n := parent.FirstChild; n != nil; n = n.NextSibling {
		d.visited++
		var date Date
		switch {
		case n.Type == html.TextNode:
			date = d.inText(n.Data)
		case n.DataAtom == atom.Time:
			if date = d.inText(linkAttr(n, "datetime")); date.Time.IsZero() {
				date = d.latestIn(n)
			}
		case !isHeadingTag(n.DataAtom):
			date = d.latestIn(n)
		}
		if date.Time.After(latest.Time) {
			latest = date
		}
	}
	if d.visited-visited > large {
		d.byCard[parent] = latest
	}
	return latest
}

func (d *teaserDater) inText(text string) Date {
	text = strings.TrimSpace(text)
	if len(text) < len("1.1.2026") || len(text) > maxDatelineBytes {
		return Date{}
	}
	if date, ok := d.dateOf(text); ok {
		return date
	}
	return Date{}
}
