package config

import (
	"errors"
	"io/fs"
	"path/filepath"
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
