package xmlscan

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"
)

// An Attr is an attribute of a tag.
type Attr struct {
	Name  Name
	Value string
	line  int
}

// Declares returns the prefix that a declares a namespace for, which is empty
// for the default namespace.
func (a Attr) Declares() (prefix string, ok bool) {
	if a.Name.Prefix == "xmlns" {
		return a.Name.Local, true
	}
	return "", a.Name.Written == "xmlns"
}

const (
	whitespace        = " \t\r\n"
	typographicQuotes = "“”„‘’‚«»″′"
)

// attributes reads s.Attrs from between two offsets in the token.
func (s *Scanner) attributes(at, end int) error {
	s.Attrs = s.Attrs[:0]
	for line, counted := s.line, 0; ; {
		start := s.skipSpace(at, end)
		if start >= end {
			return nil
		}
		if len(s.Attrs) == maxAttrs {
			return s.fatal("a tag has more than %d attributes", maxAttrs)
		}
		if start == at {
			s.fault(start, "a tag lacks a space, or holds a stray character")
		}
		line, counted = line+countLines(s.raw[counted:start]), start
		attr := Attr{line: line}
		attr.Name, at = s.name(start)
		if at = s.skipSpace(at, end); at >= end || s.raw[at] != '=' {
			s.fault(start, "an attribute has no value")
			return nil
		}
		attr.Value, at = s.value(s.skipSpace(at+1, end), end)
		if slices.ContainsFunc(s.Attrs, func(other Attr) bool { return other.Name.Written == attr.Name.Written }) {
			s.fault(start, "the attribute %s stands twice in one tag", attr.Name.Written)
		}
		s.Attrs = append(s.Attrs, attr)
	}
}

// value reads an attribute's value and returns the offset after it.
func (s *Scanner) value(at, end int) (string, int) {
	quote, width := utf8.DecodeRune(s.raw[at:end])
	closers := string(quote)
	switch {
	case strings.ContainsRune(typographicQuotes, quote):
		s.fault(at, "a value stands in typographic quotes (%c), as if pasted from a web page or a word processor: XML needs straight ones", quote)
		closers = typographicQuotes + `"'`
	case quote != '"' && quote != '\'':
		s.fault(at, "a value is not in quotes")
		closers, width = whitespace, 0
	}
	at += width
	size := bytes.IndexAny(s.raw[at:end], closers)
	if size < 0 {
		s.fault(at, "a value lacks its closing straight quote")
		return strings.TrimRight(string(s.raw[at:end]), typographicQuotes), end
	}
	_, width = utf8.DecodeRune(s.raw[at+size : end])
	return string(s.decode(at, at+size, inValue)), at + size + width
}

func (s *Scanner) skipSpace(at, end int) int {
	for at < end && strings.IndexByte(whitespace, s.raw[at]) >= 0 {
		at++
	}
	return at
}
