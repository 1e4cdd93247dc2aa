package robots

import (
	"fmt"
	"net/url"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/temoto/robotstxt"

	"github.com/newsmap/newsmap/crawl/internal/percent"
)

const (
	// delimiters mean one thing raw and another escaped. All other punctuation
	// is compared escaped, which leaves * and $ free to be wildcards.
	delimiters = "/?&=;+"
	// anchor goes before patterns and paths alike, since temoto lets a wildcard
	// pattern match anywhere. A real ^ is always escaped.
	anchor = "/^"
)

// A pattern is the path of one rule.
type pattern struct {
	length int // as written, with a non-ASCII byte as long as its escape
	// A target that lacks the longest literal, or is shorter than all literals
	// together, cannot match. Most patterns are therefore never compiled.
	longest  string
	shortest int
	compiled func() *robotstxt.RobotsData
}

func isPattern(text string) bool {
	return strings.HasPrefix(text, "/") || strings.HasPrefix(text, "*")
}

func newPattern(written string) *pattern {
	p := &pattern{length: len(written)}
	for i := range len(written) {
		if written[i] >= utf8.RuneSelf {
			p.length += 2
		}
	}
	body, mustEnd := strings.CutSuffix(written, "$")
	expression := []byte(anchor)
	for i, literal := range strings.Split(body, "*") {
		if i > 0 && expression[len(expression)-1] != '*' {
			expression = append(expression, '*')
		}
		literal = percent.Normalize(literal, delimiters)
		expression = append(expression, literal...)
		p.shortest += len(literal)
		if len(literal) > len(p.longest) {
			p.longest = literal
		}
	}
	if mustEnd {
		expression = append(expression, '$')
	}
	p.compiled = sync.OnceValue(func() *robotstxt.RobotsData {
		data, _ := robotstxt.FromString("User-agent: *\nDisallow: " + string(expression) + "\n")
		return data // nil only if the expression is beyond the size that regexp takes
	})
	return p
}

// targetOf returns u's path and query in the form that patterns are matched against.
func targetOf(u *url.URL) string {
	return anchor + percent.Normalize(u.RequestURI(), delimiters)
}

func (p *pattern) matches(target string) bool {
	if len(target) < p.shortest || !strings.Contains(target, p.longest) {
		return false
	}
	data := p.compiled()
	return data != nil && !data.TestAgent(target, "*")
}

// Patterns is a list of URL patterns in the syntax of robots.txt rules: a
// prefix of the path and query, where * is any text and a final $ is the end.
type Patterns struct {
	written  []string
	patterns []*pattern
}

// CompilePatterns compiles patterns, each of which must start with / or *.
// It returns nil for none.
func CompilePatterns(patterns []string) (*Patterns, error) {
	if len(patterns) == 0 {
		return nil, nil
	}
	p := &Patterns{}
	for _, written := range patterns {
		written = strings.TrimSpace(written)
		if !isPattern(written) {
			return nil, fmt.Errorf("pattern %q must start with / or *: it is matched against a URL's path, as in robots.txt", written)
		}
		p.written = append(p.written, written)
		p.patterns = append(p.patterns, newPattern(written))
	}
	return p, nil
}

// Match returns the first pattern that matches u. Nil Patterns match nothing.
func (p *Patterns) Match(u *url.URL) (pattern string, ok bool) {
	if p == nil {
		return "", false
	}
	target := targetOf(u)
	for i, candidate := range p.patterns {
		if candidate.matches(target) {
			return p.written[i], true
		}
	}
	return "", false
}
