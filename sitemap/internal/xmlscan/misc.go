package xmlscan

import (
	"bytes"
	"regexp"
	"strings"
	"sync"
)

var declarationForm = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^<\?xml\s+version\s*=\s*.1\.\d+.(\s+encoding\s*=\s*.[A-Za-z][\w.-]*.)?(\s+standalone\s*=\s*.(yes|no).)?\s*\?>$`)
})

func (s *Scanner) comment() {
	s.Kind = Misc
	from, to := len(commentOpen), len(s.raw)-len(commentClose)
	s.decode(from, to, verbatim)
	if i := bytes.Index(s.raw[from:to+1], []byte("--")); i >= 0 {
		s.fault(from+i, "a comment holds two hyphens in a row")
	}
}

func (s *Scanner) instruction() error {
	s.Kind = Misc
	target, at := s.name(len("<?"))
	end := len(s.raw) - len("?>")
	if !strings.EqualFold(target.Written, "xml") {
		if at < end && s.skipSpace(at, end) == at {
			s.fault(at, "a processing instruction lacks a space after its name")
		}
		s.decode(at, end, verbatim)
		return nil
	}
	s.Kind = Declaration
	if err := s.attributes(at, end); err != nil {
		return err
	}
	switch {
	case len(s.open) > 0:
		s.fault(0, "an XML declaration stands inside the document")
	case !declarationForm().Match(s.raw):
		s.fault(0, `the XML declaration is not of the form <?xml version="1.0" encoding="UTF-8"?>`)
	}
	return nil
}

// doctype refuses declarations of the document's own. They are how a small file
// expands into a huge one, or reads others.
func (s *Scanner) doctype() error {
	s.Kind = Misc
	if bytes.IndexByte(s.raw, '[') >= 0 {
		return s.fatal("the file declares entities or rules of its own in a DOCTYPE, which are never expanded")
	}
	if len(s.open) > 0 {
		s.fault(0, "a DOCTYPE stands inside the document")
	}
	s.decode(0, len(s.raw), verbatim)
	return nil
}
