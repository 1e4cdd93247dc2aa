package serve

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/newsmap/newsmap/sitemap"
)

// A document is one file, with all the work of sending it done beforehand.
type document struct {
	plain, zipped []byte
	hash          string
	modified      time.Time
}

// storedDocument makes a document of a file's content, gzipped or not.
func storedDocument(data []byte, modified time.Time) (*document, error) {
	reader, err := gzip.NewReader(bytes.NewReader(data))
	if errors.Is(err, gzip.ErrHeader) {
		return newDocument(data, compress(data), modified), nil
	} else if err != nil {
		return nil, err
	}
	plain, err := io.ReadAll(reader)
	return newDocument(plain, data, modified), err
}

func newDocument(plain, zipped []byte, modified time.Time) *document {
	sum := sha256.Sum256(zipped)
	return &document{plain: plain, zipped: zipped, hash: hex.EncodeToString(sum[:12]), modified: modified.Truncate(time.Second)}
}

func compress(plain []byte) []byte {
	var zipped bytes.Buffer
	writer := gzip.NewWriter(&zipped)
	_, _ = writer.Write(plain) // a bytes.Buffer takes everything
	_ = writer.Close()
	return bytes.Clone(zipped.Bytes())
}

// send answers a request for the document by the given name.
func (d *document) send(w http.ResponseWriter, r *http.Request, name string) {
	body, contentType, tag := d.plain, "application/xml; charset=utf-8", d.hash
	if sitemap.IsGzipName(name) {
		body, contentType, tag = d.zipped, "application/gzip", tag+"-gzip"
	} else {
		addVary(w.Header(), "Accept-Encoding")
		if acceptsGzip(r.Header) {
			body, tag, w = d.zipped, tag+"-gzip", gzipLabeller{w}
		}
	}
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("ETag", `"`+tag+`"`)
	modified := d.modified
	if now := time.Now(); modified.After(now) {
		modified = now // RFC 9110, 8.8.2.1
	}
	http.ServeContent(w, r, "", modified, bytes.NewReader(body))
}

// addVary keeps to one line, since some caches read only one.
func addVary(header http.Header, name string) {
	header.Set("Vary", strings.Join(append(header.Values("Vary"), name), ", "))
}

// A gzipLabeller sets Content-Encoding at the last moment, since
// http.ServeContent gives no Content-Length if it sees that header.
type gzipLabeller struct{ http.ResponseWriter }

func (w gzipLabeller) WriteHeader(status int) {
	if status == http.StatusOK || status == http.StatusPartialContent {
		w.Header().Set("Content-Encoding", "gzip")
	}
	w.ResponseWriter.WriteHeader(status)
}

// acceptsGzip follows RFC 9110, 12.5.3: a weight of 0 refuses, and * stands for the codings not named.
func acceptsGzip(header http.Header) bool {
	byWildcard := false
	for offer := range strings.SplitSeq(strings.ToLower(strings.Join(header.Values("Accept-Encoding"), ",")), ",") {
		coding, parameter, _ := strings.Cut(offer, ";")
		weight, err := strconv.ParseFloat(strings.TrimPrefix(strings.TrimSpace(parameter), "q="), 64)
		accepted := err != nil || weight > 0
		switch strings.TrimSpace(coding) {
		case "gzip", "x-gzip":
			return accepted
		case "*":
			byWildcard = accepted
		}
	}
	return byWildcard
}
