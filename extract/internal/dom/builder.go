package dom

import (
	"strings"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// slabSize is how many nodes or attributes are allocated at once.
const slabSize = 128

// builder nests elements as a browser would, except that it never reopens or
// moves one: that is the part of HTML's algorithm whose cost has no bound.
type builder struct {
	doc        *Document
	open       []openElement // the body first
	inHead     bool
	afterBlock bool // white space here separates no words
	size       int
	err        error

	nodeSlab []html.Node
	attrSlab []html.Attribute
}

// openElement is an element whose end has not come, with the indexes of the
// innermost open block, fence, list and heading, itself included.
type openElement struct {
	node                        *html.Node
	tag                         *tag
	outerNamesake               int
	block, fence, list, heading int
}

func newBuilder() *builder {
	root := &html.Node{Type: html.DocumentNode}
	doc := &Document{Document: goquery.NewDocumentFromNode(root), tags: make(map[string]*tag, 64)}
	b := &builder{doc: doc, inHead: true, afterBlock: true}
	doc.HTML = b.addElement(root, b.tagNamed("html"), nil)
	doc.Head = b.addElement(doc.HTML, b.tagNamed("head"), nil)
	doc.Body = b.addElement(doc.HTML, b.tagNamed("body"), nil)
	b.open = append(make([]openElement, 0, 64), openElement{node: doc.Body, tag: b.tagNamed("body")})
	return b
}

func (b *builder) tagNamed(written string) *tag {
	if t := b.doc.tags[written]; t != nil {
		return t
	}
	name := strings.Clone(strings.ToLower(written)) // names outlive the page
	t := b.doc.tags[name]
	if t == nil {
		a := atom.Lookup([]byte(name))
		t = &tag{name: name, atom: a, traits: traitsOf(a)}
		b.doc.tags[name] = t
	}
	b.doc.tags[written] = t
	b.count(1)
	return t
}

func (b *builder) top() *openElement { return &b.open[len(b.open)-1] }

func (b *builder) openTag(t *tag, attrs []html.Attribute) {
	switch {
	case t.atom == atom.Html || t.atom == atom.Body:
		b.inHead = b.inHead && t.atom == atom.Html
		t.elements[0].Attr = append(t.elements[0].Attr, b.keepAttrs(attrs)...)
		return
	case t.atom == atom.Head:
		return
	case t.traits&metadata != 0 && b.inHead && len(b.open) == 1:
		b.addElement(b.doc.Head, t, attrs)
		return
	}
	b.closeImplied(t)
	if t.atom == atom.Tr && b.top().tag.atom == atom.Table {
		b.openTag(b.tagNamed("tbody"), nil)
	}
	n := b.addElement(b.top().node, t, attrs)
	b.afterBlock = t.traits&block != 0
	if t.traits&void == 0 {
		b.push(n, t)
	}
}

func (b *builder) push(n *html.Node, t *tag) {
	at, e := len(b.open), *b.top()
	if at > MaxDepth {
		b.err = ErrTooDeep
	}
	e.node, e.tag, e.outerNamesake = n, t, t.innermost
	if t.traits&block != 0 {
		e.block = at
	}
	switch {
	case t.traits&fence != 0:
		e.fence = at
	case t.traits&heading != 0:
		e.heading = at
	case t.atom == atom.Ul || t.atom == atom.Ol || t.atom == atom.Dl || t.atom == atom.Menu:
		e.list = at
	}
	t.innermost = at
	b.open = append(b.open, e)
}

// closeImplied ends the elements that cannot hold the one about to start.
func (b *builder) closeImplied(t *tag) {
	top := *b.top()
	if t.traits&block != 0 && b.open[top.block].tag.atom == atom.P {
		b.closeAt(top.block, 0)
	}
	switch t.atom {
	case atom.A, atom.Button:
		b.closeAt(t.innermost, top.block)
	case atom.Li:
		b.closeAt(t.innermost, max(top.list, top.fence))
	case atom.Dd, atom.Dt:
		b.closeAt(max(b.innermost("dd"), b.innermost("dt")), max(top.list, top.fence))
	case atom.Td, atom.Th:
		b.closeAt(max(b.innermost("td"), b.innermost("th")), b.innermost("table"))
	case atom.Tr, atom.Tbody:
		b.closeAt(t.innermost, b.innermost("table"))
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		b.closeAt(top.heading, len(b.open)-2)
	}
}

func (b *builder) innermost(name string) int { return b.tagNamed(name).innermost }

func (b *builder) closeTag(name string) {
	top := b.top()
	t := top.tag
	if name != t.name {
		t = b.tagNamed(name)
	}
	switch {
	case t.atom == atom.Table:
		b.closeAt(t.innermost, 0)
	case t.traits&tablePart != 0:
		b.closeAt(t.innermost, b.innermost("table"))
	case t.traits&heading != 0:
		b.closeAt(top.heading, top.fence)
	case t.atom == atom.Li:
		b.closeAt(t.innermost, max(top.list, top.fence))
	case t.traits&block != 0 || t.atom == atom.A || t.atom == atom.Button:
		b.closeAt(t.innermost, top.fence)
	default:
		b.closeAt(t.innermost, top.block)
	}
}

// closeAt ends the open element at an index and all inside it, unless it lies outside the one at limit.
func (b *builder) closeAt(index, limit int) {
	if index <= limit || index >= len(b.open) || index == 0 {
		return
	}
	b.afterBlock = b.open[index].tag.traits&block != 0
	for i := len(b.open) - 1; i >= index; i-- {
		b.open[i].tag.innermost = b.open[i].outerNamesake
	}
	b.open = b.open[:index]
}

func (b *builder) addText(text string) {
	if text == "" {
		return
	}
	if skipSpace(text, 0) == len(text) {
		if b.afterBlock {
			return
		}
		text = " "
	}
	b.afterBlock = false
	b.addNode(b.top().node, html.TextNode, html.UnescapeString(text))
}

func (b *builder) addTitle(t *tag, text string) {
	b.addNode(b.addElement(b.doc.Head, t, nil), html.TextNode, html.UnescapeString(text))
}

func (b *builder) addElement(parent *html.Node, t *tag, attrs []html.Attribute) *html.Node {
	n := b.addNode(parent, html.ElementNode, t.name)
	n.DataAtom, n.Attr = t.atom, b.keepAttrs(attrs)
	t.elements = append(t.elements, n)
	b.doc.Elements++
	return n
}

func (b *builder) addNode(parent *html.Node, kind html.NodeType, data string) *html.Node {
	if len(b.nodeSlab) == 0 {
		b.nodeSlab = make([]html.Node, slabSize)
	}
	n := &b.nodeSlab[0]
	b.nodeSlab = b.nodeSlab[1:]
	n.Type, n.Data = kind, data
	parent.AppendChild(n)
	b.count(1)
	return n
}

func (b *builder) keepAttrs(attrs []html.Attribute) []html.Attribute {
	if len(attrs) > len(b.attrSlab) {
		b.attrSlab = make([]html.Attribute, max(slabSize, len(attrs)))
	}
	kept := b.attrSlab[:len(attrs):len(attrs)]
	b.attrSlab = b.attrSlab[len(attrs):]
	for i, a := range attrs {
		kept[i].Key, kept[i].Val = a.Key, unescapeAttribute(a.Val)
	}
	b.count(len(attrs))
	return kept
}

func (b *builder) count(nodes int) {
	if b.size += nodes; b.size > MaxNodes {
		b.err = ErrTooManyNodes
	}
}
