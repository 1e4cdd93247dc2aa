package xmlscan

import (
	"bytes"
	"html"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A place says which markup has a meaning in a run of characters.
type place int

const (
	verbatim place = iota
	inValue
	inText
)

// IsChar reports whether XML can hold r.
func IsChar(r rune) bool {
	return r == '\t' || r == '\n' || r == '\r' || r >= ' ' && r != 0xFFFE && r != 0xFFFF && utf8.ValidRune(r)
}

// decode returns the characters between two offsets in the token, without those
// that XML forbids and with LF for every line end.
func (s *Scanner) decode(at, end int, where place) []byte {
	out := s.scratch[:0]
	for {
		plain := s.raw[at : at+plainPrefix(s.raw[at:end])]
		if at += len(plain); at == end && len(out) == 0 {
			return plain
		}
		if out = append(out, plain...); at == end {
			s.scratch = out
			return out
		}
		meant, size := s.special(at, end, where)
		out, at = append(out, meant...), at+size
	}
}

// plainPrefix returns how many bytes at the start of b stand for themselves.
func plainPrefix(b []byte) int {
	for i := 0; i < len(b); {
		switch c := b[i]; {
		case c >= utf8.RuneSelf:
			r, size := utf8.DecodeRune(b[i:])
			if size == 1 || !IsChar(r) {
				return i
			}
			i += size
		case c == '&' || c == ']' || c < ' ' && c != '\n' && c != '\t':
			return i
		default:
			i++
		}
	}
	return len(b)
}

// special decodes what plainPrefix stopped at.
func (s *Scanner) special(at, end int, where place) (meant string, size int) {
	rest := s.raw[at:end]
	switch r, size := utf8.DecodeRune(rest); {
	case r == '&' && where != verbatim:
		return s.reference(at, end)
	case r == '&':
		return "&", 1
	case r == ']':
		if where == inText && bytes.HasPrefix(rest, []byte(cdataClose)) {
			s.fault(at, "]]> stands outside a CDATA section")
		}
		return "]", 1
	case bytes.HasPrefix(rest, []byte("\r\n")):
		return "\n", 2
	case r == '\r':
		return "\n", 1
	case r == utf8.RuneError:
		s.fault(at, "the byte 0x%02X is not UTF-8: the file is saved in another encoding than it declares", rest[0])
		return "\uFFFD", 1
	default:
		s.fault(at, "XML forbids the character %U", r)
		return "", size
	}
}

// maxReference is longer than any entity of HTML.
const maxReference = 40

// reference decodes what starts with the & at an offset in the token.
func (s *Scanner) reference(at, end int) (meant string, size int) {
	rest := s.raw[at:min(at+maxReference, end)]
	size = 1
	for size < len(rest) && (continuesName(rest[size]) || rest[size] == '#') {
		size++
	}
	if size == 1 || size == len(rest) || rest[size] != ';' {
		s.fault(at, "a bare & must be written &amp;")
		return "&", 1
	}
	name := rest[1:size]
	size++
	switch string(name) {
	case "amp":
		return "&", size
	case "lt":
		return "<", size
	case "gt":
		return ">", size
	case "quot":
		return `"`, size
	case "apos":
		return "'", size
	}
	if name[0] != '#' {
		s.fault(at, "XML knows no entity %s: write the character itself, or &amp; for the &", rest[:size])
		return html.UnescapeString(string(rest[:size])), size
	}
	if r := codePoint(string(name[1:])); IsChar(r) {
		return string(r), size
	}
	s.fault(at, "%s names no character that XML allows", rest[:size])
	return "", size
}

// codePoint reads the number in a character reference, or returns 0.
func codePoint(number string) rune {
	base := 10
	if hex, ok := strings.CutPrefix(number, "x"); ok {
		number, base = hex, 16
	}
	n, err := strconv.ParseUint(number, base, 31)
	if err != nil {
		return 0
	}
	return rune(n)
}
