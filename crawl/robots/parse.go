package robots

import (
	"bytes"
	"fmt"
	"iter"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

type field int

const (
	unknownField field = iota
	agentField
	allowField
	disallowField
	delayField
	sitemapField
)

// A record is a line that means something.
type record struct {
	field  field
	value  string
	number int
	text   string // the line without its comment
}

// Parse reads a robots.txt. It never fails: a line that makes no sense is
// skipped, and so is everything past MaxBytes.
func Parse(body []byte) *File {
	var p parser
	for line := range records(body) {
		switch line.field {
		case agentField:
			p.addAgent(agentToken(line.value))
		case allowField, disallowField:
			p.addRule(line)
		case delayField:
			p.addDelay(parseDelay(line.value))
		case sitemapField:
			if line.value != "" {
				p.file.sitemaps = append(p.file.sitemaps, line.value)
			}
		}
	}
	return &p.file
}

// Compact returns a robots.txt as it is worth storing: valid UTF-8, with
// comments and meaningless lines blanked, so that an HTML page shrinks to
// nothing. It gives the same verdicts, with the same line numbers.
func Compact(body []byte) string {
	var out strings.Builder
	number := 1
	for line := range records(body) {
		out.WriteString(strings.Repeat("\n", line.number-number))
		out.WriteString(line.text)
		number = line.number
	}
	return out.String()
}

type parser struct {
	file    File
	group   *group   // the one being read
	inRules bool     // a rule line has ended the group's list of agents
	recent  []string // the latest unbroken run of agents
	delayed bool     // that run has the last of file.delays
}

func (p *parser) addAgent(token string) {
	if p.group == nil || p.inRules {
		p.group = &group{}
		p.file.groups = append(p.file.groups, p.group)
	}
	if p.inRules || p.delayed {
		p.recent, p.inRules, p.delayed = nil, false, false
	}
	p.group.agents = append(p.group.agents, token)
	p.recent = append(p.recent, token)
}

func (p *parser) addRule(line record) {
	p.inRules = true
	if p.group != nil && isPattern(line.value) {
		p.group.rules = append(p.group.rules, line)
	}
}

func (p *parser) addDelay(gap time.Duration) {
	if !p.delayed {
		p.file.delays = append(p.file.delays, delay{agents: p.recent})
		p.delayed = true
	}
	last := &p.file.delays[len(p.file.delays)-1]
	last.gap = max(last.gap, gap)
}

// parseDelay reads seconds written as "10", "0.5", "1,5" or "10s". Anything else is no delay.
func parseDelay(value string) time.Duration {
	number := strings.TrimRight(strings.ToLower(value), " second")
	seconds, err := strconv.ParseFloat(strings.Replace(number, ",", ".", 1), 64)
	if err != nil || !(seconds > 0) {
		return 0
	}
	return time.Duration(min(seconds, MaxCrawlDelay.Seconds()) * float64(time.Second))
}

func records(body []byte) iter.Seq[record] {
	return func(yield func(record) bool) {
		number := 0
		for line := range strings.Lines(readableText(body)) {
			number++
			if r := parseRecord(line, number); r.field != unknownField && !yield(r) {
				return
			}
		}
	}
}

// readableText returns the whole lines within MaxBytes, each ending in LF.
func readableText(body []byte) string {
	cut := len(body) > MaxBytes
	body, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), body[:min(len(body), MaxBytes)])
	if cut {
		body = body[:bytes.LastIndexAny(body, "\r\n")+1]
	}
	// Google skips a partial byte order mark too.
	text := strings.TrimLeftFunc(string(body), func(r rune) bool { return r == '\ufeff' || r == utf8.RuneError })
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

func parseRecord(line string, number int) record {
	text, _, _ := strings.Cut(line, "#")
	text = escapeInvalid(strings.TrimSpace(text))
	name, value, _ := strings.Cut(text, ":")
	kind := fieldNamed(name)
	if kind == unknownField || name == text {
		words := strings.Fields(text) // two words need no colon
		if len(words) != 2 {
			return record{}
		}
		kind, value = fieldNamed(words[0]), words[1]
	}
	return record{kind, strings.TrimSpace(value), number, text}
}

func fieldNamed(name string) field {
	switch strings.ToLower(strings.TrimSpace(name)) {
	case "user-agent", "useragent", "user agent":
		return agentField
	case "allow":
		return allowField
	case "disallow", "dissallow", "dissalow", "disalow", "diasllow", "disallaw":
		return disallowField
	case "crawl-delay", "crawldelay", "crawl delay":
		return delayField
	case "sitemap", "site-map":
		return sitemapField
	}
	return unknownField
}

// escapeInvalid percent-encodes the bytes that are not UTF-8, which means the same in a URL.
func escapeInvalid(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	var out strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if r == utf8.RuneError && size == 1 {
			fmt.Fprintf(&out, "%%%02X", text[0])
		} else {
			out.WriteRune(r)
		}
		text = text[size:]
	}
	return out.String()
}
