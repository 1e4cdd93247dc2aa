package extract

import (
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/newsmap/newsmap/extract/internal/dom"
)

// canonical reads the Link header and the head. As in Google, a link in the body does not count.
func (r *reading) canonical(base string) Field[string] {
	var field Field[string]
	for _, n := range r.doc.All("link").Nodes {
		if n.Parent == r.doc.Head && hasWord(dom.Attr(n, "rel"), "canonical") {
			offer(&field, r.resolve(base, dom.Attr(n, "href")), "link rel=canonical", true)
		}
	}
	for _, header := range r.Header.Values("Link") {
		for link := range strings.SplitSeq(header, "<") {
			if target, parameters, _ := strings.Cut(link, ">"); hasWord(relParameter(parameters), "canonical") {
				offer(&field, r.resolve("", target), "Link header", true)
			}
		}
	}
	// Without one, og:url can still show that a query only tracks the reader, if the path names the story.
	if r.URL != nil && r.URL.RawQuery != "" && field.Source == "" {
		plain := *r.URL
		if plain.RawQuery = ""; shapeOf(&plain).story && r.resolve(base, r.meta.first("og:url")) == plain.String() {
			offer(&field, plain.String(), "meta og:url", true)
		}
	}
	return field
}

func relParameter(parameters string) string {
	for parameter := range strings.SplitSeq(parameters, ";") {
		if name, value, _ := strings.Cut(parameter, "="); strings.EqualFold(strings.TrimSpace(name), "rel") {
			return strings.Trim(value, `"', `)
		}
	}
	return ""
}

func hasWord(list, word string) bool {
	for each := range strings.FieldsSeq(list) {
		if strings.EqualFold(each, word) {
			return true
		}
	}
	return false
}

// resolve makes a link absolute if it can. It returns "" for one that is empty or no URL.
func (r *reading) resolve(base, href string) string {
	href = strings.TrimSpace(href)
	target, err := url.Parse(href)
	if href == "" || err != nil {
		return ""
	}
	from := r.URL
	if b, err := url.Parse(strings.TrimSpace(base)); err == nil && from != nil {
		from = from.ResolveReference(b)
	} else if err == nil && b.IsAbs() {
		from = b
	}
	if from == nil || target.IsAbs() {
		return strings.Clone(href)
	}
	return from.ResolveReference(target).String()
}

// refresh is the target of a <meta> refresh that leaves no time to read the page.
func (r *reading) refresh() string {
	content := r.meta.first("refresh")
	cut := strings.IndexAny(content, ";,")
	if cut < 0 {
		return ""
	}
	if delay, err := strconv.ParseFloat(strings.TrimSpace(content[:cut]), 64); err != nil || delay > 1 {
		return ""
	}
	target := strings.TrimSpace(content[cut+1:])
	if name, value, _ := strings.Cut(target, "="); strings.EqualFold(strings.TrimSpace(name), "url") {
		target = value
	}
	return strings.Clone(strings.Trim(target, `"' `))
}

// directives are the robots rules that bind Google News. The stricter one wins.
type directives struct {
	noIndex          Field[bool]
	unavailableAfter Field[time.Time]
}

func (r *reading) robotsDirectives() (Field[bool], Field[time.Time]) {
	var d directives
	for _, tag := range r.meta {
		if bindsGoogleNews(tag.name) {
			d.read(tag.content, "meta "+tag.name)
		}
	}
	for _, header := range r.Header.Values("X-Robots-Tag") {
		d.read(header, "X-Robots-Tag header")
	}
	return d.noIndex, d.unavailableAfter
}

func bindsGoogleNews(agent string) bool {
	return agent == "robots" || agent == "googlebot" || agent == "googlebot-news"
}

// read takes in a list of rules. An agent's name and a colon limit the rules after them to that agent.
func (d *directives) read(list, source string) {
	binding, forbidden := true, false
	for rest := strings.ToLower(list); rest != ""; {
		var rule string
		rule, rest, _ = strings.Cut(rest, ",")
		name, value, hasValue := strings.Cut(rule, ":")
		if name = strings.TrimSpace(name); hasValue && isAgentName(name) {
			binding = bindsGoogleNews(name)
			name, value, _ = strings.Cut(value, ":")
		}
		if binding && strings.TrimSpace(name) == "unavailable_after" {
			d.withdraw(value, rest, source)
		}
		for word := range strings.FieldsFuncSeq(name, isRuleSeparator) {
			forbidden = forbidden || binding && (word == "noindex" || word == "none")
		}
	}
	if forbidden {
		d.noIndex.Candidates = append(d.noIndex.Candidates, Candidate[bool]{Value: true, Source: source, Machine: true})
		d.noIndex.Value, d.noIndex.Source = true, d.noIndex.Candidates[0].Source
	}
}

func isRuleSeparator(r rune) bool { return r <= ' ' || r == ';' }

// isAgentName tells an agent from a rule that takes a value, and from the pieces of a date.
func isAgentName(name string) bool {
	return name != "" && name != "unavailable_after" && !strings.HasPrefix(name, "max-") && !strings.Contains(name, " ") && name[0] > '9'
}

// withdraw reads an unavailable_after date, whose own commas may have put its end among the rules that follow.
func (d *directives) withdraw(value, following, source string) {
	const longestEnd = 40
	date, ok := ParseDate(value + "," + following[:min(len(following), longestEnd)])
	if !ok {
		return
	}
	field := &d.unavailableAfter
	field.Candidates = append(field.Candidates, Candidate[time.Time]{Value: date.Time, Source: source, Machine: true})
	if field.Source == "" || date.Time.Before(field.Value) {
		field.Value, field.Source = date.Time, source
	}
}
