package extract

import (
	"errors"
	"mime"
	"strings"
	"unicode/utf8"

	"github.com/gabriel-vasile/mimetype"
	"golang.org/x/net/html/charset"

	"github.com/newsmap/newsmap/extract/internal/dom"
)

func parse(body []byte, opts Options) (*dom.Document, error) {
	keep := isReadAttribute
	if !opts.Selectors.isZero() {
		keep = func(string) bool { return true }
	}
	doc, err := dom.Parse(decode(body, opts.Header.Get("Content-Type")), keep)
	switch {
	case errors.Is(err, dom.ErrTooDeep):
		return nil, &LimitError{What: "levels of nesting", Limit: MaxDepth}
	case err != nil:
		return nil, &LimitError{What: "elements, texts and attributes", Limit: MaxNodes}
	}
	return doc, nil
}

// sniffedBytes is how much of a page is searched for its charset.
const sniffedBytes = 1024

// decode turns bytes into text.
func decode(body []byte, contentType string) string {
	if _, params, _ := mime.ParseMediaType(contentType); params["charset"] == "" {
		// Without the tag, a page that opens with <?xml or <meta> is not taken for HTML, and its charset is missed.
		contentType = mimetype.Detect(append([]byte("<html>"), body[:min(len(body), sniffedBytes)]...)).String()
	}
	if encoding, name, _ := charset.DetermineEncoding(body, contentType); name != "utf-8" || !utf8.Valid(body) {
		body, _ = encoding.NewDecoder().Bytes(body) // it replaces bad bytes and never fails
	}
	return strings.TrimPrefix(string(body), "\ufeff")
}

// isReadAttribute reports whether any rule looks at an attribute.
func isReadAttribute(name string) bool {
	switch name {
	case "class", "id", "role", "hidden", "lang", "xml:lang", "title", "alt", "aria-label",
		"href", "rel", "type", "hreflang", "action",
		"name", "property", "http-equiv", "content", "itemprop", "itemtype", "datetime", "pubdate",
		"data-href", "data-url", "data-next", "data-next-page", "data-next-url", "hx-get":
		return true
	}
	return isDateAttribute(name)
}
