package crawltest

import (
	"fmt"
	"net/url"
	"strings"
	"sync"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// A locale is a site's wording in one language.
type locale struct {
	name, tag, dir, zone string
	day, clock           string    // time layouts
	months               []string  // nil if day needs no translation
	ago                  [3]string // minutes, hours, days
	sections             []string
	prose                []string

	// A headline joins one of each. Their lengths are coprime, so that counting
	// through all three at once meets every combination.
	who, what, where []string
	order            string

	desk, older, newer, loadMore, readMore, mostRead, related, allSections, about, archive, calendar string

	once             sync.Once
	headlines, slugs []string
	bySlug           map[string]int
}

// localeFor returns a language's locale, whose headlines all newsrooms share.
func localeFor(language string) *locale {
	l := map[string]*locale{"en": &english, "cs": &czech, "de": &german, "ja": &japanese, "ar": &arabic}[language]
	if l == nil {
		panic("crawltest: no wording for the language " + language)
	}
	l.once.Do(func() {
		l.bySlug = map[string]int{}
		for i := range len(l.who) * len(l.what) * len(l.where) {
			headline := fmt.Sprintf(l.order, cycle(l.who, i), cycle(l.what, i), cycle(l.where, i))
			l.headlines = append(l.headlines, headline)
			l.slugs = append(l.slugs, slugify(headline))
			l.bySlug[l.slugs[i]] = i
		}
	})
	return l
}

func (l *locale) formatDay(t time.Time) string {
	if l.months == nil {
		return t.Format(l.day)
	}
	return strings.Replace(t.Format(l.day), t.Month().String(), l.months[t.Month()-1], 1)
}

func (l *locale) formatTime(t time.Time) string { return l.formatDay(t) + t.Format(l.clock) }

// formatAge rounds down, and uses each unit from two upwards to need no singular.
func (l *locale) formatAge(t, now time.Time) string {
	const day = 24 * time.Hour
	switch age := now.Sub(t); {
	case age < 2*time.Hour:
		return fmt.Sprintf(l.ago[0], max(age/time.Minute, 2))
	case age < 2*day:
		return fmt.Sprintf(l.ago[1], age/time.Hour)
	case age < 7*day:
		return fmt.Sprintf(l.ago[2], age/day)
	}
	return l.formatDay(t)
}

// slugify drops accents and percent-encodes the letters that are still not ASCII.
func slugify(text string) string {
	words := strings.FieldsFunc(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Diacritic, r) && r < '\u0370' || r == '\'' {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(text)), func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Mark) })
	return url.PathEscape(norm.NFC.String(strings.Join(words, "-")))
}

func cycle(words []string, i int) string { return words[i%len(words)] }
