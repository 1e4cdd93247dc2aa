package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Error is the type of every error of this package: bad flags or configuration.
type Error struct {
	Faults []Fault // flags first, then by line
}

// Fault is one mistake. It never holds a secret.
type Fault struct {
	File    string // empty for a flag
	Line    int    // 0 for a flag, or for the file as a whole
	Key     string // the key or --flag, if it is about one
	Message string
}

// maxFaultsShown keeps a mistake repeated on every site from flooding a log.
const maxFaultsShown = 50

// Error gives a line for each fault.
func (e *Error) Error() string {
	var lines []string
	for _, fault := range e.Faults[:min(len(e.Faults), maxFaultsShown)] {
		lines = append(lines, fault.String())
	}
	if more := len(e.Faults) - len(lines); more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(lines, "\n")
}

// String has the form "file:line: key: message".
func (f Fault) String() string {
	place := f.File
	if f.Line > 0 {
		place = fmt.Sprintf("%s:%d", f.File, f.Line)
	}
	parts := slices.DeleteFunc([]string{place, f.Key, f.Message}, func(part string) bool { return part == "" })
	return strings.Join(parts, ": ")
}

// asError returns nil if there is no fault. One that several sites inherit is given once.
func asError(faults ...Fault) error {
	if len(faults) == 0 {
		return nil
	}
	slices.SortFunc(faults, func(a, b Fault) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Key, b.Key), cmp.Compare(a.Message, b.Message))
	})
	return &Error{Faults: slices.Compact(faults)}
}

// nearest returns the candidate that word is most likely a slip for.
func nearest(word string, candidates []string) string {
	word = word[:min(len(word), maxQuoted)]
	var best string
	var least int
	for _, candidate := range candidates {
		distance := levenshtein.ComputeDistance(word, candidate)
		if !strings.Contains(candidate, word) && !strings.Contains(word, candidate) {
			distance *= 3 // "output" means "out", whatever else is fewer edits away
		}
		if best == "" || distance < least {
			best, least = candidate, distance
		}
	}
	return best
}
