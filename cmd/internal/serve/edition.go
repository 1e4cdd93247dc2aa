package serve

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/newsmap/newsmap/sitemap"
)

// errUnfit marks files that must not be served: someone else's, or cut short.
var errUnfit = errors.New("not a whole sitemap of ours")

// An edition is a sitemap's files as they stood on disk at one moment. A nil one is none.
type edition struct {
	// documents are by file name. There are none if any file is unfit, which is worth remembering too.
	documents map[string]*document
	index     *index // nil for a single file
	stamps    []stamp
}

// A stamp tells whether a file has been replaced or changed since it was read.
type stamp struct {
	path string
	info fs.FileInfo
}

func (s stamp) isStale() bool {
	info, err := os.Stat(s.path)
	return err != nil || !os.SameFile(info, s.info) || info.Size() != s.info.Size() || !info.ModTime().Equal(s.info.ModTime())
}

func (e *edition) isCurrent() bool {
	return e != nil && !slices.ContainsFunc(e.stamps, stamp.isStale)
}

// readEdition reads the sitemap at out and its parts, again if a run replaces them meanwhile.
func readEdition(out string) *edition {
	const attempts = 5
	for attempt := 1; ; attempt++ {
		e := &edition{documents: map[string]*document{}}
		switch err := e.read(out); {
		case attempt < attempts && !e.isCurrent():
		case err == nil:
			return e
		case errors.Is(err, errUnfit):
			return &edition{stamps: e.stamps}
		default:
			return nil
		}
	}
}

func (e *edition) read(out string) error {
	main, locs, err := e.readFile(out)
	if err != nil || len(locs) == 0 {
		return err
	}
	e.index = &index{stored: main}
	for _, loc := range locs {
		name, ok := sitemap.FileName(loc)
		if !ok || !sitemap.IsPart(filepath.Base(out), name) {
			return errUnfit
		}
		if _, _, err := e.readFile(filepath.Join(filepath.Dir(out), name)); err != nil {
			return err
		}
		e.index.parts = append(e.index.parts, name)
	}
	return nil
}

// readFile adds a file to the edition. If it is an index, locs are the addresses that it names.
func (e *edition) readFile(path string) (doc *document, locs []string, err error) {
	data, info, err := readStart(path, sitemap.MaxBytes+1)
	if err != nil {
		return nil, nil, err
	}
	e.stamps = append(e.stamps, stamp{path, info})
	if !sitemap.IsOurs(data) {
		return nil, nil, errUnfit
	}
	for item, err := range sitemap.Items(bytes.NewReader(data)) {
		if err != nil {
			return nil, nil, errUnfit
		}
		if item.IsSitemap {
			locs = append(locs, item.Loc)
		}
	}
	if doc, err = storedDocument(data, info.ModTime()); err != nil {
		return nil, nil, errUnfit
	}
	e.documents[filepath.Base(path)] = doc
	return doc, locs, nil
}

// readStart reads up to limit bytes of a regular file, and describes the very file that it read.
func readStart(path string, limit int64) ([]byte, fs.FileInfo, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, nil, fs.ErrNotExist // opening a pipe would block
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, nil, err
	}
	data := make([]byte, min(info.Size(), limit))
	_, err = io.ReadFull(file, data)
	return data, info, err
}

// succeed dates each changed file after the one that it replaces. Otherwise
// If-Modified-Since would miss a change within one second, or an older file put back.
func (e *edition) succeed(previous *edition) {
	if e == nil || previous == nil {
		return
	}
	for name, doc := range e.documents {
		switch old := previous.documents[name]; {
		case old == nil:
		case old.hash == doc.hash:
			doc.modified = old.modified
		case !doc.modified.After(old.modified):
			doc.modified = old.modified.Add(time.Second)
		}
	}
}

func (e *edition) size() (size int) {
	if e != nil {
		for _, doc := range e.documents {
			size += cap(doc.plain) + cap(doc.zipped)
		}
	}
	return size
}
