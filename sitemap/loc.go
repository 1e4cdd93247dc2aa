package sitemap

import (
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/idna"
)

// checkLoc says why loc may not stand in a <loc>, if it may not.
func checkLoc(loc string) error {
	if _, err := parseLoc(loc); err != nil {
		return fmt.Errorf("the URL %s %w", quote(loc), err)
	}
	if char := unescaped(loc); char != "" {
		return fmt.Errorf("the URL %s holds %s, which must be percent-encoded (or punycode, in a host name)", quote(loc), quote(char))
	}
	return nil
}

// parseLoc parses the value of a <loc>. Its errors complete a sentence that
// starts with the URL.
func parseLoc(loc string) (*url.URL, error) {
	if len(loc) > MaxLoc && utf8.RuneCountInString(loc) > MaxLoc {
		return nil, fmt.Errorf("is longer than %d characters", MaxLoc)
	}
	if strings.ContainsFunc(loc, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }) {
		return nil, errors.New("holds a space or a control character")
	}
	u, err := url.Parse(loc)
	if cause, ok := errors.AsType[*url.Error](err); ok {
		return nil, fmt.Errorf("cannot be read: %w", cause.Err)
	}
	if u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return nil, errors.New("does not start with http:// or https:// and a host")
	}
	return u, nil
}

// unescaped returns the first character of loc that should have been
// percent-encoded, or "".
func unescaped(loc string) string {
	for i, r := range loc {
		if r == '%' {
			if _, ok := leadingEscape(loc[i:]); !ok {
				return "%"
			}
		} else if r > '~' || r == '"' || r == '<' || r == '>' {
			return string(r)
		}
	}
	return ""
}

// Key returns what all spellings of one URL have in common. It ignores
// padding, the case of the scheme and host, a default port, a fragment, and
// whether a character that has no meaning in URLs is percent-encoded.
func Key(loc string) string {
	loc, _, _ = strings.Cut(strings.TrimSpace(loc), "#")
	origin, rest := splitOrigin(loc)
	if origin != "" && !strings.HasPrefix(rest, "/") {
		rest = "/" + rest
	}
	sameOrigin, sameRest := normalOrigin(origin), decodeUnreserved(rest)
	if sameOrigin == origin && len(origin)+len(sameRest) == len(loc) && strings.HasSuffix(loc, sameRest) {
		return loc // the usual case needs no copy
	}
	return sameOrigin + sameRest
}

// splitOrigin cuts an absolute URL after its host and port.
func splitOrigin(loc string) (origin, rest string) {
	_, tail, ok := strings.Cut(loc, "://")
	if !ok {
		return "", loc
	}
	if i := strings.IndexAny(tail, "/?"); i >= 0 {
		return loc[:len(loc)-len(tail)+i], tail[i:]
	}
	return loc, ""
}

func normalOrigin(origin string) string {
	origin = strings.ToLower(origin)
	scheme, host, _ := strings.Cut(origin, "://")
	if len(host) <= MaxLoc && unescaped(host) != "" {
		if ascii, err := idna.ToASCII(host); err == nil {
			origin = scheme + "://" + ascii
		}
	}
	if scheme == "https" {
		return strings.TrimSuffix(origin, ":443")
	}
	return strings.TrimSuffix(origin, ":80")
}

// decodeUnreserved decodes the escapes in s, except those of the characters
// that give a URL its structure, which it writes in capitals.
func decodeUnreserved(s string) string {
	if !strings.Contains(s, "%") {
		return s
	}
	decoded := make([]byte, 0, len(s))
	for len(s) > 0 {
		c, ok := leadingEscape(s)
		switch {
		case !ok:
			decoded, s = append(decoded, s[0]), s[1:]
		case strings.IndexByte("/?#&=+%", c) >= 0:
			decoded, s = append(decoded, strings.ToUpper(s[:3])...), s[3:]
		default:
			decoded, s = append(decoded, c), s[3:]
		}
	}
	return string(decoded)
}

// leadingEscape decodes the percent escape that s starts with, if there is one.
func leadingEscape(s string) (c byte, ok bool) {
	if len(s) < 3 || s[0] != '%' {
		return 0, false
	}
	n, err := strconv.ParseUint(s[1:3], 16, 8)
	return byte(n), err == nil
}
