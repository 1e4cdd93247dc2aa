package weburl

import (
	"net/url"
	"strings"
)

// A reference is what follows a link's scheme. net/url is too strict to split
// one: it refuses a lone %, and loses %2F beside a character that needs escaping.
type reference struct {
	path, query string
	hasQuery    bool
}

func splitReference(text string) reference {
	text, _, _ = strings.Cut(text, "#")
	path, query, hasQuery := strings.Cut(text, "?")
	return reference{strings.ReplaceAll(path, `\`, "/"), query, hasQuery}
}

// against fills in what a relative reference takes from its base.
func (r reference) against(base *url.URL) reference {
	switch {
	case r.path == "":
		r.path = base.EscapedPath()
		if !r.hasQuery {
			r.query = base.RawQuery
		}
	case r.path[0] != '/':
		path := base.EscapedPath()
		r.path = path[:max(0, strings.LastIndexByte(path, '/'))] + "/" + r.path
	}
	return r
}

// stripControls removes what browsers ignore: spaces and control characters
// around a link, and tabs and line breaks inside it.
func stripControls(href string) string {
	href = strings.TrimFunc(href, func(r rune) bool { return r <= ' ' })
	for _, control := range [...]string{"\t", "\n", "\r"} {
		href = strings.ReplaceAll(href, control, "")
	}
	return href
}

// cutScheme returns the scheme in lower case, or "" if text has none.
func cutScheme(text string) (scheme, rest string) {
	for i := range len(text) {
		switch c := text[i]; {
		case isLetter(c):
		case i > 0 && (isDigit(c) || c == '+' || c == '-' || c == '.'):
		case i > 0 && c == ':':
			return strings.ToLower(text[:i]), text[i+1:]
		default:
			return "", text
		}
	}
	return "", text
}

func cutAuthority(text string) (authority, path string) {
	text = strings.TrimLeft(text, "/")
	if i := strings.IndexByte(text, '/'); i >= 0 {
		return text[:i], text[i:]
	}
	return text, ""
}

// removeDotSegments resolves "." and "..". Unlike path.Clean it keeps doubled
// and trailing slashes, which servers may tell apart.
func removeDotSegments(path string) string {
	if path == "" {
		return "/"
	}
	if !strings.Contains(path, "/.") {
		return path
	}
	var kept []string
	segments := strings.Split(path[1:], "/")
	for i, segment := range segments {
		if segment == ".." && len(kept) > 0 {
			kept = kept[:len(kept)-1]
		}
		if segment != "." && segment != ".." {
			kept = append(kept, segment)
		} else if i == len(segments)-1 {
			kept = append(kept, "")
		}
	}
	return "/" + strings.Join(kept, "/")
}

func isLetter(c byte) bool { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
