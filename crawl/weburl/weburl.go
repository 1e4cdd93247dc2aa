// Package weburl gives each web address one spelling, so that addresses can be
// compared as strings and written to a sitemap as they are.
//
// A normalised URL is absolute, http or https, and all ASCII. Its host is in
// lower case and punycode, without a default port. Its path has no dot
// segments, and its escapes are in upper case and only where needed. It has no
// fragment, user name, tracking parameter or session parameter. What can tell
// two pages apart is left alone: the case of the path, a trailing slash, an
// escaped slash, and the order of the query.
package weburl

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
	"unicode"

	"github.com/newsmap/newsmap/crawl/internal/percent"
)

// MaxLength is the most characters in a normalised URL. The sitemap protocol
// requires fewer than 2,048.
const MaxLength = 2047

// The punctuation that may stand unescaped. Browsers escape an apostrophe in a query.
const (
	pathMarks  = "/:@!$&'()*+,;="
	queryMarks = "/:@!$&()*+,;=?"
)

var (
	// ErrNotWeb is returned for another scheme, such as mailto, and for a malformed host or port.
	ErrNotWeb = errors.New("not an http or https address")
	// ErrTooLong is returned for an address longer than MaxLength.
	ErrTooLong = fmt.Errorf("the address is longer than %d characters", MaxLength)
	// ErrCredentials is returned by Parse for an address with a user name or password.
	ErrCredentials = errors.New("the address holds a user name or password; send those in an Authorization header instead")
)

// Parse reads an address as people type or paste it, and normalises it. Without
// a scheme it is https, or http on a loopback host. Errors never repeat a password.
func Parse(typed string) (*url.URL, error) {
	text := strings.TrimFunc(typed, isPadding)
	scheme, rest := cutScheme(text)
	if !isWebScheme(scheme) && !strings.HasPrefix(rest, "//") {
		scheme, rest = "", text // what looked like a scheme is the host of host:port
	}
	if scheme == "" {
		rest = "//" + strings.TrimPrefix(rest, "//")
	}
	ref := splitReference(rest)
	authority, _ := cutAuthority(ref.path)
	if strings.Contains(authority, "@") {
		return nil, ErrCredentials
	}
	if scheme == "" && !strings.HasPrefix(ref.path, "///") {
		scheme = likelyScheme(authority)
	}
	u, err := Resolve(nil, scheme+":"+rest)
	if err == nil && isWebScheme(u.Hostname()) {
		err = ErrNotWeb // a mistyped scheme, as in https//example.com
	}
	switch {
	case err == nil:
		return u, nil
	case errors.Is(err, ErrTooLong) || strings.Contains(text, "@"):
		return nil, err
	}
	return nil, fmt.Errorf("%q is %w", text, err)
}

// isPadding reports whether r is something that comes along when an address is copied.
func isPadding(r rune) bool {
	return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) || strings.ContainsRune(`"<>“”`, r)
}

// Resolve returns the normalised address that a link leads to, reading it as a
// browser would. With a nil base, href must be absolute.
func Resolve(base *url.URL, href string) (*url.URL, error) {
	scheme, rest := cutScheme(stripControls(href))
	if scheme == "" && base != nil {
		scheme = base.Scheme
	}
	if !isWebScheme(scheme) {
		return nil, ErrNotWeb
	}
	ref := splitReference(rest)
	var authority string
	if base == nil || scheme != base.Scheme || strings.HasPrefix(ref.path, "//") {
		authority, ref.path = cutAuthority(ref.path)
	} else {
		authority, ref = base.Host, ref.against(base)
	}
	return assemble(scheme, authority, ref)
}

func assemble(scheme, authority string, ref reference) (*url.URL, error) {
	host, ok := normalHost(scheme, authority)
	if !ok {
		return nil, ErrNotWeb
	}
	path := removeDotSegments(dropPathSession(percent.Normalize(ref.path, pathMarks)))
	query := dropNoise(percent.Normalize(ref.query, queryMarks))
	length := len(scheme) + len("://") + len(host) + len(path)
	if query != "" {
		length += len("?") + len(query)
	}
	if length > MaxLength {
		return nil, ErrTooLong
	}
	u := &url.URL{Scheme: scheme, Host: host, RawQuery: query}
	u.Path, _ = url.PathUnescape(path) // percent.Normalize leaves no malformed escape
	if u.EscapedPath() != path {
		u.RawPath = path
	}
	return u, nil
}

func isWebScheme(scheme string) bool {
	return scheme == "http" || scheme == "https"
}
