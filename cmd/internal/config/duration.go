package config

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const (
	day = 24 * time.Hour

	// maxDuration keeps sums of times and durations far from overflowing.
	maxDuration = 36500 * day

	errDuration = complaint("not a duration such as 500ms, 10s, 5m, 48h, 30d or 1d12h")
)

var durationTerm = regexp.MustCompile(`^(\d+(?:\.\d+)?|\.\d+)[\s\p{Zs}]*(\pL*)[\s\p{Zs}]*`)

// parseDuration reads Go's durations, and also days, weeks, spaces and spelt-out units.
func parseDuration(in input) (time.Duration, error) {
	if strings.HasPrefix(in.text, "-") {
		return 0, complaint("a duration cannot be negative")
	}
	var total float64
	for rest := in.text; rest != ""; {
		term := durationTerm.FindStringSubmatch(rest)
		if term == nil {
			return 0, errDuration
		}
		rest = rest[len(term[0]):]
		number, err := strconv.ParseFloat(term[1], 64)
		if err != nil || term[2] == "" && rest != "" {
			return 0, errDuration
		}
		if number == 0 && term[2] == "" {
			break
		}
		unit, err := durationUnit(term[2])
		if err != nil {
			return 0, err
		}
		total += math.Round(number * float64(unit))
	}
	if total > float64(maxDuration) {
		return 0, complaint("a duration is at most 100 years")
	}
	return time.Duration(total), nil
}

func durationUnit(word string) (time.Duration, error) {
	if word == "M" {
		return 0, complaint("M is ambiguous: write min for minutes, or count months in days, such as 30d")
	}
	switch strings.ToLower(word) {
	case "":
		return 0, complaint("a number without a unit is ambiguous: add s, m, h or d")
	case "ms", "msec", "millisecond", "milliseconds":
		return time.Millisecond, nil
	case "s", "sec", "secs", "second", "seconds":
		return time.Second, nil
	case "m", "min", "mins", "minute", "minutes":
		return time.Minute, nil
	case "h", "hr", "hrs", "hour", "hours":
		return time.Hour, nil
	case "d", "day", "days":
		return day, nil
	case "w", "week", "weeks":
		return 7 * day, nil
	}
	return 0, errDuration
}

func parsePositiveDuration(in input) (time.Duration, error) {
	duration, err := parseDuration(in)
	if err == nil && duration == 0 {
		return 0, complaint("this must be longer than zero")
	}
	return duration, err
}
