package jsonld

import (
	"encoding/json"
	"strings"

	"github.com/kaptinlin/jsonrepair"
	"golang.org/x/net/html"
)

// The cost of mending grows with the square of a block's size and nesting. One past these is read as far as its first fault.
const (
	// maxRepairBytes is for all of a page's blocks together.
	maxRepairBytes    = 48 << 10
	maxRepairBrackets = 500
)

// mend returns a broken block as valid JSON or, failing that, from its first object on.
func (g *Graph) mend(block string) string {
	if !strings.Contains(block, `"`) {
		block = html.UnescapeString(block)
	}
	block = block[max(0, strings.IndexByte(block, '{')):]
	// Ending at a brace drops wrappers, and a value that was cut short: completed, it would mislead.
	objects := block[:strings.LastIndexByte(block, '}')+1]
	brackets := strings.Count(objects, "{") + strings.Count(objects, "[")
	if objects == "" || g.repaired+len(objects) > maxRepairBytes || brackets > maxRepairBrackets {
		return block
	}
	g.repaired += len(objects)
	if mended, err := jsonrepair.Repair("[" + objects + "]"); err == nil {
		return mended
	}
	return block
}

// scope is an object or array that is being read. The items of an array belong to the node around it.
type scope struct {
	node    *Node
	key     string
	isArray bool
	hasKey  bool
}

// read adds the objects of a block, as far as it is valid.
func (g *Graph) read(block string) {
	decoder := json.NewDecoder(strings.NewReader(block))
	decoder.UseNumber()
	for open := []scope{{isArray: true}}; g.Values <= MaxValues; {
		token, err := decoder.Token()
		if err != nil {
			return
		}
		top := &open[len(open)-1]
		switch {
		case token == json.Delim('}') || token == json.Delim(']'):
			open = open[:len(open)-1]
		case !top.isArray && !top.hasKey:
			top.key, top.hasKey = token.(string)
		default:
			top.hasKey = false
			if inner, opens := g.addValue(top, token); opens {
				open = append(open, inner)
			}
		}
	}
}

// addValue gives the value that a token starts to the node being read.
func (g *Graph) addValue(to *scope, token json.Token) (inner scope, opens bool) {
	g.Values++
	switch value := token.(type) {
	case json.Delim:
		if value == '[' {
			return scope{node: to.node, key: to.key, isArray: true}, true
		}
		child := &Node{Parent: to.node, Key: to.key}
		g.Nodes = append(g.Nodes, child)
		to.node.add(property{key: to.key, node: child})
		return scope{node: child}, true
	case string:
		to.node.add(property{key: to.key, text: value})
	case json.Number:
		to.node.add(property{key: to.key, text: value.String()})
	}
	return scope{}, false
}

func (n *Node) add(p property) {
	if n != nil {
		n.properties = append(n.properties, p)
	}
}
