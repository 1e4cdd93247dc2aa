package atomicfile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// requireOnly holds the folder of path to that one file, with that text.
func requireOnly(t *testing.T, path, want string) {
	t.Helper()
	entries, err := os.ReadDir(filepath.Dir(path))
	check(t, err)
	if got, err := os.ReadFile(path); string(got) != want || len(entries) != 1 {
		t.Errorf("got %q, %v, among %v", got, err, entries)
	}
}

func TestContentChangesOnlyOnCommit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a", "b", "file")
	check(t, Write(path, []byte("old"), 0o644))
	staged, err := Stage(path, []byte("dropped"), 0o644)
	check(t, err)
	staged.Discard()
	requireOnly(t, path, "old")

	_, err = Stage(path, []byte("of a writer that was killed"), 0o644)
	check(t, err)
	check(t, Write(path, []byte("new"), 0o644))
	requireOnly(t, path, "new")
}

func TestAFolderIsNotReplaced(t *testing.T) {
	dir := t.TempDir()
	if err := Write(dir, nil, 0o644); err == nil || !strings.HasSuffix(err.Error(), dir+": it is a folder") {
		t.Error(err)
	}
}
