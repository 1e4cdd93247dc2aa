package extract

import (
	"strings"

	"github.com/newsmap/newsmap/extract/internal/dom"
)

// metaTag is a <meta> under its lower-case name, property or http-equiv.
type metaTag struct {
	name, content string
}

type metaTags []metaTag

func readMetaTags(doc *dom.Document) metaTags {
	all := doc.All("meta")
	tags := make(metaTags, 0, all.Length())
	for _, n := range all.Nodes {
		content, last := strings.TrimSpace(dom.Attr(n, "content")), ""
		for _, a := range n.Attr {
			// An itemprop in the body belongs to whatever item stands around it.
			isName := a.Key == "name" || a.Key == "property" || a.Key == "http-equiv" || a.Key == "itemprop" && n.Parent == doc.Head
			if isName && content != "" && a.Val != last {
				last = a.Val
				tags = append(tags, metaTag{strings.ToLower(strings.TrimSpace(a.Val)), content})
			}
		}
	}
	return tags
}

// first is the content of the first tag with a name, or "".
func (tags metaTags) first(name string) string {
	for _, tag := range tags {
		if tag.name == name {
			return tag.content
		}
	}
	return ""
}
