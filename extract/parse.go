package extract

import (
	"errors"
	"strings"
	"unicode/utf8"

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

// decode turns bytes into text. Most pages are UTF-8 already, whatever they declare.
func decode(body []byte, contentType string) string {
	if !utf8.Valid(body) {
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
