package dates

import (
	_ "embed" // the tables
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// monthTable has a line for each language: its code, then twelve months, each
// with its forms between slashes. An underscore joins the words of one name.
//
//go:embed months.txt
var monthTable string

type monthName struct {
	name, language string
	month          int
}

// monthNames is sorted by name, so that the names which an abbreviation starts stand together.
var monthNames = sync.OnceValue(func() []monthName {
	var names []monthName
	for line := range strings.Lines(norm.NFC.String(monthTable)) {
		fields := strings.Fields(line)
		for i, forms := range fields[1:] {
			for name := range strings.SplitSeq(forms, "/") {
				names = append(names, monthName{name, fields[0], i + 1})
			}
		}
	}
	slices.SortFunc(names, func(a, b monthName) int { return strings.Compare(a.name, b.name) })
	return names
})

// monthNamed returns the month that a lower-case word names or abbreviates. It
// returns 0 if there is none, or if languages disagree and the page's is not among them.
func monthNamed(word, language string) int {
	const shortestAbbreviation = 3
	word = norm.NFC.String(word)
	names := monthNames()
	first, _ := slices.BinarySearchFunc(names, word, func(n monthName, word string) int { return strings.Compare(n.name, word) })
	month, bestFit := 0, 0
	for _, n := range names[first:] {
		if !strings.HasPrefix(n.name, word) || n.name != word && utf8.RuneCountInString(word) < shortestAbbreviation {
			break
		}
		switch fit := n.fit(word, language); {
		case fit > bestFit:
			month, bestFit = n.month, fit
		case fit == bestFit && n.month != month:
			month = 0
		}
	}
	return month
}

func romanMonth(word string) int {
	return 1 + slices.Index([]string{"i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii"}, word)
}

// fit ranks the page's language above English, which themes leave in, and that above the rest; then whole names first.
func (n monthName) fit(word, language string) int {
	fit := 1
	switch n.language {
	case language:
		fit = 5
	case "en":
		fit = 3
	}
	if n.name == word {
		fit++
	}
	return fit
}
