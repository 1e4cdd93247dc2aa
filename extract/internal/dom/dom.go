// Package dom builds the tree of a page's readable markup, for goquery.
//
// It has its own scanner because html.Tokenizer's pass alone takes three times
// as long as building this tree, and its own builder because html.Parse refuses
// sloppy pages that nest deeply and lets a small page cost seconds.
package dom

import (
	"errors"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"
)

// The limits of a page.
const (
	MaxDepth = 1024
	// MaxNodes counts elements, texts and the attributes that are kept.
	MaxNodes = 300_000
)

// The errors of Parse.
var (
	ErrTooDeep      = errors.New("elements are nested too deeply")
	ErrTooManyNodes = errors.New("too many nodes")
)

// Document is a parsed page. Its strings share memory with the page's text.
type Document struct {
	*goquery.Document
	HTML, Head, Body *html.Node
	// Scripts stand outside the tree, so that they never pass for text.
	Scripts []Script
	// NoScripts is the markup inside each <noscript>.
	NoScripts []string
	// Elements is how many the tree holds.
	Elements int

	tags map[string]*tag
}

// Script is a <script> element.
type Script struct {
	Type, Src, Text string
}

// Parse reads a page, keeping the attributes whose lower-case names keep accepts.
func Parse(text string, keep func(attribute string) bool) (*Document, error) {
	p := parser{scanner: scanner{rest: text, keep: keep}, builder: newBuilder()}
	for p.rest != "" && p.err == nil {
		p.step()
	}
	if p.err != nil {
		return nil, p.err
	}
	return p.doc, nil
}

// All selects the elements with a lower-case tag name, without walking the tree.
func (d *Document) All(name string) *goquery.Selection {
	if t := d.tags[name]; t != nil {
		return Select(t.elements...)
	}
	return Select()
}

// Select wraps nodes in a selection.
func Select(nodes ...*html.Node) *goquery.Selection {
	return &goquery.Selection{Nodes: nodes}
}

// Attr is the value of a node's attribute, or "".
func Attr(n *html.Node, key string) string {
	for i := range n.Attr {
		if n.Attr[i].Key == key {
			return n.Attr[i].Val
		}
	}
	return ""
}

type parser struct {
	scanner
	*builder
}

// step reads some text and the piece of markup that ends it.
func (p *parser) step() {
	p.addText(p.text())
	switch kind, name := p.markup(); kind {
	case startTag:
		p.readElement(p.tagNamed(name))
	case endTag:
		p.closeTag(name)
	}
}

func (p *parser) readElement(t *tag) {
	attrs, selfClosed := p.attributes(t.name == "script")
	if t.traits&opaque == 0 {
		p.openTag(t, attrs)
		return
	}
	if selfClosed && t.name != "script" || t.neverEnds {
		return
	}
	content, ended := p.until(t.name)
	if !ended && t.name == "script" {
		p.rest = ""
	}
	t.neverEnds = !ended
	switch t.name {
	case "script":
		script := html.Node{Attr: attrs}
		p.doc.Scripts = append(p.doc.Scripts, Script{Type: Attr(&script, "type"), Src: Attr(&script, "src"), Text: content})
		p.count(1)
	case "noscript":
		p.doc.NoScripts = append(p.doc.NoScripts, content)
		p.count(1)
	case "title":
		p.addTitle(t, content)
	}
}
