package extract

import (
	"fmt"
	"net/url"
	"time"

	"github.com/newsmap/newsmap/extract/internal/dates"
)

// RulesVersion is raised when the date rules change, so that remembered dates are read afresh.
const RulesVersion = 1

const (
	zonelessLayout = "2006-01-02T15:04:05"
	zonedLayout    = time.RFC3339
)

// ParseDate reads a date written for programs: ISO 8601, RFC 822 and their
// sloppy kin, with an offset or a zone's abbreviation, or an epoch stamp. It
// refuses placeholders such as 1970-01-01, and what could be either of two days.
func ParseDate(text string) (Date, bool) {
	match, ok := dates.Parse(text, dates.Locale{})
	if !ok || match.Ambiguous() {
		return Date{}, false
	}
	return Date(match.Date), true
}

// DateInURL finds a whole day in an address's path, such as /2026/11/18/, /2026/nov/18/, 2026-11-18 or 20261118.
func DateInURL(u *url.URL) (Date, bool) {
	if u == nil {
		return Date{}, false
	}
	date, ok := dates.InPath(u.Path)
	return Date(date), ok
}

// IsZero reports whether there is no date.
func (d Date) IsZero() bool { return d.Time.IsZero() }

// String is the ISO 8601 form, with only the parts that are known. It is empty for no date.
func (d Date) String() string {
	switch {
	case d.IsZero():
		return ""
	case !d.HasTime:
		return d.Time.Format(time.DateOnly)
	case !d.HasZone:
		return d.Time.Format(zonelessLayout)
	}
	return d.Time.Format(zonedLayout)
}

// MarshalText writes the form of String.
func (d Date) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads the form of String.
func (d *Date) UnmarshalText(text []byte) error {
	if len(text) == 0 {
		*d = Date{}
		return nil
	}
	read := Date{HasTime: len(text) > len(time.DateOnly), HasZone: len(text) > len(zonelessLayout)}
	layout := zonedLayout
	if !read.HasTime {
		layout = time.DateOnly
	} else if !read.HasZone {
		layout = zonelessLayout
	}
	var err error
	if read.Time, err = time.ParseInLocation(layout, string(text), time.UTC); err != nil {
		return fmt.Errorf("reading a date: %w", err)
	}
	*d = read
	return nil
}
