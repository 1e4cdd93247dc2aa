package extract

import (
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/gabriel-vasile/mimetype"
	"golang.org/x/net/html/charset"

	"github.com/newsmap/newsmap/extract/internal/dom"
)

// The limits of a page's markup.
const (
	// MaxDepth is how deeply elements may nest.
	MaxDepth = dom.MaxDepth
	// MaxNodes is the most elements, texts and attributes that the rules will hold.
	MaxNodes = dom.MaxNodes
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

func decode(body []byte, contentType string) string {
	if !utf8.Valid(body) {
		if !strings.Contains(strings.ToLower(contentType), "charset") {
			contentType = mimetype.Detect(body).String()
		}
		encoding, _, _ := charset.DetermineEncoding(body, contentType)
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
