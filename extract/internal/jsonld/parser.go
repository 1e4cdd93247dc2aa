package jsonld

import (
	"encoding/json"
	"strings"
)

const (
	whiteSpace = " \t\r\n"
	// maxDepth is far past any schema. What lies deeper is read as if it were not nested.
	maxDepth = 64
)

// parser reads JSON in one pass and never fails. It steps over what does not
// belong: comments, wrappers, and commas that are missing or to spare.
type parser struct {
	rest   string
	sloppy bool // the block is not valid, so a quote may be part of a string
	nodes  []*Node
	values int
}

func (p *parser) readBlock() {
	for p.values <= MaxValues {
		start := strings.IndexByte(p.rest, '{')
		if start < 0 {
			return
		}
		p.rest = p.rest[start+1:]
		p.readObject(&Node{}, 0)
	}
}

// next consumes the next bracket, colon or opening quote, or a bare value. It returns "" at the end.
func (p *parser) next() string {
	for p.rest != "" {
		length := 1
		switch p.rest[0] {
		case ' ', '\t', '\r', '\n', ',':
			p.rest = p.rest[1:]
			continue
		case '{', '}', '[', ']', ':', '"', '\'':
		default:
			if strings.HasPrefix(p.rest, "//") {
				_, p.rest, _ = strings.Cut(p.rest, "\n")
				continue
			}
			if length = strings.IndexAny(p.rest, `{}[]:",`+whiteSpace); length < 0 {
				length = len(p.rest)
			}
		}
		token := p.rest[:length]
		p.rest = p.rest[length:]
		return token
	}
	return ""
}

func (p *parser) readObject(n *Node, depth int) {
	p.nodes = append(p.nodes, n)
	p.values++
	for key := ""; ; {
		switch token := p.next(); token {
		case "", "}":
			return
		case ":":
			if !p.readValue(n, key, depth) {
				return
			}
		case `"`, "'":
			key = p.readString(token[0])
		default:
			key = token
		}
	}
}

// readValue adds a value, or each item of an array, to a node. It reports whether the node goes on.
func (p *parser) readValue(n *Node, key string, depth int) bool {
	for arrays := 0; p.values <= MaxValues; p.values++ {
		switch token := p.next(); token {
		case "", "}":
			return false
		case "[":
			arrays++
		case "]":
			arrays--
		case "{":
			if depth < maxDepth {
				child := &Node{Parent: n, Key: key}
				n.properties = append(n.properties, property{key: key, node: child})
				p.readObject(child, depth+1)
			}
		case `"`, "'":
			text := p.readString(token[0])
			if strings.HasPrefix(p.rest, ":") { // the value is missing, and this is the next key
				key, p.rest = text, p.rest[1:]
				continue
			}
			n.properties = append(n.properties, property{key: key, text: text})
		case "null", ":":
		default:
			n.properties = append(n.properties, property{key: key, text: token})
		}
		if arrays <= 0 {
			p.values++
			return true
		}
	}
	return false
}

// readString consumes a string after its opening quote. One that is cut short is empty, since half a value misleads.
func (p *parser) readString(quote byte) string {
	for end := 0; ; end++ {
		next := strings.IndexByte(p.rest[end:], quote)
		if next < 0 {
			p.rest = ""
			return ""
		}
		end += next
		text, after := p.rest[:end], p.rest[end+1:]
		escaped := (len(text)-len(strings.TrimRight(text, `\`)))%2 == 1
		if !escaped && (!p.sloppy || endsString(after)) {
			p.rest = after
			return unescape(text)
		}
	}
}

// endsString reports whether what follows a quote looks like JSON rather than more of a sentence.
func endsString(after string) bool {
	next := strings.TrimLeft(after, whiteSpace)
	switch {
	case next == "" || strings.IndexByte(":}]", next[0]) >= 0:
		return true
	case next[0] == ',':
		next = strings.TrimLeft(next, ","+whiteSpace)
		return next == "" || strings.IndexByte(`"'{}[]/`, next[0]) >= 0
	}
	return strings.Contains(after[:len(after)-len(next)], "\n")
}

// longestWanted is the longest string that is worth decoding: longer ones are the text of articles.
const longestWanted = 4096

var sloppyEscapes = strings.NewReplacer(`\\`, `\\`, `\"`, `\"`, `\'`, `'`, `"`, `\"`, "\n", " ", "\r", " ", "\t", " ")

func unescape(text string) string {
	if len(text) > longestWanted || !strings.Contains(text, `\`) {
		return text
	}
	if strings.Count(text, `\`) == strings.Count(text, `\/`) {
		return strings.ReplaceAll(text, `\/`, "/")
	}
	var decoded string
	if json.Unmarshal([]byte(`"`+sloppyEscapes.Replace(text)+`"`), &decoded) != nil {
		return strings.ReplaceAll(text, `\`, "")
	}
	return decoded
}
