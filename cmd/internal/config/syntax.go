package config

import (
	"bytes"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2/unstable"
)

const (
	errCurlyQuotes = complaint(`these are typographic quotes, as a word processor makes them; use straight ones (")`)
	errBackslash   = complaint(`inside double quotes a backslash starts an escape such as \n; put the value in single quotes, or write a path with /`)
)

var (
	statementStart = regexp.MustCompile(`^\s*(\[|[\w-]+\s*=)`)
	unquotedValue  = regexp.MustCompile(`^\s*[\w-]+\s*=[\s\[]*[^\s"'\[{#]`)
	missingValue   = regexp.MustCompile(`^\s*[\w-]+\s*=\s*(#|$)`)
	missingEquals  = regexp.MustCompile(`^\s*[\w-]+(\s*:|\s+[^\s=])`)
	curlyDelimiter = regexp.MustCompile(`(^|[=\[,])\s*[“”‘’„«»]|[“”‘’»][\s,\]]*$`)
)

// skipSyntaxError reports an error and moves to the next statement, so that one pass finds them all.
func (r *fileReader) skipSyntaxError(err *unstable.ParserError) {
	r.table.damaged = true
	line := r.lineOf(r.parser.Range(err.Highlight))
	if cause := encodingFault(r.lineText(line)); cause != "" {
		r.complain(line, "", cause)
		r.offset = len(r.text)
		return
	}
	r.complain(line, "", syntaxFault(r.lineText(line), err.Message))
	if strings.HasPrefix(strings.TrimFunc(r.lineText(line), isBlank), "[") {
		r.table, r.atTop = &table{keys: layer{}}, false
	}
	r.offset = len(r.text)
	for next := line + 1; next <= len(r.lineStarts); next++ {
		if statementStart.MatchString(r.lineText(next)) {
			r.offset = r.lineStarts[next-1]
			return
		}
	}
}

func (r *fileReader) lineText(line int) string {
	text, _, _ := bytes.Cut(r.text[r.lineStarts[line-1]:], []byte("\n"))
	return strings.TrimSuffix(string(text), "\r")
}

// encodingFault names a fault in how the whole file was saved, if the line shows one.
func encodingFault(line string) string {
	switch {
	case !utf8.ValidString(line) || strings.Contains(line, "\x00"):
		return "the file is not in UTF-8; save it as UTF-8"
	case strings.Contains(line, "\r"):
		return "a line ends in a lone carriage return; save the file with LF or CRLF line ends"
	}
	return ""
}

// syntaxFault names the slips that people make, in place of the parser's view of them.
// It never quotes the line, which may hold a password.
func syntaxFault(line, parserMessage string) string {
	switch {
	case curlyDelimiter.MatchString(line):
		return errCurlyQuotes.Error()
	case strings.Contains(line, `"`) && strings.Contains(line, `\`):
		return errBackslash.Error()
	case strings.ContainsFunc(line, func(r rune) bool { return r > unicode.MaxASCII && isBlank(r) }):
		return "the line holds a no-break space or another invisible character; type it again with plain spaces"
	case strings.HasPrefix(line, "```"):
		return "this is a Markdown code fence that came along with pasted text; delete the line"
	case missingValue.MatchString(line):
		return `the value is missing; for none, write ""`
	case unquotedValue.MatchString(line):
		return `the value needs quotes, as in delay = "2s"`
	case missingEquals.MatchString(line):
		return `a setting is written key = "value", with an equals sign and no space in the key`
	}
	return "not valid TOML: " + parserMessage
}
