package config

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/newsmap/newsmap/cmd/internal/publish"
	"github.com/newsmap/newsmap/sitemap"
)

// conflicts finds sites that would overwrite each other. It ignores case, as
// the file systems of macOS and Windows do.
func conflicts(drafts []*draft) []Fault {
	var faults []Fault
	var distinct []*draft
	ids := map[string]*draft{}
	for _, d := range drafts {
		id := strings.ToLower(d.ID)
		if other := ids[id]; other != nil && id != "" {
			faults = append(faults, clash(keyID, d, other, "has the same id; give each an id of its own"))
			continue // the default out would only say so again
		}
		ids[id], distinct = d, append(distinct, d)
	}
	faults = append(faults, overwrites(distinct, keyOut, localPlace)...)
	return append(faults, overwrites(distinct, keyPublish, remotePlace)...)
}

// A placeFunc identifies where a site would put a file of this name, or returns "" for nowhere.
type placeFunc func(d *draft, name string) string

func localPlace(d *draft, name string) string {
	if d.Out == "" || d.Out == Stdout {
		return ""
	}
	return strings.ToLower(filepath.Join(filepath.Dir(d.Out), name))
}

func remotePlace(d *draft, name string) string {
	if d.Publish == nil {
		return ""
	}
	return publish.Destination(d.Publish, name)
}

func overwrites(drafts []*draft, key string, place placeFunc) []Fault {
	var faults []Fault
	taken := map[string]*draft{}
	for _, d := range drafts {
		if at := place(d, d.fileName()); taken[at] != nil {
			faults = append(faults, clash(key, d, taken[at], "writes the same file"))
		} else if at != "" {
			taken[at] = d
		}
	}
	for _, d := range drafts {
		for _, index := range indexesOf(d.fileName()) {
			if other := taken[place(d, index)]; other != nil {
				faults = append(faults, clash(key, d, other, "writes a sitemap whose index parts may take the other's name"))
			}
		}
	}
	return faults
}

// indexesOf lists the main files that could have a part of this name. Trying
// the name's own abridgements saves comparing every site with every other.
func indexesOf(name string) []string {
	var indexes []string
	for cut := range len(name) {
		if name[cut] != '-' {
			continue
		}
		_, extension, hasExtension := strings.Cut(name[cut:], ".")
		index := name[:cut]
		if hasExtension {
			index += "." + extension
		}
		if sitemap.IsPart(index, name) {
			indexes = append(indexes, index)
		}
	}
	return indexes
}

// clash blames the line or flag that gave d's value, or its URL if the value is a default.
// It names no value: any of them may come from a variable.
func clash(key string, d, other *draft, problem string) Fault {
	subject := fmt.Sprintf("the [[site]] on line %d", other.line)
	if !other.FromFile {
		subject = "the site given as a URL"
	}
	var at origin
	if a := cmp.Or(d.given[key], d.given[keyURL]); a != nil {
		at = a.origin
	}
	return at.fault(key, subject+" "+problem)
}
