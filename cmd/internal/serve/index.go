package serve

import (
	"bytes"
	"html"
	"net/url"
	"sync"
)

// maxIndexCopies bounds the copies of one index, whose number is up to the clients.
const maxIndexCopies = 8

// An index is a main file that names parts. The stored one names them where
// publish puts them, so what is served is a copy that names them here.
type index struct {
	stored *document
	parts  []string

	mu     sync.Mutex
	copies map[string]*document // by address
}

// at returns the index with its parts named beside address.
func (x *index) at(address *url.URL) *document {
	x.mu.Lock()
	defer x.mu.Unlock()
	key := address.String()
	if doc := x.copies[key]; doc != nil {
		return doc
	}
	if x.copies == nil || len(x.copies) == maxIndexCopies {
		x.copies = map[string]*document{}
	}
	text := x.rewrite(address)
	x.copies[key] = newDocument(text, compress(text), x.stored.modified)
	return x.copies[key]
}

// rewrite relies on the stored index being ours: it has one plain <loc> for each part, in order.
func (x *index) rewrite(address *url.URL) []byte {
	var text bytes.Buffer
	rest := x.stored.plain
	for _, name := range x.parts {
		var before []byte
		before, rest, _ = bytes.Cut(rest, []byte("<loc>"))
		_, rest, _ = bytes.Cut(rest, []byte("</loc>"))
		text.Write(before)
		text.WriteString("<loc>" + html.EscapeString(address.ResolveReference(&url.URL{Path: name}).String()) + "</loc>")
	}
	text.Write(rest)
	return text.Bytes()
}
