package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxFileBytes is the size of the largest configuration file: some 100,000 sites.
const maxFileBytes = 32 << 20

var errTooLarge = fmt.Errorf("a configuration file is at most %d MiB", maxFileBytes>>20)

// A file is a parsed newsmap.toml.
type file struct {
	name   string // as the user gave it
	dir    string // absolute
	exists bool
	top    layer
	sites  []*table
	faults []Fault
}

// A table is one [[site]].
type table struct {
	line    int
	keys    layer
	damaged bool // a line of it could not be read, so a key may only seem to be missing
}

// readBytes returns a file as it is stored.
func readBytes(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxFileBytes+1))
	if len(data) > maxFileBytes {
		return nil, errTooLarge
	}
	return data, err
}

// fileError reports a failure to read or write the file as a whole.
func fileError(name string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return asError(Fault{File: name, Message: "no such file"})
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return asError(Fault{File: name, Message: err.Error()})
}

// parseFile reads as much as it can, and gathers what is wrong in faults.
func parseFile(name, path string, data []byte) *file {
	f := &file{name: name, dir: filepath.Dir(path), exists: true, top: layer{}}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		f.faults = append(f.faults, Fault{File: name, Message: err.Error()})
		return f
	}
	r := fileReader{file: f, text: text, lineStarts: lineStarts(text), table: &table{keys: f.top}, atTop: true}
	for r.offset < len(text) {
		r.readUntilFault()
	}
	return f
}
