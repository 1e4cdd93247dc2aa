package config

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// A loading is one pass over the file and the flags.
type loading struct {
	file           *file
	presets, flags layer
	drafts         []*draft // one for each [[site]]; flags reach only those chosen
	faults         []Fault
	needsState     bool
}

func newLoading(f *file) *loading {
	l := &loading{file: f, presets: presets(), faults: f.faults}
	for _, t := range f.sites {
		d := newDraft(t.line, f.dir, l.presets, f.top, t.keys)
		if t.keys[keyURL] == nil && !t.damaged {
			l.faults = append(l.faults, Fault{File: f.name, Line: t.line, Message: "this [[site]] has no url"})
		}
		if d.Out == Stdout && len(f.sites) > 1 {
			l.faults = append(l.faults, t.keys[keyOut].origin.fault(keyOut, "standard output cannot be used in a file of several sites"))
		}
		l.drafts = append(l.drafts, d)
	}
	return l
}

// draftFor starts a site that has no [[site]].
func (l *loading) draftFor(typed, outDir string) *draft {
	return newDraft(0, outDir, l.presets, l.file.top, l.flags, l.layerOf(keyURL, typed))
}

// layerOf assigns one setting as a flag would.
func (l *loading) layerOf(key, text string) layer {
	s, _ := findSetting(key)
	a, faults := assign(s, []value{{text: text}}, origin{})
	l.faults = append(l.faults, faults...)
	return layer{key: a}
}

// choose lays the flags over the i-th [[site]].
func (l *loading) choose(i int) *draft {
	if d := l.drafts[i]; len(l.flags) > 0 {
		l.drafts[i] = newDraft(d.line, l.file.dir, d.given, l.flags)
	}
	return l.drafts[i]
}

// pick returns the positions of the sites with these ids, or of all.
func (l *loading) pick(ids []string) []int {
	found := map[string]bool{}
	for _, id := range ids {
		found[strings.ToLower(strings.TrimSpace(id))] = false
	}
	var picked, nameless []int
	var known []string
	for i, d := range l.drafts {
		id := strings.ToLower(d.ID)
		if _, wanted := found[id]; len(ids) == 0 || wanted && id != "" {
			picked, found[id] = append(picked, i), true
		} else if id == "" {
			nameless = append(nameless, i)
		}
		if id != "" {
			known = append(known, d.ID)
		}
	}
	maps.DeleteFunc(found, func(_ string, ok bool) bool { return ok })
	for id := range found {
		message := fmt.Sprintf("%s has no site with the id %q", l.file.name, id)
		if len(known) > 0 {
			message += fmt.Sprintf("; the nearest is %q", nearest(id, known))
		}
		l.faults = append(l.faults, Fault{Key: "--site", Message: message})
	}
	if len(found) > 0 {
		// One of these may be the site that was meant: show why it has no id.
		for _, i := range nameless {
			l.faults = append(l.faults, l.drafts[i].faults()...)
		}
	}
	return picked
}

func (l *loading) refuseOneSiteFlags(sites int) {
	for name, a := range l.flags {
		if a.setting.scope == oneSite {
			l.faults = append(l.faults, a.origin.fault(name, fmt.Sprintf("this belongs to one site, and %d are to run; pick one with --site, or set it under each [[site]]", sites)))
			delete(l.flags, name)
		}
	}
}

func (l *loading) finish(chosen []*draft) ([]Site, error) {
	faults := slices.Concat(l.faults, conflicts(l.drafts))
	state, stateErr := l.defaultState()
	for _, d := range chosen {
		faults = append(faults, d.faults()...)
		if d.given[keyState] != nil {
			continue
		}
		d.State = state
		if stateErr != nil && l.needsState {
			faults = append(faults, origin{}.fault(keyState, "name a folder, as there is no default: "+stateErr.Error()))
		}
	}
	if len(faults) > 0 {
		return nil, asError(faults...)
	}
	sites := make([]Site, len(chosen))
	for i, d := range chosen {
		var err error
		if sites[i], err = d.finish(); err != nil {
			return nil, err
		}
	}
	return sites, nil
}

func (l *loading) defaultState() (string, error) {
	if l.file.exists {
		return filepath.Join(l.file.dir, "state"), nil
	}
	return userStateDir()
}
