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
	scan   *xmlscan.Scanner
	report func(*xmlscan.Fault)

	root            xmlscan.Token
	declarationEnd  int  // offset after the XML declaration
	lateDeclaration bool // white space stands before the declaration
	contentEnd, end int  // offsets of the root's end tag, once it is read

	record record
}

// newReader reads text as far as the root's start tag. start is its beginning.
func newReader(text io.Reader, start []byte, report func(*xmlscan.Fault)) (*reader, error) {
	r := &reader{report: report}
	// Until the root shows this to be a sitemap, its faults are beside the point.
	var early []*xmlscan.Fault
	r.report = func(f *xmlscan.Fault) { early = append(early, f) }
	r.scan = xmlscan.New(text, func(f *xmlscan.Fault) { r.report(f) })
	if err := r.findRoot(bytes.Clone(start)); err != nil {
		return nil, err
	}
	r.report = report
	for _, f := range early {
		report(f)
	}
	return r, nil
}

func (r *reader) findRoot(start []byte) error {
	if !bytes.HasPrefix(start, []byte("<")) && !namesRoot(start) {
		return notSitemapError{describeOther(start)}
	}
	var stray *xmlscan.Fault
	for first := true; ; {
		if err := r.scan.Next(); errors.Is(err, io.EOF) {
			return notSitemapError{"XML without a complete <urlset> or <sitemapindex> tag"}
		} else if err != nil {
			return err
		}
		switch token := &r.scan.Token; {
		case token.Kind == xmlscan.Start && (token.Name.Local == "urlset" || token.Name.Local == "sitemapindex"):
			r.root = *token
			r.root.Attrs = slices.Clone(token.Attrs)
			return nil
		case token.Kind == xmlscan.Start && (!namesRoot(start) || token.From > sniffBytes || strings.EqualFold(token.Name.Local, "html")):
			return notSitemapError{describeMarkup(token.Name.Local, start)}
		case isBlank(token):
		case token.Kind == xmlscan.Declaration && first:
			r.declarationEnd, r.lateDeclaration, first = token.To, token.From > 0, false
		case token.Kind == xmlscan.Misc:
			first = false
		case stray == nil:
			stray = r.strayFault("before the sitemap starts")
			r.report(stray)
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
			return node{&r.record, 0}, r.record.read(r.scan)
		case token.Kind == xmlscan.End:
			r.contentEnd, r.end = token.From, token.To
			return node{}, r.finish()
		case token.Kind == xmlscan.Text && !isBlank(token):
			r.report(r.strayFault("between the entries"))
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
			r.report(r.strayFault("after the sitemap has ended"))
			return io.EOF
		}
	}
}
