package sitemap

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/newsmap/newsmap/sitemap/internal/xmlscan"
)

// A reader walks a sitemap or an index one record at a time. Items, Check and
// ReadGeneral all stand on it, and differ in what they make of a fault.
type reader struct {
	scan *xmlscan.Scanner

	root            xmlscan.Token
	declarationEnd  int  // offset after the XML declaration
	lateDeclaration bool // white space stands before the declaration
	contentEnd, end int  // offsets of the root's end tag, once it is read
	overrun         bool // something follows that tag, and was not read

	record  record
	records int
}

var errTooManyRecords = fmt.Errorf("the file has more than %d entries", maxRecords)

// newReader reads text as far as the root's start tag. start is its beginning.
func newReader(text io.Reader, start []byte, report func(*xmlscan.Fault)) (*reader, error) {
	// Until the root shows this to be a sitemap, its faults are beside the point.
	var early []*xmlscan.Fault
	pass := func(f *xmlscan.Fault) { early = append(early, f) }
	r := &reader{scan: xmlscan.New(text, func(f *xmlscan.Fault) { pass(f) })}
	if err := r.findRoot(bytes.Clone(start)); err != nil {
		return nil, err
	}
	pass = report
	for _, f := range early {
		report(f)
	}
	return r, nil
}

func (r *reader) findRoot(start []byte) error {
	if !isMarkup(start) {
		return notSitemapError{describeOther(start)}
	}
	for first, strayed := true, false; ; {
		if err := r.scan.Next(); errors.Is(err, io.EOF) {
			return notSitemapError{"XML without a complete <urlset> or <sitemapindex> tag"}
		} else if err != nil {
			return err
		}
		switch token := &r.scan.Token; {
		case token.Kind == xmlscan.Start && (token.Name.Local == "urlset" || token.Name.Local == "sitemapindex"):
			r.scan.MakeRoot()
			r.root = *token
			r.root.Attrs = slices.Clone(token.Attrs)
			return nil
		case token.Kind == xmlscan.Start && (!namesRoot(start) || token.From > sniffBytes || strings.EqualFold(token.Name.Local, "html")):
			return notSitemapError{describeMarkup(token.Name.Local, start)}
		case isBlank(token):
		case token.Kind == xmlscan.Declaration && first && !strayed:
			r.declarationEnd, r.lateDeclaration, first = token.To, token.From > 0, false
		case token.Kind == xmlscan.Misc:
			first = false
		case !strayed:
			strayed = true
			r.scan.Report(r.strayFault("before the sitemap starts"))
		}
	}
}

func isBlank(token *xmlscan.Token) bool {
	return token.Kind == xmlscan.Text && len(bytes.Trim(token.Text, " \t\r\n")) == 0
}

// strayFault describes the current token, which may not stand where it does.
func (r *reader) strayFault(where string) *xmlscan.Fault {
	fault := &xmlscan.Fault{Line: r.scan.Line}
	switch r.scan.Kind {
	case xmlscan.Text:
		text := bytes.TrimLeft(r.scan.Text, " \t\n")
		fault.Line += bytes.Count(r.scan.Text[:len(r.scan.Text)-len(text)], []byte("\n"))
		fault.Message = fmt.Sprintf("the text %s stands %s", quote(string(bytes.TrimSpace(text))), where)
	case xmlscan.Declaration:
		fault.Message = "the XML declaration is not the first thing in the file"
	default:
		fault.Message = fmt.Sprintf("<%s> stands %s", r.scan.Name.Written, where)
	}
	return fault
}

func (r *reader) isIndex() bool { return r.root.Name.Local == "sitemapindex" }

// entryTag is the name of the records that this file lists.
func (r *reader) entryTag() string {
	if r.isIndex() {
		return "sitemap"
	}
	return "url"
}

// next returns the next child of the root, which lasts until the one after.
// After the last it reads the file to its end and returns io.EOF.
func (r *reader) next() (node, error) {
	for {
		if err := r.scan.Next(); err != nil {
			return node{}, err
		}
		switch token := &r.scan.Token; {
		case token.Kind == xmlscan.Start:
			if r.records++; r.records > maxRecords {
				return node{}, errTooManyRecords
			}
			return node{&r.record, 0}, r.record.read(r.scan)
		case token.Kind == xmlscan.End:
			r.contentEnd, r.end = token.From, token.To
			return node{}, r.finish()
		case token.Kind == xmlscan.Text && !isBlank(token):
			r.scan.Report(r.strayFault("between the entries"))
		}
	}
}

// finish reads what follows the root.
func (r *reader) finish() error {
	for {
		if err := r.scan.Next(); err != nil {
			return err
		}
		if r.scan.Kind != xmlscan.Misc && !isBlank(&r.scan.Token) {
			r.overrun = true
			r.scan.Report(r.strayFault("after the sitemap has ended"))
			return io.EOF
		}
	}
}
