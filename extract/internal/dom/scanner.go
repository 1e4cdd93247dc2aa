package dom

import (
	"strings"

	"golang.org/x/net/html"
)

type markupKind uint8

const (
	ignored markupKind = iota // a comment, a doctype or the end of the page
	startTag
	endTag
)

// scanner cuts a page into text, tags and attributes without copying.
type scanner struct {
	rest  string
	keep  func(attribute string) bool
	attrs []html.Attribute // reused from tag to tag
}

// Classes of byte.
const (
	space = 1 << iota
	endsName
	endsKey
	endsValue
	upper
)

var byteClass = func() (class [256]uint8) {
	for _, c := range " \t\n\r\f" {
		class[c] = space | endsName | endsKey | endsValue
	}
	for c := 'A'; c <= 'Z'; c++ {
		class[c] = upper
	}
	class['>'], class['/'], class['='] = endsName|endsKey|endsValue, endsName|endsKey, endsKey
	return class
}()

// seek returns the index of the first byte from i on that has the class, and the classes that it passed.
func seek(s string, i int, class uint8) (end int, passed uint8) {
	for ; i < len(s) && byteClass[s[i]]&class == 0; i++ {
		passed |= byteClass[s[i]]
	}
	return i, passed
}

func skipSpace(s string, i int) int {
	for i < len(s) && byteClass[s[i]]&space != 0 {
		i++
	}
	return i
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// text consumes everything before the next piece of markup.
func (s *scanner) text() string {
	rest := s.rest
	for at := 0; ; at++ {
		next := strings.IndexByte(rest[at:], '<')
		if at += next; next < 0 || at+1 == len(rest) {
			s.rest = ""
			return rest
		}
		if c := rest[at+1]; isLetter(c) || c == '/' || c == '!' || c == '?' {
			s.rest = rest[at:]
			return rest[:at]
		}
	}
}

// markup consumes a comment, an end tag, or a start tag up to its attributes.
func (s *scanner) markup() (kind markupKind, name string) {
	rest := s.rest
	switch {
	case rest == "":
	case isLetter(rest[1]):
		end, _ := seek(rest, 1, endsName)
		s.rest = rest[end:]
		return startTag, rest[1:end]
	case rest[1] == '/':
		end, _ := seek(rest, 2, endsName)
		s.skipPast(end, ">")
		return endTag, rest[2:end]
	case strings.HasPrefix(rest, "<!--"):
		s.skipPast(len("<!"), "-->")
	default:
		s.skipPast(1, ">")
	}
	return ignored, ""
}

func (s *scanner) skipPast(from int, end string) {
	if strings.HasPrefix(s.rest[from:], end) {
		s.rest = s.rest[from+len(end):]
		return
	}
	_, s.rest, _ = strings.Cut(s.rest[from:], end)
}

// attributes consumes the rest of a start tag. The result lasts until the next call.
func (s *scanner) attributes(keepAll bool) (attrs []html.Attribute, selfClosed bool) {
	rest, attrs := s.rest, s.attrs[:0]
	i := skipSpace(rest, 0)
	for ; i < len(rest) && rest[i] != '>'; i = skipSpace(rest, i) {
		if selfClosed = rest[i] == '/'; selfClosed {
			i++
			continue
		}
		end, passed := seek(rest, i+1, endsKey)
		key, value := rest[i:end], ""
		if (passed|byteClass[rest[i]])&upper != 0 {
			key = strings.ToLower(key)
		}
		if i = skipSpace(rest, end); i < len(rest) && rest[i] == '=' {
			value, i = attributeValue(rest, skipSpace(rest, i+1))
		}
		if (keepAll || s.keep(key)) && len(attrs) <= MaxNodes {
			attrs = append(attrs, html.Attribute{Key: key, Val: value})
		}
	}
	s.rest, s.attrs = rest[min(i+1, len(rest)):], attrs
	return attrs, selfClosed
}

func attributeValue(s string, start int) (value string, end int) {
	if start == len(s) || s[start] != '"' && s[start] != '\'' {
		end, _ = seek(s, start, endsValue)
		return s[start:end], end
	}
	length := strings.IndexByte(s[start+1:], s[start])
	if length < 0 {
		return "", len(s)
	}
	return s[start+1 : start+1+length], start + length + 2
}

// until consumes an element's content and its end tag, or nothing if it has no end tag.
func (s *scanner) until(name string) (content string, ended bool) {
	rest := s.rest
	for at := 0; ; {
		next := strings.Index(rest[at:], "</")
		at += next + len("</")
		end := at + len(name)
		if next < 0 || end >= len(rest) {
			return "", false
		}
		if byteClass[rest[end]]&endsName != 0 && strings.EqualFold(rest[at:end], name) {
			s.skipPast(end, ">")
			return rest[:at-len("</")], true
		}
	}
}

// unescapeAttribute decodes only the references that end in a semicolon, so
// that "&copy=2" in an address stays as it is.
func unescapeAttribute(value string) string {
	if strings.IndexByte(value, '&') < 0 || strings.IndexByte(value, ';') < 0 {
		return value
	}
	var out strings.Builder
	out.Grow(len(value))
	for {
		start := strings.IndexByte(value, '&')
		if start < 0 {
			out.WriteString(value)
			return out.String()
		}
		end := start + 1
		for end < len(value) && (isLetter(value[end]) || value[end] == '#' || '0' <= value[end] && value[end] <= '9') {
			end++
		}
		if strings.HasPrefix(value[end:], ";") {
			end++
			out.WriteString(value[:start])
			out.WriteString(html.UnescapeString(value[start:end]))
		} else {
			out.WriteString(value[:end])
		}
		value = value[end:]
	}
}
