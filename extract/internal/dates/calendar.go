package dates

import (
	"strings"
	"time"
)

// No page was published outside these years: the rest are placeholders, history or another calendar's.
const (
	firstYear = 1990
	lastYear  = 2060
)

const (
	buddhistOffset = 543
	persianOffset  = 621
	// From here on a year in the 1400s is more likely of the lunar Hijri calendar, whose months depend on sighting.
	firstLunarYear = 1425
)

// gregorian returns the start of a day written in the Gregorian, Buddhist or Persian calendar.
func gregorian(year, month, day int) (time.Time, bool) {
	if year < firstLunarYear {
		return persianDay(year, month, day)
	}
	if year > lastYear {
		year -= buddhistOffset
	}
	t := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	return t, 1 <= month && month <= 12 && t.Day() == day && firstYear <= year && year <= lastYear
}

// persianDay converts a Solar Hijri date by the calendar's cycle of 33 years.
func persianDay(year, month, day int) (time.Time, bool) {
	daysBefore := func(year int) int { return 365*year + (8*year+21)/33 }
	const knownYear = 1403 // began on 20 March 2024
	inYear := 30*(month-1) + min(month-1, 6) + day - 1
	t := time.Date(2024, time.March, 20+daysBefore(year)-daysBefore(knownYear)+inYear, 0, 0, 0, 0, time.UTC)
	valid := 1 <= month && month <= 12 && 1 <= day && (day <= 30 || day == 31 && month <= 6)
	return t, valid && firstYear <= year+persianOffset && year < firstLunarYear
}

// eraStart is the year before the first of the Japanese or Taiwanese era that a word ends with, or 0.
func eraStart(word string) int {
	switch {
	case strings.HasSuffix(word, "令和"):
		return 2018
	case strings.HasSuffix(word, "平成"):
		return 1988
	case strings.HasSuffix(word, "民國"):
		return 1911
	}
	return 0
}
