package publish

import (
	"net/url"
	"path/filepath"
	"strings"
	"testing"
)

func mustParse(t testing.TB, address string) *url.URL {
	t.Helper()
	u, err := url.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	return u
}

func TestCheckNamesTheFaultAndNoSecret(t *testing.T) {
	for address, want := range map[string]string{
		"https://me:hunter2@example.com/":               "must start with",
		"example.com/www":                               "must start with",
		"sftp:///www":                                   "name a host",
		"sftp://example.com/www":                        "names no user",
		"sftp://me@example.com:/www":                    "colon but no port",
		"sftp://me@example.com:70000/":                  "port must be",
		"sftp://me:12/hunter2@example.com/":             "stray # or @",
		"sftp://me:12?hunter2@example.com/":             "stray # or @",
		"sftp://me:12#hunter2@example.com/":             "stray # or @",
		"ftp://me:hunter2%0D%0A@example.com/":           "line break",
		"ftp://me@example.com/?ca=x":                    "takes no options",
		"sftp://me@example.com/?passphrase=a&hunter2":   "takes key, passphrase",
		"sftp://me@example.com/?passphrase=hunter2%":    "malformed",
		"sftp://me@example.com/?key=a&key=b":            "exactly one value",
		"sftp://me@example.com/?key=":                   "exactly one value",
		"sftp://me@example.com/?host-key=MD5:00":        "SHA256:",
		"s3://localhost:9000/bucket":                    "names a bucket",
		"s3://news.s3.amazonaws.com/":                   "names a bucket",
		"s3://hunter2@news/":                            "or neither",
		"s3://id:hunter2@news/?profile=a":               "not both",
		"s3://news/?endpoint=https://example.com/news":  "endpoint must be",
		"s3://news/?endpoint=ftp://me:hunter2%40a.test": "endpoint must be",
	} {
		err := Check(mustParse(t, address))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("Check(%s) = %v, want %q", address, err, want)
		}
	}
}

func TestCheckName(t *testing.T) {
	for path, ok := range map[string]bool{
		"/www": true, "/www/news.xml": true, "/other.xml/": true,
		"/www/other.xml": false, "/www/news.xml.gz": false, "/www/News.XML": false,
	} {
		if err := CheckName(mustParse(t, "sftp://me@example.com"+path), "news.xml"); (err == nil) != ok {
			t.Errorf("%s: %v, want accepted = %t", path, err, ok)
		}
	}
}

func TestDestination(t *testing.T) {
	t.Setenv("AWS_ENDPOINT_URL_S3", "")
	t.Setenv("AWS_ENDPOINT_URL", "")
	for address, want := range map[string]string{
		"sftp://me:secret@Example.COM/www/?key=k":        "sftp://me@example.com:22/www/news.xml",
		"SFTP://me@example.com:22//www/news.xml":         "sftp://me@example.com:22/www/news.xml",
		"sftp://you@example.com/~/www":                   "sftp://you@example.com:22/~/www/news.xml",
		"sftp://me@[::1]":                                "sftp://me@[::1]:22/~/news.xml",
		"ftps://me:secret@example.com/":                  "ftp://me@example.com:21/news.xml",
		"s3://id:secret@news?region=auto":                "s3://news/news.xml",
		"s3://news/news.xml":                             "s3://news/news.xml",
		"s3://news/a/b/?endpoint=https://Store.example/": "s3://news/a/b/news.xml at store.example",
		"gopher://example.com":                           "",
	} {
		if got := Destination(mustParse(t, address), "news.xml"); got != want {
			t.Errorf("Destination(%s) = %q, want %q", address, got, want)
		}
	}
}

func TestResolvePaths(t *testing.T) {
	dir := t.TempDir()
	got := ResolvePaths(mustParse(t, "sftp://me@example.com/?key=keys/a&known-hosts=~/hosts&passphrase=b"), dir).Query()
	if got.Get("key") != filepath.Join(dir, "keys", "a") || got.Get("known-hosts") != "~/hosts" || got.Get("passphrase") != "b" {
		t.Errorf("got %v", got)
	}
}

func FuzzDestinationIgnoresThePassword(f *testing.F) {
	f.Add("sftp://me:secret@example.com:2222/~/www/news.xml?key=a")
	f.Add("s3://id:secret@news/a?endpoint=store.example")
	f.Fuzz(func(t *testing.T, address string) {
		target, err := url.Parse(address)
		if err != nil || Check(target) != nil || target.User.Username() == "" {
			return
		}
		want := Destination(target, "news.xml")
		target.User = url.UserPassword(target.User.Username(), "another")
		if got := Destination(target, "news.xml"); got != want || got == "" {
			t.Errorf("destination %q became %q", want, got)
		}
	})
}
