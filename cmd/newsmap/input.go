package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const stdinName = "-"

// namesFile tells a file from an address typed without its scheme. A mistyped file name causes no request.
func namesFile(arg string) bool {
	if strings.Contains(arg, "://") {
		return false
	}
	if _, err := os.Stat(arg); err == nil || arg == stdinName {
		return true
	}
	first, _, _ := strings.Cut(strings.TrimSpace(arg), "/")
	isHost := strings.ContainsAny(first, ".:") && !strings.HasPrefix(first, ".") && !strings.Contains(first, `\`) || first == "localhost"
	return !isHost || slices.Contains([]string{".html", ".htm", ".xhtml", ".xml", ".gz", ".txt"}, strings.ToLower(filepath.Ext(first)))
}

// readInput reads a file, or standard input for "-", and refuses one of more than limit bytes.
func (a *app) readInput(path string, limit int64) ([]byte, error) {
	input := a.stdin
	var data bytes.Buffer
	if path != stdinName {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		if info, err := file.Stat(); err == nil {
			data.Grow(int(min(info.Size(), limit)) + bytes.MinRead)
		}
		input = file
	}
	size, err := data.ReadFrom(io.LimitReader(input, limit+1))
	if err == nil && size > limit {
		err = fmt.Errorf("%s is larger than the limit of %d MiB", path, limit>>20)
	}
	return data.Bytes(), err
}
