//go:build unix

package sitemap

import (
	"errors"
	"maps"
	"syscall"
	"testing"
)

// A limit on the size of files fails a write as a full disk does.
func TestFailedSaveLeavesEveryFileAsItWas(t *testing.T) {
	dir := t.TempDir()
	must(Save(dir, must(Build(articles(MaxNews+1), layout)), false))
	before := contents(dir)
	files := []File{{"news-part-1.xml", []byte(ownComment)}, {"news-part-2.xml", make([]byte, 2<<20)}, {"news.xml", []byte(ownComment)}}

	var usual syscall.Rlimit
	must(0, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	must(0, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: usual.Max}))
	changed, err := Save(dir, files, false)
	must(0, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))

	if changed || !errors.Is(err, syscall.EFBIG) || !maps.Equal(contents(dir), before) {
		t.Errorf("got %v, %v, and %d files", changed, err, len(contents(dir)))
	}
}
