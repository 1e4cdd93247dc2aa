// Package robots reads robots.txt by RFC 9309, forgiving the slips that Google
// forgives, and says which line allows or forbids a URL. It does no I/O.
//
// The package reads the lines and ranks the rules; github.com/temoto/robotstxt
// compiles and matches the patterns.
package robots

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	// MaxBytes is how much of a file is read. RFC 9309 lets a crawler ignore the rest.
	MaxBytes = 500 << 10
	// MaxCrawlDelay is what any longer Crawl-delay counts as.
	MaxCrawlDelay = 24 * time.Hour
)

// A File is a parsed robots.txt. It is safe for concurrent use. A nil File allows everything.
type File struct {
	groups   []*group
	delays   []delay
	sitemaps []string
	compiled sync.Map // agent token to *Rules
}

type group struct {
	agents []string
	rules  []record
}

// A delay belongs to the agents named just above it, not to their whole group:
// by the RFC a group runs on until its first rule.
type delay struct {
	agents []string
	gap    time.Duration
}

// Sitemaps returns the values of the Sitemap lines, as written.
func (f *File) Sitemaps() []string {
	if f == nil {
		return nil
	}
	return slices.Clone(f.sitemaps)
}

// For returns the rules for the first of agents that the file names, or else those for "*".
func (f *File) For(agents ...string) *Rules {
	if f == nil {
		return nil
	}
	for _, agent := range agents {
		token := agentToken(agent)
		if slices.ContainsFunc(f.groups, func(g *group) bool { return slices.Contains(g.agents, token) }) {
			return f.rulesOf(token)
		}
	}
	return f.rulesOf("*")
}

func (f *File) rulesOf(token string) *Rules {
	rules, ok := f.compiled.Load(token)
	if !ok {
		rules, _ = f.compiled.LoadOrStore(token, f.compile(token))
	}
	return rules.(*Rules)
}

func (f *File) compile(token string) *Rules {
	r := &Rules{}
	for _, g := range f.groups {
		if !slices.Contains(g.agents, token) {
			continue
		}
		for _, line := range g.rules {
			verdict := Verdict{Allowed: line.field == allowField, Line: line.number, Rule: line.text}
			r.ranked = append(r.ranked, rule{newPattern(line.value), verdict})
		}
	}
	slices.SortStableFunc(r.ranked, func(a, b rule) int { return cmp.Compare(b.rank(), a.rank()) })
	for _, d := range f.delays {
		if slices.Contains(d.agents, token) {
			r.delay = max(r.delay, d.gap)
		}
	}
	return r
}

// Rules are what a file asks of one crawler. Nil Rules allow everything.
type Rules struct {
	ranked []rule
	delay  time.Duration
}

type rule struct {
	pattern *pattern
	verdict Verdict
}

// rank puts the longest pattern first, and Allow first on a tie.
func (r rule) rank() int {
	if r.verdict.Allowed {
		return 2*r.pattern.length + 1
	}
	return 2 * r.pattern.length
}

// A Verdict says whether a URL may be fetched, and why.
type Verdict struct {
	Allowed bool
	Line    int    // of the rule that decided, from 1; 0 when none did
	Rule    string // as written, such as "Disallow: /admin/"
}

// Check returns the verdict on u's path and query. /robots.txt itself is always allowed.
func (r *Rules) Check(u *url.URL) Verdict {
	if r == nil || len(r.ranked) == 0 || u.Path == "/robots.txt" && u.RawQuery == "" {
		return Verdict{Allowed: true}
	}
	target := targetOf(u)
	for i := range r.ranked {
		if r.ranked[i].pattern.matches(target) {
			return r.ranked[i].verdict
		}
	}
	return Verdict{Allowed: true}
}

// CrawlDelay returns the gap asked for between requests, or 0.
func (r *Rules) CrawlDelay() time.Duration {
	if r == nil {
		return 0
	}
	return r.delay
}

// agentToken returns the product token that a User-agent value starts with, in lower case.
func agentToken(value string) string {
	if value == "*" || strings.HasPrefix(value, "* ") || strings.HasPrefix(value, "*\t") {
		return "*"
	}
	value = strings.ToLower(value)
	return strings.TrimSuffix(value, strings.TrimLeft(value, "abcdefghijklmnopqrstuvwxyz-_"))
}

// GoogleNews returns the names that Google News answers to, in the order that [File.For] wants.
func GoogleNews() []string { return []string{"googlebot-news", "googlebot"} }
