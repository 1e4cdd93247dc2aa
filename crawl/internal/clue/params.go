package clue

import (
	"net/url"
	"slices"
	"strings"
)

// SessionParams finds the parameters that put a token on nearly all of a page's links, wherever they lead.
func SessionParams(links []*url.URL) []string {
	const leastPlaces, leastLength = 5, 8
	counts, places := map[string]int{}, map[string]map[string]bool{}
	for _, u := range links {
		for key, values := range u.Query() {
			if len(values[0]) < leastLength || !strings.ContainsAny(values[0], "0123456789") {
				continue
			}
			if counts[key]++; places[key] == nil {
				places[key] = map[string]bool{}
			}
			places[key][WithoutParams(u, []string{key}).RequestURI()] = true
		}
	}
	var params []string
	for key, count := range counts {
		if 5*count >= 4*len(links) && len(places[key]) >= leastPlaces && 2*len(places[key]) >= distinct(links) {
			params = append(params, key)
		}
	}
	return params
}

func distinct(links []*url.URL) int {
	seen := map[string]bool{}
	for _, u := range links {
		seen[u.RequestURI()] = true
	}
	return len(seen)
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
