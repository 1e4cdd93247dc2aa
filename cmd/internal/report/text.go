package report

import (
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"github.com/newsmap/newsmap/cmd/internal/config"
	"github.com/newsmap/newsmap/cmd/internal/terminal"
)

// separator parts the texts while they are redacted as one.
const separator = "\x00"

// finish makes a report of content: no secrets, no controls and no endless texts.
// A call of Redact costs far more than a short text does, so all go through one.
func finish(c content, secrets config.Secrets) *Report {
	texts := c.foreignTexts()
	var joined strings.Builder
	for _, text := range texts {
		joined.WriteString(strings.ReplaceAll(*text, separator, ""))
		joined.WriteString(separator)
	}
	rest := secrets.Redact(joined.String())
	for _, text := range texts {
		*text, rest, _ = strings.Cut(rest, separator)
		*text = strings.TrimSpace(terminal.Excerpt(*text))
	}
	return &Report{c}
}

// foreignTexts points to every text that may quote a site, a user or an error.
func (c *content) foreignTexts() []*string {
	texts := []*string{&c.Agency, &c.Publication, &c.Site, &c.Verdict.Cause}
	add := func(list []string) {
		for i := range list {
			texts = append(texts, &list[i])
		}
	}
	add(c.Sitemaps)
	add(c.Unseen)
	for g := range c.groups() {
		for i := range g.Cases {
			at := &g.Cases[i]
			texts = append(texts, &at.URL, &at.Message, &at.Evidence, &at.File)
		}
	}
	for r := range c.rows() {
		texts = append(texts, &r.URL, &r.Title, &r.Language)
		add(r.Notes)
	}
	return texts
}

// A link is an address as the page shows it. Href is empty unless it is fit to follow.
type link struct{ Href, Label string }

// linkTo shortens an address at origin to its path, and spells it in its own script.
func linkTo(address, origin string) link {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || u.User != nil {
		return link{Label: address}
	}
	label := address
	if path, ok := strings.CutPrefix(address, origin); ok && len(path) > 1 && path[0] == '/' {
		label = path
	}
	if plain, err := url.PathUnescape(label); err == nil && isOtherScript(plain) {
		label = plain
	}
	return link{address, label}
}

// isOtherScript reports whether text goes beyond ASCII, and has nothing that a reader could not see.
func isOtherScript(text string) bool {
	return utf8.ValidString(text) && utf8.RuneCountInString(text) < len(text) &&
		!strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) })
}

func number(n int) string { return humanize.Comma(int64(n)) }

// prose fits a message for the page. It gets a capital if it starts with a word
// rather than an address, and what it quotes keeps its own direction of writing.
func prose(message string) string {
	first, _, _ := strings.Cut(message, " ")
	if first != "" && !strings.ContainsFunc(first, func(r rune) bool { return r < 'a' || r > 'z' }) {
		message = strings.ToUpper(message[:1]) + message[1:]
	}
	const isolate, pop = "\u2068", "\u2069"
	return strings.ReplaceAll(strings.ReplaceAll(message, "“", "“"+isolate), "”", pop+"”")
}
