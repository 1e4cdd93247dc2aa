// Package atomicfile replaces files so that a reader sees either the old
// content or the new, whatever happens to the writer.
package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
)

// Write replaces the file at path, or creates it and its folder. If path is a
// symbolic link, the link stays and its target is replaced.
//
// Write also clears what a killed writer of the same path left behind, so of
// two writers at once one may fail. The file is whole either way.
func Write(path string, data []byte, perm fs.FileMode) error {
	if target, err := resolve(path); err == nil {
		Sweep(filepath.Dir(target), func(name string) bool { return name == filepath.Base(target) })
	}
	return WriteOften(path, data, perm)
}

// WriteOften is Write without the clearing, which reads the whole folder. The caller should Sweep now and then.
func WriteOften(path string, data []byte, perm fs.FileMode) error {
	staged, err := Stage(path, data, perm)
	if err != nil {
		return err
	}
	defer staged.Discard()
	return staged.Commit()
}

// Staged is new content that is safely on disk but not yet in place. Staging
// several files before committing any keeps a full disk from leaving a mixture.
type Staged struct {
	path, target, temp string
}

// Stage does all of WriteOften but the last step. The caller must Commit or Discard.
func Stage(path string, data []byte, perm fs.FileMode) (*Staged, error) {
	target, err := resolve(path)
	if err != nil {
		return nil, writeError(path, err)
	}
	dir, name := filepath.Dir(target), filepath.Base(target)
	if err := makeFolder(dir); err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", path, err)
	}
	temp, err := os.CreateTemp(dir, "."+name+tempMark+"*")
	if err != nil {
		return nil, writeError(path, err)
	}
	staged := &Staged{path: path, target: target, temp: temp.Name()}
	if err := fill(temp, data, perm); err != nil {
		staged.Discard()
		return nil, writeError(path, err)
	}
	return staged, nil
}

// Commit puts the new content in place.
func (s *Staged) Commit() error {
	if err := atomic.ReplaceFile(s.temp, s.target); err != nil {
		return writeError(s.path, err)
	}
	return nil
}

// Discard drops the new content. After Commit it does nothing.
func (s *Staged) Discard() {
	_ = os.Remove(s.temp) // at worst, the next Sweep gets it
}

// tempMark stands between a file's name and the random end of its temporary one.
const tempMark = ".newsmap-tmp-"

// Sweep removes the temporary files that killed writers left in dir, for the
// file names that match. What it cannot remove does no harm, and stays.
func Sweep(dir string, match func(name string) bool) {
	folder, err := os.Open(dir)
	if err != nil {
		return
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(0)
	for _, temp := range names {
		if name, _, ok := strings.Cut(temp, tempMark); ok && strings.HasPrefix(name, ".") && match(name[1:]) {
			_ = os.Remove(filepath.Join(dir, temp))
		}
	}
}

func fill(f *os.File, data []byte, perm fs.FileMode) error {
	defer f.Close()
	if _, err := f.Write(data); err != nil {
		return err
	}
	// Some mounts have no modes and refuse this; their files are as readable as they can be.
	_ = f.Chmod(perm)
	if err := f.Sync(); err != nil {
		return err
	}
	return f.Close()
}

// maxLinks ends a loop of symbolic links.
const maxLinks = 40

// resolve follows symbolic links to a regular file, which need not exist yet.
func resolve(path string) (string, error) {
	for range maxLinks {
		dir, name := filepath.Split(path)
		if actual, err := filepath.EvalSymlinks(dir + "."); err == nil {
			path = filepath.Join(actual, name)
		}
		info, err := os.Lstat(path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return path, nil
		case err != nil:
			return "", err
		case info.Mode().IsRegular():
			return path, nil
		case info.IsDir():
			return "", errors.New("it is a folder")
		case info.Mode()&fs.ModeSymlink == 0:
			return "", errors.New("it is not a regular file")
		}
		target, err := os.Readlink(path)
		if err != nil {
			return "", err
		}
		if !filepath.IsAbs(target) {
			target = filepath.Dir(path) + string(filepath.Separator) + target
		}
		path = target
	}
	return "", errors.New("too many symbolic links")
}

// makeFolder is os.MkdirAll, except that a web server can enter the new
// folders whatever the umask.
func makeFolder(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) || filepath.Dir(dir) == dir {
		return err
	}
	if err := makeFolder(filepath.Dir(dir)); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	_ = os.Chmod(dir, 0o755) // as in fill
	return nil
}

// writeError names the file that the caller asked for, not the temporary one.
func writeError(path string, err error) error {
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
