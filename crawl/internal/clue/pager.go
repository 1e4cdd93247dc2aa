package clue

import (
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/newsmap/newsmap/extract"
)

// Control is a link that may turn a list's page.
type Control struct {
	URL  *url.URL
	Link extract.Link
}

// Pager finds the way through one list.
type Pager struct {
	// First is the list's first page, and Current the one that holds the controls.
	First, Current *url.URL
}

// Next picks the control that leads to the following page, or returns -1.
// Pages already read must not be among the controls.
func (p Pager) Next(controls []Control) int {
	best, bestScore, bestStep := -1, 0, math.MaxInt
	for i, control := range controls {
		score, step := p.score(control)
		if score > bestScore || score > 0 && score == bestScore && step < bestStep {
			best, bestScore, bestStep = i, score, step
		}
	}
	return best
}

// Turns reports whether a control leads to any other page of the list.
func (p Pager) Turns(control Control) bool {
	score, _ := p.score(control)
	return score > 0
}

// score rates the evidence that a control turns the page. Among equals the
// smallest step wins, which tells "2" from "9" and "next" from "last".
func (p Pager) score(control Control) (score, step int) {
	link := control.Link
	step, numbered := p.step(control.URL)
	pageLike := numbered || namesPage(control.URL)
	within := Under(control.URL, p.First) || control.URL.Path == p.Current.Path
	onward := isOnward(link.Text)
	if link.Region == extract.Pager && !numbered && isNumber(link.Text) {
		step, _ = strconv.Atoi(link.Text)
	}
	switch {
	case link.Text == "1":
		return 0, step
	case link.Role == extract.NextPage && (pageLike || within && control.URL.RawQuery != "" || link.Region == extract.Pager || link.Text == ""):
		return 4, step
	case KindOf(control.URL) == Archive && link.Region != extract.Pager:
		return 0, step
	case onward && (pageLike && (within || numbered) || link.Region == extract.Pager):
		// A numbered link that is nearer wins over an arrow to the last page.
		return 3, step
	case numbered && (isNumber(link.Text) || link.Region == extract.Pager || namesPage(control.URL) && within):
		return 3, step
	case link.Region == extract.Pager, within && namesPage(control.URL):
		return 2, step
	case numbered && within && Wordiness(link.Text) <= 2 && KindOf(control.URL) != Story && step <= 2:
		return 1, step
	}
	return 0, step
}

// farStep ranks steps that cannot be measured, and steps backwards, after all steps forwards.
const farStep = math.MaxInt / 2

// step measures how far u's page number is from the current page's. On the
// first page u must add a number; later it must change just one.
func (p Pager) step(u *url.URL) (step int, numbered bool) {
	mine, theirs := digitRuns(p.Current.RequestURI()), digitRuns(u.RequestURI())
	at := 0
	for at < len(mine) && at < len(theirs) && mine[at] == theirs[at] {
		at++
	}
	if at == len(theirs) {
		return farStep, false
	}
	to, err := strconv.Atoi(theirs[at])
	if err != nil {
		return farStep, false
	}
	onFirst := p.Current.String() == p.First.String()
	switch {
	case len(theirs) > len(mine) && onFirst && continues(u, p.First):
		return firstStep(u, to), true
	case len(theirs) == len(mine) && (!onFirst || namesPage(u)) &&
		slices.Equal(mine[at+1:], theirs[at+1:]) && withoutDigits(u) == withoutDigits(p.Current):
		from, _ := strconv.Atoi(mine[at])
		if to > from {
			return to - from, true
		}
		return farStep + from - to, to > 1 // some sites number their pages from the oldest
	}
	return farStep, false
}

// firstStep ranks a number seen from a page that has none. A link to page 0
// or 1 is most often the first page again, unless the count starts at 0.
func firstStep(u *url.URL, number int) int {
	if number == 0 || number == 1 && u.RawQuery == "" {
		return farStep - 1
	}
	return number
}

// continues reports whether u is first with something added: a folder, a parameter or a suffix.
func continues(u, first *url.URL) bool {
	if Under(u, first) {
		return true
	}
	stem, _, _ := strings.Cut(strings.TrimSuffix(first.Path, "/"), ".")
	return first.RawQuery == "" && strings.HasPrefix(u.Path, stem)
}

func withoutDigits(u *url.URL) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return -1
		}
		return r
	}, u.RequestURI())
}

// namesPage reports whether an address holds a word for a page or an offset, and a value for it.
func namesPage(u *url.URL) bool {
	for key := range u.Query() {
		key = strings.ToLower(key)
		// On its own, "p" is as often a post's id.
		if pageKeys.has(key) && (key != "p" || u.Path != "/") || strings.HasSuffix(key, "-page") || strings.HasSuffix(key, "-max") {
			return true
		}
	}
	tokens := strings.FieldsFunc(strings.ToLower(u.Path), func(r rune) bool { return r == '/' || r == '.' || r == ',' || isSeparator(r) })
	for i, token := range tokens {
		word := strings.TrimRight(token, "0123456789")
		if pageKeys.has(word) && (word != token || i+1 < len(tokens) && isNumber(tokens[i+1])) {
			return true
		}
	}
	return false
}

func isOnward(label string) bool {
	const mostWords = 4
	if Wordiness(label) > mostWords {
		return false
	}
	for word := range strings.FieldsSeq(strings.ToLower(label)) {
		if onwardWords.has(strings.TrimFunc(word, unicode.IsPunct)) {
			return true
		}
	}
	return slices.ContainsFunc(onwardSigns, func(sign string) bool { return strings.Contains(label, sign) })
}
