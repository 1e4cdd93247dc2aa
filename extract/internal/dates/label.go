package dates

import (
	_ "embed" // the tables
	"strings"
	"sync"
)

// Label is what the words beside a date say that it is.
type Label uint8

// The labels of a date.
const (
	Unlabelled Label = iota
	Published
	Modified
	// Today is a masthead's clock, or the byline of a story of the day.
	Today
	// Other is a date that is no page's own, such as a deadline.
	Other
)

// labelTable has lines of a label and its lower-case stems. An underscore stands for a space.
// The line "none" comes first, with the phrases that only look like labels.
//
//go:embed labels.txt
var labelTable string

type labelStem struct {
	stem  string
	label Label
}

// labelStems are filed under their first two bytes.
var labelStems = sync.OnceValue(func() map[[2]byte][]labelStem {
	labels := map[string]Label{"none": Unlabelled, "published": Published, "modified": Modified, "today": Today, "other": Other}
	stems := map[[2]byte][]labelStem{}
	for line := range strings.Lines(labelTable) {
		fields := strings.Fields(line)
		for _, stem := range fields[1:] {
			key := [2]byte{stem[0], stem[1]}
			stems[key] = append(stems[key], labelStem{strings.ReplaceAll(stem, "_", " "), labels[fields[0]]})
		}
	}
	return stems
})

func startsWithLetter(lower string) bool { return lower != "" && 'a' <= lower[0] && lower[0] <= 'z' }

// LabelOf returns the last label in a text, which is the one nearest to a date that follows.
func LabelOf(text string) Label {
	text = strings.ToLower(text)
	stems := labelStems()
	for i := len(text) - 2; i >= 0; i-- {
		if i > 0 && startsWithLetter(text[i-1:]) {
			continue // "republic" holds no label
		}
		for _, s := range stems[[2]byte{text[i], text[i+1]}] {
			// The words for today and the like are short enough to start names, so they must be whole.
			if rest, ok := strings.CutPrefix(text[i:], s.stem); ok && (s.label < Today || !startsWithLetter(rest)) {
				return s.label
			}
		}
	}
	return Unlabelled
}
