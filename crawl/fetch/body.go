package fetch

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
)

const (
	gzipMagic = "\x1f\x8b"
	// maxGzipLayers allows for a .gz file that the server compresses again.
	maxGzipLayers = 2
)

// unreadTypes start the media types whose bodies are not worth their bandwidth.
var unreadTypes = []string{
	"image/", "video/", "audio/", "font/", "application/pdf", "application/zip", "application/epub",
	"application/msword", "application/vnd.ms-", "application/vnd.openxmlformats", "application/vnd.oasis",
}

// openBody returns a reader of resp's body, gunzipped and under req's limit.
func openBody(resp *http.Response, req Request) (io.Reader, error) {
	if !isSuccess(resp.StatusCode) {
		return excerpt(resp.Body), nil
	}
	switch coding := strings.ToLower(resp.Header.Get("Content-Encoding")); coding {
	case "br", "zstd", "deflate", "compress":
		return nil, fmt.Errorf("%w: it is compressed with %s, which was not asked for", ErrMediaType, coding)
	}
	limit := cmp.Or(req.MaxBytes, MaxPageBytes)
	if req.isRobots {
		return io.LimitReader(gunzipped(resp.Body), limit), nil
	}
	mediaType, _, _ := strings.Cut(strings.ToLower(resp.Header.Get("Content-Type")), ";")
	if slices.ContainsFunc(unreadTypes, func(prefix string) bool { return strings.HasPrefix(mediaType, prefix) }) {
		return nil, fmt.Errorf("%w: it is %.80q", ErrMediaType, mediaType)
	}
	tooLarge := &TooLargeError{URL: req.URL.String(), Limit: limit}
	if resp.ContentLength > limit {
		return nil, tooLarge
	}
	return capped(gunzipped(capped(resp.Body, tooLarge)), tooLarge), nil
}

type readerFunc func(p []byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

// excerpt reads as much of an error page as comes easily. Its status is the answer, whatever befalls its body.
func excerpt(body io.Reader) io.Reader {
	body = io.LimitReader(gunzipped(body), MaxErrorBytes)
	return readerFunc(func(p []byte) (int, error) {
		n, err := body.Read(p)
		if err != nil {
			err = io.EOF
		}
		return n, err
	})
}

func capped(body io.Reader, tooLarge *TooLargeError) io.Reader {
	var total int64
	return readerFunc(func(p []byte) (int, error) {
		n, err := body.Read(p)
		if total += int64(n); total > tooLarge.Limit {
			return 0, tooLarge
		}
		return n, err
	})
}

// gunzipped goes by the bytes, since headers and file names often say gzip when it is not, and the reverse.
func gunzipped(body io.Reader) io.Reader {
	for range maxGzipLayers {
		body = &gzipLayer{source: bufio.NewReader(body)}
	}
	return body
}

// A gzipLayer undoes one layer of gzip, if there is one. It ignores what follows
// the last member, where scripts tend to leave a newline or a comment.
type gzipLayer struct {
	source  *bufio.Reader
	member  *gzip.Reader // nil if the source is not gzip
	started bool
	err     error
}

func (g *gzipLayer) Read(p []byte) (n int, err error) {
	if !g.started {
		g.started = true
		_, g.err = g.nextMember()
	}
	switch {
	case g.err != nil:
		return 0, g.err
	case g.member == nil:
		return g.source.Read(p)
	}
	for n == 0 && g.err == nil && len(p) > 0 {
		if n, g.err = g.member.Read(p); !errors.Is(g.err, io.EOF) {
			break
		}
		if found, err := g.nextMember(); found || err != nil {
			g.err = err
		}
	}
	return n, g.err
}

func (g *gzipLayer) nextMember() (found bool, err error) {
	magic, err := g.source.Peek(len(gzipMagic))
	if err != nil && !errors.Is(err, io.EOF) {
		return false, err
	}
	if string(magic) != gzipMagic {
		return false, nil
	}
	if g.member == nil {
		g.member = new(gzip.Reader)
	}
	err = g.member.Reset(g.source)
	g.member.Multistream(false)
	return true, err
}
