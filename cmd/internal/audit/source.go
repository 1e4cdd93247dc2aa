package audit

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"

	"github.com/newsmap/newsmap/sitemap"
)

// A Source is a sitemap to validate. Path alone is a file, URL alone is fetched,
// and neither is standard input, whose bytes are Data.
type Source struct {
	Path string
	URL  *url.URL
	Data []byte // the content, if the caller has it already
}

// An opener fetches a sitemap. It returns the address that served it, after any
// redirects, and an error for any answer but a success.
type opener func(ctx context.Context, u *url.URL) (body []byte, served *url.URL, err error)

// String returns the name that findings give the source.
func (s Source) String() string {
	switch {
	case s.URL != nil:
		return s.URL.Redacted()
	case s.Path != "":
		return s.Path
	}
	return "standard input"
}

// open returns the source's content and, if it is on the web, its address.
func (s Source) open(ctx context.Context, fetch opener) (io.ReadCloser, *url.URL, error) {
	switch {
	case s.Data == nil && s.URL != nil:
		body, served, err := fetch(ctx, s.URL)
		return io.NopCloser(bytes.NewReader(body)), served, err
	case s.Data == nil && s.Path != "":
		file, err := os.Open(s.Path)
		return file, nil, err
	}
	return io.NopCloser(bytes.NewReader(s.Data)), s.URL, nil
}

// hasParts reports whether the parts of an index from this source can be found.
func (s Source) hasParts() bool { return s.URL != nil || s.Path != "" }

// part returns the source of a sitemap that the index s names. That of a file is
// a file beside it: no file leads to a request, or to another folder.
func (s Source) part(loc string) (Source, error) {
	if s.URL != nil {
		u, err := url.Parse(loc)
		return Source{URL: u}, err
	}
	name, ok := sitemap.FileName(loc)
	if !ok {
		return Source{}, errors.New("its URL ends in no file name to look for beside the index")
	}
	path := filepath.Join(filepath.Dir(s.Path), name)
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return Source{}, fmt.Errorf("there is no file %s beside the index", name)
	}
	return Source{Path: path}, nil
}
