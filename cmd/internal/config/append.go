package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/gofrs/flock"
	"golang.org/x/net/html/charset"

	"github.com/newsmap/newsmap/crawl/weburl"
	"github.com/newsmap/newsmap/sitemap/atomicfile"
)

// SiteBlock is a [[site]] to add to a file. Its text may come from the site:
// none of it can end a string or a comment, or name a variable.
type SiteBlock struct {
	URL     string
	Comment string // above the [[site]] line; may have several lines
	Keys    []Key  // below the url
}

// Key is one setting of a SiteBlock.
type Key struct {
	Name         string
	Values       []string // one, or any number for a repeatable setting
	Comment      string   // above the key; may have several lines
	CommentedOut bool     // a proposal for a person to confirm
	Variables    bool     // ${NAME} in Values is meant as a variable
}

// AppendSite adds a block to the end of the file at path, creating it if need
// be, unless the URL has its [[site]] already. What the file held stays byte
// for byte, and nothing is written unless the result loads.
func AppendSite(path string, block SiteBlock) (added bool, err error) {
	u, err := weburl.Parse(block.URL)
	if err != nil {
		return false, asError(Fault{Key: keyURL, Message: err.Error()})
	}
	absolute, err := filepath.Abs(path)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(absolute), 0o755)
	}
	if err != nil {
		return false, fileError(path, err)
	}
	// Where folders can be locked, sites added at the same moment all arrive.
	lock := flock.New(filepath.Dir(absolute), flock.SetFlag(os.O_RDONLY))
	_ = lock.Lock()
	defer lock.Close()

	data, err := readBytes(absolute)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, fileError(path, err)
	}
	before := newLoading(parseFile(path, absolute, data))
	if _, err := before.finish(nil); err != nil {
		return false, err
	}
	if _, ok := siteAt(before.drafts, u); ok {
		return false, nil
	}
	if data, err = appendText(data, block.text()); err != nil {
		return false, fileError(path, err)
	}
	after := newLoading(parseFile(path, absolute, data))
	for _, d := range after.drafts[len(before.drafts):] {
		after.faults = append(after.faults, d.publishFaults()...)
	}
	if _, err := after.finish(nil); err != nil {
		return false, err
	}
	if err := replaceFile(absolute, data); err != nil {
		return false, fileError(path, err)
	}
	return true, nil
}

// replaceFile keeps the file's mode, which may be guarding passwords.
func replaceFile(path string, data []byte) error {
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	return atomicfile.Write(path, data, mode)
}

// appendText adds text after a blank line, in the encoding and with the line ends of data.
func appendText(data []byte, text string) ([]byte, error) {
	encoding, _, _ := charset.DetermineEncoding(data, "text/plain; charset=utf-8")
	old, err := encoding.NewDecoder().String(string(data))
	if err != nil {
		return nil, err
	}
	switch lines := strings.ReplaceAll(strings.TrimPrefix(old, "\ufeff"), "\r", ""); {
	case lines == "" || strings.HasSuffix(lines, "\n\n"):
	case strings.HasSuffix(lines, "\n"):
		text = "\n" + text
	default:
		text = "\n\n" + text
	}
	if strings.Contains(old, "\r\n") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	encoded, err := encoding.NewEncoder().Bytes([]byte(text))
	if len(data)+len(encoded) > maxFileBytes {
		return nil, errTooLarge
	}
	return slices.Concat(data, encoded), err
}

func (b SiteBlock) text() string {
	text := commentLines(b.Comment) + "[[site]]\n" + Key{Name: keyURL, Values: []string{b.URL}}.text()
	for _, key := range b.Keys {
		text += key.text()
	}
	return text
}

func (k Key) text() string {
	items := make([]string, len(k.Values))
	for i, item := range k.Values {
		if !k.Variables {
			item = escapeVariables(item)
		}
		items[i] = quote(item)
	}
	written := strings.Join(items, ", ")
	switch s, known := findSetting(k.Name); {
	case known && s.repeats || len(items) > 1:
		written = "[" + written + "]"
	case len(items) == 0:
		written = `""`
	case known && s.kind == kindNumber && wholeNumber.MatchString(k.Values[0]):
		written = strings.TrimLeft(digitsOf(k.Values[0]), "0")
	}
	line := fmt.Sprintf("%s = %s\n", oneLine(k.Name), written)
	if k.CommentedOut {
		line = "# " + line
	}
	return commentLines(k.Comment) + line
}

// quote writes a TOML basic string; after oneLine only these two characters need an escape.
func quote(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(oneLine(text)) + `"`
}

func commentLines(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(strings.TrimSpace("# "+oneLine(line)) + "\n")
	}
	return out.String()
}

// oneLine turns what would break or reorder a line into spaces, and invalid UTF-8 into U+FFFD.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			return ' '
		}
		return r
	}, text)
}
