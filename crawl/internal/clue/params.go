package clue

import (
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// SessionParams finds the parameters that put one and the same token on nearly all of a page's links, wherever they lead.
func SessionParams(links []*url.URL) []string {
	const leastLinks, leastLength = 5, 8
	counts := map[string]int{}
	for _, u := range links {
		for pair := range strings.SplitSeq(u.RawQuery, "&") {
			if _, value, _ := strings.Cut(pair, "="); len(value) >= leastLength && strings.ContainsFunc(value, unicode.IsDigit) {
				counts[pair]++
			}
		}
	}
	var params []string
	for pair, count := range counts {
		if key, _, _ := strings.Cut(pair, "="); count >= leastLinks && 5*count >= 4*len(links) {
			params = append(params, key)
		}
	}
	return params
}

// WithoutParams returns a copy of u that lacks some parameters, and has the rest as they were.
func WithoutParams(u *url.URL, keys []string) *url.URL {
	short := *u
	short.RawQuery = strings.Join(slices.DeleteFunc(strings.Split(u.RawQuery, "&"), func(pair string) bool {
		key, _, _ := strings.Cut(pair, "=")
		return slices.Contains(keys, key)
	}), "&")
	return &short
}

// Name is a list's address without the folders that look like a visitor's token. The last one always stays.
func Name(u *url.URL) (name string, hasToken bool) {
	const leastLength = 10
	parts := segments(u)
	last := max(len(parts)-1, 0)
	folders := slices.DeleteFunc(slices.Clone(parts[:last]), func(part string) bool {
		return len(part) >= leastLength && strings.ContainsFunc(part, unicode.IsDigit) && !strings.ContainsFunc(part, isSeparator)
	})
	return strings.Join(append(folders, parts[last:]...), "/") + "?" + u.RawQuery, len(folders) < last
}

// UsualPages are the addresses that a list's nth page most often has.
func UsualPages(first *url.URL, n int) []*url.URL {
	inPath, inQuery := first.JoinPath("page", strconv.Itoa(n)+"/"), *first
	inQuery.RawQuery = strings.TrimPrefix(first.RawQuery+"&page="+strconv.Itoa(n), "&")
	return []*url.URL{inPath, &inQuery}
}

// Folder is the address of the folder that holds a page, or nil if that is the root or a number.
func Folder(u *url.URL) *url.URL {
	parent := strings.TrimSuffix(u.Path, "/")
	parent = parent[:strings.LastIndexByte(parent, '/')+1]
	folder := &url.URL{Scheme: u.Scheme, Host: u.Host, Path: parent}
	if parts := segments(folder); len(parts) == 0 || slices.ContainsFunc(parts, isNumber) {
		return nil
	}
	return folder
}
