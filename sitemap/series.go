package sitemap

import (
	"strings"
	"unicode"
)

// Series gathers the sitemaps whose addresses differ only in their numbers, and
// returns their positions in locs. A series may run either way, so each is
// given from both ends: the last, the first, the last but one and so on.
func Series(locs []string) [][]int {
	var all [][]int
	places := map[string]int{}
	for i, loc := range locs {
		name := strings.Join(strings.FieldsFunc(loc, unicode.IsDigit), "")
		if _, met := places[name]; !met {
			places[name], all = len(all), append(all, nil)
		}
		all[places[name]] = append(all[places[name]], i)
	}
	for i, series := range all {
		all[i] = fromBothEnds(series)
	}
	return all
}

func fromBothEnds(series []int) []int {
	ordered := make([]int, len(series))
	for i := range ordered {
		if ordered[i] = series[i/2]; i%2 == 0 {
			ordered[i] = series[len(series)-1-i/2]
		}
	}
	return ordered
}
