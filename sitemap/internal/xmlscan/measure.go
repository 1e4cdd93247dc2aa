package xmlscan

import "bytes"

// A form is the syntax of a token.
type form int

const (
	text form = iota
	strayBracket
	startTag
	endTag
	comment
	cdata
	instruction
	doctype
)

const (
	commentOpen, commentClose = "<!--", "-->"
	cdataOpen, cdataClose     = "<![CDATA[", "]]>"
	doctypeOpen               = "<!DOCTYPE"
)

// unfinished is the size of a token whose end has not been read yet.
const unfinished = -1

// measure returns the form and the size of the token that b starts with.
func measure(b []byte) (form, int) {
	switch {
	case len(b) == 0 || b[0] != '<':
		return text, bytes.IndexByte(b, '<')
	case len(b) == 1:
		return startTag, unfinished
	case b[1] == '/':
		return measureTag(b, endTag)
	case b[1] == '?':
		return instruction, through(b, "<?", "?>")
	case b[1] == '!':
		return measureDirective(b)
	case startsName(b[1]):
		return measureTag(b, startTag)
	}
	return strayBracket, 1
}

func measureDirective(b []byte) (form, int) {
	switch {
	case bytes.HasPrefix(b, []byte(commentOpen)):
		return comment, through(b, commentOpen, commentClose)
	case bytes.HasPrefix(b, []byte(cdataOpen)):
		return cdata, through(b, cdataOpen, cdataClose)
	case len(b) < len(doctypeOpen):
		return doctype, unfinished
	case bytes.EqualFold(b[:len(doctypeOpen)], []byte(doctypeOpen)):
		return doctype, through(b, doctypeOpen, ">")
	}
	return strayBracket, 1
}

// measureTag finds the first > outside quotes. No tag may hold a <, so on
// meeting one it settles for a > that an unclosed quote hid.
func measureTag(b []byte, tag form) (form, int) {
	var quote byte
	for i := 1; i < len(b); i++ {
		switch c := b[i]; {
		case c > '>':
		case c == '>' && quote == 0:
			return tag, i + 1
		case c == '<':
			if end := bytes.IndexByte(b[:i], '>'); end >= 0 {
				return tag, end + 1
			}
			return strayBracket, 1
		case c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		}
	}
	return tag, unfinished
}

// through returns the size of the token from its opener through its closer.
func through(b []byte, opener, closer string) int {
	i := bytes.Index(b[len(opener):], []byte(closer))
	if i < 0 {
		return unfinished
	}
	return len(opener) + i + len(closer)
}
