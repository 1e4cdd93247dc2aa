package jsonld

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

var blocks = []struct {
	name, block, headline string
	broken                bool
}{
	{"escapes", `{"headline":"a \"b\" \u00e9\ud83d\ude00 \/ \\"}`, `a "b" é😀 / \`, false},
	{"array value", `[{"x":[[1],{"y":null}],"headline":["a","b"]}]`, "a", false},
	{"typed value", `{"Headline":{"@value":"a"}}`, "a", false},
	{"raw line break", "{\"x\":\"one\ntwo\",\"headline\":\"a\"}", "a", true},
	{"spare commas", `{"x":[1,],"headline":"a",}`, "a", true},
	{"missing comma", "{\"x\":\"y\"\n\"headline\":\"a\"}", "a", true},
	{"missing value", `{"x":{"y":},"headline":"a"}`, "a", true},
	{"empty value", `{"x":,"headline":"a"}`, "a", true},
	{"wrappers", "//<![CDATA[\n<!-- {\"headline\":\"a\"}; -->\n//]]>", "a", true},
	{"comment", "{\"x\":\"y\", // it's a note: here\n\"headline\":\"a\"}", "a", true},
	{"bare quotes", `{"headline":"He said "no" and left","x":1}`, `He said "no" and left`, true},
	{"joined objects", `{"headline":"a"}{"x":1}`, "a", true},
	{"past mending", `{"headline":"a","x":1,,"y":2}`, "a", true},
	{"single quotes", `{'headline': 'It\'s on'}`, "It's on", true},
	{"escaped as HTML", `{&quot;headline&quot;:&quot;a&quot;}`, "a", true},
	{"cut short", `{"headline":"half a val`, "", true},
}

func TestBlocksAreReadHoweverBroken(t *testing.T) {
	for _, c := range blocks {
		var g Graph
		err := g.Add(c.block)
		if got := g.Nodes[0].Text("headline"); got != c.headline || (err != nil) != c.broken {
			t.Errorf("%s: got %q, %v; want %q", c.name, got, err, c.headline)
		}
	}
}

func TestReferencesReachAcrossBlocks(t *testing.T) {
	var g Graph
	for _, block := range []string{
		`{"@type":["https://schema.org/NewsArticle","schema:Thing"],"publisher":{"@id":"#org"},"author":"#org"}`,
		`{"@graph":[{"@id":"#org","name":"Post"},{"@id":"#org"}]}`,
	} {
		if err := g.Add(block); err != nil {
			t.Fatal(err)
		}
	}
	story := g.Nodes[0]
	if g.Follow(story, "publisher").Text("name") != "Post" || g.Follow(story, "author").Text("name") != "Post" || g.Follow(story, "editor") != nil {
		t.Error("a reference was not followed")
	}
	if got := story.Types(); !slices.Equal(got, []string{"newsarticle", "thing"}) {
		t.Errorf("types are %q", got)
	}
}

func FuzzAdd(f *testing.F) {
	for _, c := range blocks {
		f.Add(c.block)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var g Graph
		_ = g.Add(text) // any text may be broken, but none may panic

		text = strings.ToValidUTF8(text, "")
		block, err := json.Marshal(map[string]string{"headline": text})
		if err != nil {
			return
		}
		g = Graph{}
		if err := g.Add(string(block)); err != nil || g.Nodes[0].Text("headline") != text {
			t.Fatalf("%s was read as %q, %v", block, g.Nodes[0].Text("headline"), err)
		}
	})
}
