package sitemap

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A General is a site's own sitemap as it was written, less its news tags and
// the entries that Build added to it. The zero General is an empty sitemap.
// Build does not change it.
type General struct {
	prefix         string      // of <urlset>, and so of <url> and <loc>
	attrs          []attribute // of <urlset>
	entries        []ownEntry
	remainder      string          // comments and extensions after the last entry
	prolog, epilog string          // comments and style sheets around <urlset>
	taken          map[string]bool // prefixes bound to something other than the news namespace
}

type attribute struct{ name, value string }

// An ownEntry is a <url> of the site's, with whatever stood between it and the last.
type ownEntry struct {
	block
	key string
}

// rootTag returns the start tag of the urlset, which declares the sitemap and
// news namespaces, and the prefix that it gives the latter.
func (g *General) rootTag() (tag, newsPrefix string) {
	attrs := slices.Clone(g.attrs)
	declare := func(name, space string) {
		if i := slices.IndexFunc(attrs, func(a attribute) bool { return a.name == name }); i >= 0 {
			attrs[i].value = space
		} else {
			attrs = append(attrs, attribute{name, space})
		}
	}
	newsPrefix = g.newsPrefix()
	declare(strings.TrimSuffix("xmlns:"+g.prefix, ":"), sitemapSpace)
	declare("xmlns:"+newsPrefix, newsSpace)

	var b strings.Builder
	for _, attr := range attrs {
		fmt.Fprintf(&b, ` %s="%s"`, attr.name, escape(attr.value))
	}
	return "<" + qualify(g.prefix, "urlset") + b.String() + ">", newsPrefix
}

// newsPrefix returns the prefix that the site uses for news tags, or a free one.
func (g *General) newsPrefix() string {
	for _, attr := range g.attrs {
		if prefix, ok := strings.CutPrefix(attr.name, "xmlns:"); ok && !g.taken[prefix] {
			return prefix
		}
	}
	prefix := "news"
	for n := 2; g.taken[prefix]; n++ {
		prefix = "news" + strconv.Itoa(n)
	}
	return prefix
}

// withRemainder puts the remainder back after the site's own entries, which are
// the first of the blocks.
func (g *General) withRemainder(blocks []block) []block {
	if last := len(g.entries) - 1; last >= 0 {
		blocks[last].after += g.remainder
	} else if len(blocks) > 0 {
		blocks[0].before = g.remainder + blocks[0].before
	}
	return blocks
}
