package publish

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// ResolvePaths returns target with the relative file names of its query
// taken from dir.
func ResolvePaths(target *url.URL, dir string) *url.URL {
	resolved := *target
	options, err := url.ParseQuery(target.RawQuery)
	if err != nil {
		return &resolved // Check reports it
	}
	for _, option := range []string{optionKey, optionKnownHosts, optionCA} {
		name := options.Get(option)
		if name != "" && !filepath.IsAbs(name) && !strings.HasPrefix(name, "~/") {
			options[option][0] = filepath.Join(dir, name)
			resolved.RawQuery = options.Encode()
		}
	}
	return &resolved
}

// localFile is the file that an option names, or empty.
func (a address) localFile(option string) string {
	return expandHome(a.options.Get(option))
}

func expandHome(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return name
}
