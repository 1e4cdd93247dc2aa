package feed

import (
	"bytes"
	"encoding/xml"
	"io"
	"iter"
)

const (
	// maxTagBytes bounds a start tag, whose attributes cost many times their size in memory.
	maxTagBytes = 64 << 10
	// maxFaults is how many syntax errors are stepped over before a feed counts as ended.
	maxFaults = 1000
)

// tokens yields text's tokens, with prefixes as written and tags unpaired, so
// that nesting costs no memory. After a syntax error it carries on at the next tag.
func tokens(text []byte) iter.Seq[xml.Token] {
	return func(yield func(xml.Token) bool) {
		for range maxFaults {
			next := bytes.IndexByte(text, '<')
			if next < 0 {
				return
			}
			text = text[next:]
			s := newScanner(text)
			for token, err := s.next(); err == nil; token, err = s.next() {
				if !yield(token) {
					return
				}
			}
			text = text[max(1, s.decoder.InputOffset()):]
		}
	}
}

// A scanner feeds a decoder, and ends the input inside a start tag that is too long.
type scanner struct {
	*bytes.Reader
	text    []byte
	decoder *xml.Decoder
	budget  int // bytes that the current token may still take
}

func newScanner(text []byte) *scanner {
	s := &scanner{Reader: bytes.NewReader(text), text: text}
	s.decoder = xml.NewDecoder(s)
	s.decoder.Strict = false
	s.decoder.Entity = xml.HTMLEntity
	s.decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	return s
}

func (s *scanner) next() (xml.Token, error) {
	rest := s.text[s.decoder.InputOffset():]
	s.budget = len(rest)
	if bytes.HasPrefix(rest, []byte("<")) && !bytes.HasPrefix(rest, []byte("<!")) {
		s.budget = maxTagBytes
	}
	return s.decoder.RawToken()
}

// ReadByte is the only way in which the decoder reads.
func (s *scanner) ReadByte() (byte, error) {
	if s.budget--; s.budget < 0 {
		return 0, io.EOF
	}
	return s.Reader.ReadByte()
}
