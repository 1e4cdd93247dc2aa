package publish

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path"
	"strings"
	"testing"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"
)

const testBucket = "news"

// startS3 starts a store that turns down a request if screen gives an error code for it.
func startS3(t *testing.T, screen func(*http.Request) (code string)) server {
	useEmptyHome(t)
	b, j := bucket{s3mem.New()}, &journal{}
	must(t, b.CreateBucket(testBucket))
	s3 := gofakes3.New(b.Backend).Server()
	actions := map[string]string{http.MethodGet: "read", http.MethodDelete: "remove"}

	srv := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		code := ""
		if j.permit(actions[r.Method], r.URL.Path) != nil {
			code = "AccessDenied"
		} else if screen != nil {
			code = screen(r)
		}
		if code != "" {
			w.WriteHeader(http.StatusForbidden)
			fmt.Fprintf(w, "<Error><Code>%s</Code><Message>No: %s</Message></Error>", code, r.Header.Get("Authorization"))
			return
		}
		if r.Method == http.MethodPut {
			j.record(r.URL.Path)
		}
		s3.ServeHTTP(w, r)
	}))
	config, caFile := certificate(t)
	srv.TLS, srv.Config.ErrorLog = config, log.New(io.Discard, "", 0)
	srv.StartTLS()
	t.Cleanup(srv.Close)

	options := url.Values{"endpoint": {srv.URL}, "region": {"test-1"}, "ca": {caFile}}
	target := &url.URL{Scheme: "s3", User: url.UserPassword(testUser, testPassword), Host: testBucket, Path: testFolder, RawQuery: options.Encode()}
	return server{target, b, j}
}

type bucket struct{ *s3mem.Backend }

func objectKey(name string) string { return path.Join(testFolder, name)[1:] }

func (b bucket) put(t *testing.T, name, data string) {
	meta := map[string]string{"Last-Modified": "Wed, 18 Nov 2026 09:30:00 GMT"}
	_, err := b.PutObject(testBucket, objectKey(name), meta, strings.NewReader(data), int64(len(data)), nil)
	must(t, err)
}

func (b bucket) delete(t *testing.T, name string) {
	_, err := b.DeleteObject(testBucket, objectKey(name))
	must(t, err)
}

func (b bucket) contents(t *testing.T) map[string]string {
	objects, err := b.ListBucket(testBucket, nil, gofakes3.ListBucketPage{})
	must(t, err)
	files := map[string]string{}
	for _, item := range objects.Contents {
		object, err := b.GetObject(testBucket, item.Key, nil)
		must(t, err)
		data, err := io.ReadAll(object.Contents)
		must(t, err)
		files[strings.TrimPrefix(item.Key, objectKey("")+"/")] = string(data)
	}
	return files
}
