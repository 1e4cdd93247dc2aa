package crawl

import (
	"context"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/newsmap/newsmap/crawl/internal/clue"
	"github.com/newsmap/newsmap/extract"
)

// Shortcut is how links of one form differ from the canonical URLs that they
// lead to. Where a site links to no story directly, it halves the requests.
type Shortcut struct {
	// Drop are parameters to leave out, and Slash says to add or remove the path's last one.
	Drop  []string `json:"drop,omitempty"`
	Slash bool     `json:"slash,omitempty"`
	// Example is the story that suggested it. Proven is set once another has borne it out.
	Example string `json:"example,omitempty"`
	Proven  bool   `json:"proven,omitempty"`
}

// maxShortcuts is far more forms of link than a site has.
const maxShortcuts = 32

// linkForm is what a shortcut applies to: a link's parameters, and whether its path ends in a slash.
func linkForm(u *url.URL) string {
	form := "?"
	if strings.HasSuffix(u.Path, "/") {
		form = "/?"
	}
	if u.RawQuery == "" {
		return form
	}
	return form + strings.Join(slices.Sorted(maps.Keys(u.Query())), "&")
}

func (s Shortcut) apply(u *url.URL) *url.URL {
	short := clue.WithoutParams(u, s.Drop)
	if s.Slash {
		toggle := func(path string) string {
			if trimmed, had := strings.CutSuffix(path, "/"); had || path == "" {
				return trimmed
			}
			return path + "/"
		}
		short.Path, short.RawPath = toggle(short.Path), toggle(short.RawPath)
	}
	return short
}

// learnShortcut takes note of a link that led to an article at another address.
func (c *crawler) learnShortcut(link, article *address) {
	if link == article {
		return
	}
	kept := article.url.Query()
	shortcut := Shortcut{Slash: link.url.Path != article.url.Path, Example: article.key}
	for _, key := range slices.Sorted(maps.Keys(link.url.Query())) {
		if !kept.Has(key) {
			shortcut.Drop = append(shortcut.Drop, key)
		}
	}
	form := linkForm(link.url)
	known, ok := c.memory.Shortcuts[form]
	if shortcut.apply(link.url).String() != article.key || known.Proven || !ok && len(c.memory.Shortcuts) >= maxShortcuts {
		return
	}
	shortcut.Proven = ok && known.Example != article.key && known.apply(link.url).String() == article.key
	c.memory.Shortcuts[form] = shortcut
}

// dropShortcut goes back to a link as it was written, because its shortcut led to no article.
func (c *crawler) dropShortcut(ctx context.Context, short *address) {
	link := short.linkedAs
	short.linkedAs, short.story = nil, false
	delete(c.memory.Shortcuts, linkForm(link.url))
	c.visitStory(ctx, link)
}

// shortened is where a link to a story is expected to lead.
func (c *crawler) shortened(link *address) *address {
	if len(c.memory.Shortcuts) == 0 || !link.onSite || link.tried || c.memory.Pages[link.key] != nil {
		return link
	}
	shortcut := c.memory.Shortcuts[linkForm(link.url)]
	if !shortcut.Proven || link.url.Path == "/" && shortcut.Slash {
		return link
	}
	short := c.book.at(shortcut.apply(link.url))
	if short != link && c.memory.Pages[short.key] == nil {
		short.linkedAs = link
	}
	short.story, short.foundOn = true, link.foundOn
	if !link.feedDate.IsZero() {
		short.feedDate = link.feedDate
	}
	if !link.teaserDate.IsZero() {
		short.teaserDate = link.teaserDate
	}
	return short
}

// noteSessionParams has the address book drop any parameter by which a page tags nearly all its links with a visitor's id.
func (c *crawler) noteSessionParams(base *url.URL, links []extract.Link) {
	tagged := 0
	for _, l := range links {
		if strings.Contains(l.Href, "?") {
			tagged++
		}
	}
	if 2*tagged < len(links) {
		return
	}
	const sample = 300
	var onSite []*url.URL
	for _, l := range links[:min(len(links), sample)] {
		if a := c.book.resolve(base, l.Href); a != nil && a.onSite {
			onSite = append(onSite, a.url)
		}
	}
	if params := clue.SessionParams(onSite); len(params) > 0 {
		c.book.dropParams(params)
	}
}
