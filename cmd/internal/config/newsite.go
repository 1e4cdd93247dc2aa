package config

import (
	"fmt"
	"slices"
	"strings"
)

// A NewSite is a site that is about to be added to the file.
type NewSite struct {
	Site
	// Typed holds the values of each setting flag that was given, and the id if it had to be numbered.
	Typed map[string][]string
}

// ForNewSite is ForURL for a URL that is about to be added to the file. The
// file need not exist yet, and only a [[site]] of that very URL counts, not one
// for a path above it; Site.FromFile tells whether there is one.
func (f *Flags) ForNewSite(typedURL string) (NewSite, error) {
	l, err := f.load(true)
	if err != nil {
		return NewSite{}, err
	}
	d := l.draftFor(typedURL, l.file.dir)
	i, known := siteAt(l.drafts, d.URL)
	typed := f.typed()
	switch {
	case known:
		d = l.choose(i)
	case d.Out == Stdout:
		l.faults = append(l.faults, origin{}.fault(keyOut, "a [[site]] needs a file, not standard output"))
	case l.hasID(d.ID) && typed[keyID] != nil:
		l.faults = append(l.faults, origin{}.fault(keyID, fmt.Sprintf("another site of %s has the id %q", l.file.name, d.ID)))
	case l.hasID(d.ID):
		id := l.freeID(d.ID)
		typed[keyID] = []string{id}
		d = newDraft(0, l.file.dir, d.given, l.layerOf(keyID, id))
	}
	site, err := f.finishOne(l, d)
	return NewSite{site, typed}, err
}

func (f *Flags) typed() map[string][]string {
	typed := map[string][]string{}
	for name, flag := range f.values {
		for _, v := range flag.values {
			typed[name] = append(typed[name], strings.TrimSpace(v.text))
		}
	}
	return typed
}

// hasID counts every [[site]], even one that cannot run for want of a variable.
func (l *loading) hasID(id string) bool {
	return id != "" && slices.ContainsFunc(l.drafts, func(d *draft) bool { return strings.EqualFold(d.ID, id) })
}

// freeID numbers an id that another site has.
func (l *loading) freeID(taken string) string {
	const roomForNumber = 10
	for n := 2; ; n++ {
		if id := fmt.Sprintf("%.*s-%d", maxIDLength-roomForNumber, taken, n); !l.hasID(id) {
			return id
		}
	}
}
