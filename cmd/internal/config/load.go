package config

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// ForURL returns the site of a command that was given a URL. That is the
// [[site]] it belongs to, with that site's own URL, or else the URL with the
// file's defaults. Flags beat both.
func (f *Flags) ForURL(typed string) (Site, error) {
	l, err := f.load(f.config == "")
	if err != nil {
		return Site{}, err
	}
	d := l.draftFor(typed, "")
	if i, ok := owner(l.drafts, d.URL); ok {
		d = l.choose(i)
	} else if f.values[keyOut] != nil {
		l.drafts = append(l.drafts, d) // it must not overwrite a configured site's file
	}
	return f.finishOne(l, d)
}

// ForNewSite is ForURL for a URL that is about to be added to the file. The
// file need not exist yet, and only a [[site]] of that very URL counts, not one
// for a path above it; Site.FromFile tells whether there is one.
func (f *Flags) ForNewSite(typed string) (Site, error) {
	l, err := f.load(true)
	if err != nil {
		return Site{}, err
	}
	d := l.draftFor(typed, l.file.dir)
	if i, ok := siteAt(l.drafts, d.URL); ok {
		d = l.choose(i)
	}
	return f.finishOne(l, d)
}

// Loose returns the file's defaults and the flags, for a command that has no URL.
func (f *Flags) Loose() (Site, error) {
	l, err := f.load(f.config == "")
	if err != nil {
		return Site{}, err
	}
	return f.finishOne(l, newDraft(0, "", l.presets, l.file.top, l.flags))
}

// Sites returns the sites with these ids, or all if none is named, that fall
// in the shard, in the order of the file. It reads the file anew on each call.
func (f *Flags) Sites(ids []string, shard Shard) ([]Site, error) {
	l, err := f.load(f.config == "")
	switch {
	case err != nil:
		return nil, err
	case !l.file.exists:
		return nil, asError(Fault{File: l.file.name, Message: "no such file here; give a site's URL, name a file with --config, or start one with newsmap init URL"})
	case len(l.drafts) == 0 && len(l.faults) == 0:
		return nil, asError(Fault{File: l.file.name, Message: "the file has no [[site]]; add one with newsmap init URL"})
	}
	picked := l.pick(ids)
	if len(picked) > 1 {
		l.refuseOneSiteFlags(len(picked))
	}
	var chosen []*draft
	for _, i := range picked {
		// A site whose id is unknown cannot be left to another shard.
		if id := l.drafts[i].ID; id == "" || shard.holds(id) {
			chosen = append(chosen, l.choose(i))
		}
	}
	return l.finish(chosen)
}

// A loading is one pass over the file and the flags.
type loading struct {
	file           *file
	presets, flags layer
	drafts         []*draft // one for each [[site]]; flags reach only those chosen
	faults         []Fault
	needsState     bool
}

func (f *Flags) load(mayBeMissing bool) (*loading, error) {
	name := f.Path()
	path, err := filepath.Abs(name)
	if err != nil {
		return nil, fileError(name, err)
	}
	data, err := readBytes(path)
	if err != nil && (!mayBeMissing || !errors.Is(err, fs.ErrNotExist)) {
		return nil, fileError(name, err)
	}
	l := newLoading(parseFile(name, path, data))
	l.file.exists = err == nil
	l.needsState = f.values[keyState] != nil
	flags, faults := f.layer()
	l.flags, l.faults = flags, append(l.faults, faults...)
	return l, nil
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
	s, _ := findSetting(keyURL)
	a, faults := assign(s, []value{{text: typed}}, origin{})
	l.faults = append(l.faults, faults...)
	return newDraft(0, outDir, l.presets, l.file.top, l.flags, layer{keyURL: a})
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

// finishOne spares a command that cannot upload or alert the secrets for doing so.
func (f *Flags) finishOne(l *loading, d *draft) (Site, error) {
	if f.values[keyPublish] == nil {
		delete(d.given, keyPublish)
		d.Publish = nil
	}
	if f.values[keyNotify] == nil {
		delete(d.given, keyNotify)
		d.Notify = ""
	}
	sites, err := l.finish([]*draft{d})
	if err != nil {
		return Site{}, err
	}
	return sites[0], nil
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
