package xmlscan

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
)

// scan returns a document's tags and text in a plain form, and its faults.
func scan(document string) (plain string, faults []string) {
	var b strings.Builder
	s := New(strings.NewReader(document), func(f *Fault) { faults = append(faults, f.Error()) })
	for {
		if err := s.Next(); errors.Is(err, io.EOF) {
			return b.String(), faults
		} else if err != nil {
			return b.String(), append(faults, "fatal: "+err.Error())
		}
		switch s.Kind {
		case Start:
			b.WriteString("(" + s.Name.Local)
			for _, attr := range s.Attrs {
				fmt.Fprintf(&b, " %s=%s", attr.Name.Local, attr.Value)
			}
			b.WriteString("|")
		case End:
			b.WriteString(")")
		case Text:
			b.Write(s.Text)
		}
	}
}

var cases = []struct{ document, plain, fault string }{
	{`<?xml version="1.0"?><a b='>' c = "&lt;&#x41;"><!-- - --><d/>x<![CDATA[<&]]>` + "\r\n</a >", "(a b=> c=<A|(d|)x<&\n)", ""},
	{"<a>\n\nQ&A &c</a>", "(a|\n\nQ&A &c)", "line 3: a bare &"},
	{"<a>&eacute;</a>", "(a|é)", "no entity &eacute;"},
	{"<a>&#0;&#xD800;&#x;</a>", "(a|)", "&#0; names no character"},
	{"<a>\r\r\x0b</a>", "(a|\n\n)", "line 3: XML forbids the character U+000B"},
	{"<a>\xe9</a>", "(a|\uFFFD)", "0xE9 is not UTF-8"},
	{"<a>]]></a>", "(a|]]>)", "outside a CDATA"},
	{"<a>1 < 2</a>", "(a|1 < 2)", "write &lt;"},
	{"<a>1 <b</a>", "(a|1 <b)", "write &lt;"},
	{"<a\nb=“1” c=„2“/>", "(a b=1 c=2|)", "line 2: a value stands in typographic quotes"},
	{"<a b=1 c=2/>", "(a b=1 c=2|)", "not in quotes"},
	{`<a b="1”></a>`, "(a b=1|)", "closing straight quote"},
	{`<a b="1"c="2"/>`, "(a b=1 c=2|)", "lacks a space"},
	{`<a b="1" b="2"/>`, "(a b=1 b=2|)", "stands twice"},
	{"<a b/>", "(a|)", "has no value"},
	{"<a:b:c/>", "(b:c|)", "not a name"},
	{"<a><b>\n<c></b></a>", "(a|(b|\n(c|)))", "<c> of line 2 is never closed"},
	{"<a><b>1<b>2</b></a>", "(a|(b|1)(b|2))", "<b> of line 1 is never closed"},
	{"<a><b>1</B></a>", "(a|(b|1))", `has the end tag "B"`},
	{"<a><b/></b></a>", "(a|(b|))", "closes nothing"},
	{"<a><!-- - ---></a>", "(a|)", "two hyphens"},
	{`<a><?xml version="1.0"?></a>`, "(a|)", "inside the document"},
	{`<?xml encoding="UTF-8"?><a/>`, "(a|)", "is not of the form"},
	{`<?xml version="1.0" charset="UTF-8"?><a/>`, "(a|)", "is not of the form"},
	{`<?xml version='1.0' encoding='utf-8' standalone='yes' ?><a/>`, "(a|)", ""},
	{`<?xmlversion="1.0"?><a/>`, "(a|)", "lacks a space after its name"},
	{"<a><b>", "(a|(b|", "fatal: line 1: the file ends while <b>"},
	{"<a><![CDATA[x</a>", "(a|", "fatal: line 1: the file ends inside"},
	{`<a xmlns="` + strings.Repeat("a", maxNameBytes+1) + `"/>`, "", "a namespace is longer"},
}

func TestEachFaultIsReportedOnceAndReadPast(t *testing.T) {
	for _, c := range cases {
		plain, faults := scan(c.document)
		if plain != c.plain || len(faults) != min(len(c.fault), 1) || !strings.Contains(strings.Join(faults, ""), c.fault) {
			t.Errorf("%q: got %q and %q", c.document, plain, faults)
		}
	}
}

func TestTokensMayStraddleTheWindow(t *testing.T) {
	document := cases[0].document[len(`<?xml version="1.0"?>`):]
	for shift := range len(document) {
		padding := strings.Repeat(" ", 32<<10-shift)
		if plain, faults := scan(padding + document); plain != padding+cases[0].plain || faults != nil {
			t.Fatalf("shifted by %d: got %q and %q", shift, strings.TrimSpace(plain), faults)
		}
	}
}

func TestNamespacesHaveScope(t *testing.T) {
	s := New(strings.NewReader(`<a xmlns="1" xmlns:p="2"><p:b xmlns:p="3"><c xmlns=""/></p:b><p:d/><q:e/></a>`), nil)
	var got []string
	for s.Next() == nil {
		if s.Kind == Start {
			got = append(got, fmt.Sprint(s.Name.Local, s.Name.Space, s.Name.Undeclared()))
		}
	}
	if want := "a1false b3false cfalse d2false etrue"; strings.Join(got, " ") != want {
		t.Errorf("got %q", got)
	}
}

// What passes without a fault must have the same text for encoding/xml.
func FuzzAgreesWithEncodingXML(f *testing.F) {
	for _, c := range cases {
		f.Add(c.document)
	}
	f.Fuzz(func(t *testing.T, document string) {
		faultless, ours := true, ""
		s := New(strings.NewReader(document), func(*Fault) { faultless = false })
		err := s.Next()
		for ; err == nil; err = s.Next() {
			if s.Kind == Text {
				ours += string(s.Text)
			}
			// encoding/xml knows fewer letters, versions and encodings, and reads more of a DOCTYPE.
			markup := document[s.From:s.To]
			if s.Kind == Declaration || s.Kind == Misc && !strings.HasPrefix(markup, "<!--") || s.Kind == Start && len([]rune(markup)) != len(markup) {
				faultless = false
			}
		}
		if !faultless || !errors.Is(err, io.EOF) {
			return
		}
		if theirs, err := textByEncodingXML(document); err != nil || theirs != ours {
			t.Errorf("got %q; encoding/xml gives %q, %v", ours, theirs, err)
		}
	})
}

func textByEncodingXML(document string) (text string, err error) {
	for decoder := xml.NewDecoder(strings.NewReader(document)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return text, nil
		} else if err != nil {
			return text, err
		}
		if data, ok := token.(xml.CharData); ok {
			text += string(data)
		}
	}
}
