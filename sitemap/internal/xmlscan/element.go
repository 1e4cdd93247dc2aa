package xmlscan

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Name is the name of an element or an attribute.
type Name struct {
	Written       string // with its prefix
	Prefix, Local string
	Space         string // the namespace, if any
	SpaceLine     int    // where Space was declared
}

// Undeclared reports whether n has a prefix that is bound to no namespace.
func (n *Name) Undeclared() bool {
	return n.Prefix != "" && n.Space == "" && n.Prefix != "xml" && n.Prefix != "xmlns"
}

// SameSpace reports whether two names are in one namespace or, having none, have one prefix.
func (n *Name) SameSpace(other *Name) bool {
	return n.Space == other.Space && (n.Space != "" || n.Prefix == other.Prefix)
}

type openElement struct {
	name     string
	line     int
	bindings int  // how many were in scope before it
	parent   bool // it holds other elements
}

// A binding ties a prefix to a namespace.
type binding struct {
	prefix, space string
	line          int
}

// recordDepth is the place of a record among the open elements: just inside the root.
const recordDepth = 1

func (s *Scanner) startTag() error {
	name, at := s.name(len("<"))
	if len(s.open) > recordDepth && s.open[recordDepth].name == name.Written {
		s.unclosed()
		s.closeThrough(recordDepth)
		s.raw = nil // the tag is read again once the last record is closed
		return nil
	}
	if len(s.open) == maxDepth {
		return s.fatal("elements are nested more than %d deep", maxDepth)
	}
	end := len(s.raw) - len(">")
	if s.raw[end-1] == '/' {
		end--
		s.closing = 1
	}
	if err := s.attributes(at, end); err != nil {
		return err
	}
	if len(s.open) > 0 {
		s.open[len(s.open)-1].parent = true
	}
	s.open = append(s.open, openElement{name: name.Written, line: s.line, bindings: len(s.bindings)})
	s.Kind, s.Name = Start, name
	return s.resolve()
}

// MakeRoot forgets any elements that are open around the current Start.
func (s *Scanner) MakeRoot() {
	s.open = s.open[len(s.open)-1:]
}

// resolve brings the tag's declarations into scope and finds the namespaces of its names.
func (s *Scanner) resolve() error {
	for _, attr := range s.Attrs {
		prefix, ok := attr.Declares()
		if !ok {
			continue
		}
		if len(attr.Value) > maxNameBytes {
			return s.fatal("a namespace is longer than %d bytes", maxNameBytes)
		}
		s.bindings = append(s.bindings, binding{prefix, attr.Value, attr.line})
	}
	if len(s.bindings) > maxAttrs {
		return s.fatal("more than %d namespaces are declared at once", maxAttrs)
	}
	s.lookUp(&s.Name)
	for i := range s.Attrs {
		if name := &s.Attrs[i].Name; name.Prefix != "" {
			s.lookUp(name)
		}
	}
	return nil
}

func (s *Scanner) lookUp(name *Name) {
	for i := len(s.bindings) - 1; i >= 0; i-- {
		if b := &s.bindings[i]; b.prefix == name.Prefix {
			name.Space, name.SpaceLine = b.space, b.line
			return
		}
	}
}

func (s *Scanner) endTag() {
	name := bytes.TrimRight(s.raw[len("</"):len(s.raw)-len(">")], whitespace)
	innermost := len(s.open) - 1
	for depth := innermost; depth >= 0; depth-- {
		if s.open[depth].name == string(name) {
			if depth < innermost {
				s.unclosed()
			}
			s.closeThrough(depth)
			return
		}
	}
	name = name[:min(len(name), maxNameBytes)]
	if innermost < 0 || s.open[innermost].parent {
		s.fault(0, "the end tag %q closes nothing", name)
		s.Kind = Misc
		s.Repairs++
		return
	}
	// After nothing but text, it is most likely the right tag misspelt.
	s.fault(0, "<%s> of line %d has the end tag %q", s.open[innermost].name, s.open[innermost].line, name)
	s.closeThrough(innermost)
}

// unclosed reports that the innermost element lacks its end tag.
func (s *Scanner) unclosed() {
	innermost := s.open[len(s.open)-1]
	s.fault(0, "<%s> of line %d is never closed", innermost.name, innermost.line)
	s.Repairs++
}

// closeThrough ends the open elements from the innermost out to the one at depth.
func (s *Scanner) closeThrough(depth int) {
	s.closing = len(s.open) - depth
	s.closeElement()
}

func (s *Scanner) closeElement() {
	last := len(s.open) - 1
	s.bindings, s.open = s.bindings[:s.open[last].bindings], s.open[:last]
	s.closing--
	s.Kind = End
}

// maxNames bounds the names kept for reuse; a sitemap has a few dozen.
const maxNames = 1024

// name reads the name at an offset in the token and returns the offset after it.
func (s *Scanner) name(at int) (Name, int) {
	end := at
	for end < min(len(s.raw), at+maxNameBytes) && continuesName(s.raw[end]) {
		end++
	}
	if name, ok := s.names[string(s.raw[at:end])]; ok {
		return name, end
	}
	name := Name{Written: string(s.raw[at:end])}
	var prefixed bool
	if name.Prefix, name.Local, prefixed = strings.Cut(name.Written, ":"); !prefixed {
		name.Prefix, name.Local = "", name.Written
	}
	if !isSimpleName(name.Local) || prefixed && !isSimpleName(name.Prefix) {
		s.fault(at, "a tag holds something that is not a name")
	} else if len(s.names) < maxNames {
		s.names[name.Written] = name
	}
	return name, end
}

func startsName(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || c == '_' || c >= utf8.RuneSelf
}

func continuesName(c byte) bool {
	return startsName(c) || '0' <= c && c <= ':' || c == '-' || c == '.'
}

// isSimpleName reports whether name may be a prefix or a local name.
func isSimpleName(name string) bool {
	for i, r := range name {
		later := unicode.IsDigit(r) || unicode.IsMark(r) || r == '-' || r == '.' || r == '·'
		if !unicode.IsLetter(r) && r != '_' && (i == 0 || !later) {
			return false
		}
	}
	return name != ""
}
