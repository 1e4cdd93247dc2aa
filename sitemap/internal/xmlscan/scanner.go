// Package xmlscan splits a UTF-8 XML document into tokens, as a stream.
//
// It exists because encoding/xml must either stop at the first fault or say
// nothing of any, and is several times slower. A Scanner reports each fault and
// reads on as the author most likely meant. It expects a list of records under
// one root, expands no declared entity, and leaves to its caller the question
// of what may stand outside the root.
package xmlscan

import (
	"errors"
	"fmt"
	"io"
	"strings"
)

// Limits on a document, far above what any sitemap needs.
const (
	maxDepth      = 64      // elements open at once
	maxAttrs      = 64      // attributes of one tag, and namespace declarations in scope
	maxNameBytes  = 512     // a name or a namespace
	maxTokenBytes = 4 << 20 // one tag, comment or run of text
	maxFaults     = 100_000
)

// Kind tells tokens apart.
type Kind int

// The kinds of token. Every Start gets its End, even if the document has none.
const (
	Start Kind = iota
	End
	Text        // character data or a CDATA section
	Declaration // <?xml ...?>
	Misc        // a comment, a processing instruction or a document type
)

// A Token is one piece of a document. Its slices last until the next is read.
type Token struct {
	Kind     Kind
	Name     Name   // of a Start
	Attrs    []Attr // of a Start
	Text     []byte // of a Text, with references decoded
	Line     int
	From, To int // byte offsets in the document
}

// A Fault is a place where a document is not well-formed.
type Fault struct {
	Line    int
	Message string
	Near    string // the text around it, as written
}

func (f *Fault) Error() string {
	return fmt.Sprintf("line %d: %s", f.Line, f.Message)
}

// A Scanner reads tokens. The current one is embedded.
type Scanner struct {
	Token
	Repairs int // how often tags that did not nest were made to

	src    io.Reader
	srcErr error  // why src has ended
	buf    []byte // the window on src
	unread []byte // the end of buf
	raw    []byte // the current token as written
	line   int    // of unread[0]

	report  func(*Fault)
	faults  int
	faulted bool // the current token has had its one report

	open     []openElement
	closing  int // End tokens owed before reading on
	bindings []binding
	names    map[string]Name
	scratch  []byte
}

// New returns a Scanner that passes to report the faults that it can read past.
func New(src io.Reader, report func(*Fault)) *Scanner {
	return &Scanner{src: src, buf: make([]byte, 32<<10), line: 1, report: report, names: map[string]Name{}}
}

// Next moves to the next token. Its error is io.EOF at the end of a complete
// document, a *Fault that cannot be read past, or the error of the source.
func (s *Scanner) Next() error {
	s.From, s.Line, s.raw, s.faulted = s.To, s.line, nil, false
	if s.closing > 0 {
		s.closeElement()
		return nil
	}
	if s.faults >= maxFaults {
		return s.fatal("reading stopped after %d faults", maxFaults)
	}
	form, size := measure(s.unread)
	for size == unfinished {
		if s.srcErr != nil {
			if err := s.ending(form); err != nil {
				return err
			}
			size = len(s.unread)
			break
		}
		if err := s.fill(); err != nil {
			return err
		}
		form, size = measure(s.unread)
	}
	s.raw = s.unread[:size]
	err := s.parse(form)
	s.unread = s.unread[len(s.raw):]
	s.To += len(s.raw)
	s.line += countLines(s.raw)
	return err
}

// parse fills in the token from s.raw, which it may shorten.
func (s *Scanner) parse(form form) error {
	switch form {
	case startTag:
		return s.startTag()
	case endTag:
		s.endTag()
	case text:
		s.Kind, s.Text = Text, s.decode(0, len(s.raw), inText)
	case cdata:
		s.Kind, s.Text = Text, s.decode(len(cdataOpen), len(s.raw)-len(cdataClose), verbatim)
	case strayBracket:
		s.Kind, s.Text = Text, s.raw
		s.fault(0, "a < starts no complete tag: in text, write &lt;")
	case comment:
		s.comment()
	case instruction:
		return s.instruction()
	case doctype:
		return s.doctype()
	}
	return nil
}

// fill reads until the window is full, so that no token is measured often.
func (s *Scanner) fill() error {
	if len(s.unread) >= maxTokenBytes {
		return s.fatal("a single tag, comment or text is longer than %d MB", maxTokenBytes>>20)
	}
	if len(s.unread) > len(s.buf)/2 && len(s.buf) < maxTokenBytes {
		s.buf = make([]byte, 2*len(s.buf))
	}
	filled := copy(s.buf, s.unread)
	for filled < len(s.buf) && s.srcErr == nil {
		var n int
		n, s.srcErr = s.src.Read(s.buf[filled:])
		filled += n
	}
	s.unread = s.buf[:filled]
	return nil
}

// ending says why the document ends here, or nil if a last text comes first.
func (s *Scanner) ending(form form) error {
	switch {
	case !errors.Is(s.srcErr, io.EOF):
		return s.srcErr
	case form != text:
		return s.fatal("the file ends inside a tag, comment or CDATA section: it is cut short, or that is never closed")
	case len(s.open) > 0:
		last := s.open[len(s.open)-1]
		return s.fatal("the file ends while <%s> of line %d is still open: it is cut short", last.name, last.line)
	case len(s.unread) == 0:
		return io.EOF
	}
	return nil
}

// fault reports a fault at an offset in the current token, if it is the first there.
func (s *Scanner) fault(at int, format string, args ...any) {
	if !s.faulted {
		s.faulted = true
		s.Report(s.faultAt(at, format, args...))
	}
}

// Report passes on a fault, which may be the caller's own, and counts it
// towards maxFaults.
func (s *Scanner) Report(f *Fault) {
	s.faults++
	s.report(f)
}

func (s *Scanner) fatal(format string, args ...any) error {
	return s.faultAt(0, format, args...)
}

func (s *Scanner) faultAt(at int, format string, args ...any) *Fault {
	const context = 40
	near := s.unread[max(at-context, 0):min(at+context, len(s.unread))]
	return &Fault{
		Line:    s.line + countLines(s.unread[:at]),
		Message: fmt.Sprintf(format, args...),
		Near:    strings.Join(strings.Fields(strings.ToValidUTF8(string(near), "\uFFFD")), " "),
	}
}

// countLines counts line ends: LF, CRLF or CR.
func countLines(b []byte) int {
	n := 0
	for i, c := range b {
		if c <= '\r' && (c == '\n' || c == '\r' && (i+1 == len(b) || b[i+1] != '\n')) {
			n++
		}
	}
	return n
}
