package audit

import (
	"slices"
	"time"

	"github.com/newsmap/newsmap/extract"
	"github.com/newsmap/newsmap/sitemap"
)

const (
	// slack is how far apart two times of one publication may be, as when a page drops the seconds.
	slack = 5 * time.Minute
	// Every offset from UTC is a multiple of zoneStep between these two.
	furthestWest, furthestEast = 12 * time.Hour, 14 * time.Hour
	zoneStep                   = 15 * time.Minute
)

// A calendar compares a sitemap's dates with a page's, giving the site the benefit of every doubt.
type calendar struct {
	zone *time.Location // the site's, or nil
	// certain reports that the zone was set, rather than learnt.
	certain bool
}

func (c calendar) agreesWithAny(listed sitemap.Date, candidates []extract.Candidate[extract.Date]) bool {
	// A page that states a moment leaves no doubt about the zone of its other dates, which mostly repeat it.
	var moments []time.Time
	for _, candidate := range candidates {
		if candidate.Value.HasTime && candidate.Value.HasZone {
			moments = append(moments, candidate.Value.Time)
		}
	}
	return slices.ContainsFunc(candidates, func(candidate extract.Candidate[extract.Date]) bool {
		switch date := candidate.Value; {
		case listed.DayOnly && date.HasTime && date.HasZone:
			return c.fallsOn(date.Time, listed.Time, true) || sameDay(date.Time.UTC(), listed.Time)
		case listed.DayOnly:
			return sameDay(date.Time, listed.Time)
		case !date.HasTime:
			return c.fallsOn(listed.Time, date.Time, len(moments) == 0)
		case date.HasZone:
			return listed.Time.Sub(date.Time).Abs() <= slack
		default:
			return c.showsMoment(candidate, listed.Time, moments)
		}
	})
}

// fallsOn reports whether a moment is on a day in its own zone or the site's.
// Programs write UTC wherever they run, so with anyZone that alone says nothing.
func (c calendar) fallsOn(moment, date time.Time, anyZone bool) bool {
	if c.zone != nil {
		return sameDay(moment, date) || sameDay(moment.In(c.zone), date)
	}
	if _, offset := moment.Zone(); offset == 0 && anyZone {
		since := moment.Sub(wallClock(date).Truncate(day))
		return since >= -furthestEast && since < day+furthestWest
	}
	return sameDay(moment, date)
}

// showsMoment reports whether a time without a zone can be the listed moment.
func (c calendar) showsMoment(candidate extract.Candidate[extract.Date], listed time.Time, moments []time.Time) bool {
	wall := candidate.Value.Time
	switch {
	case c.certain:
		return wallClock(listed.In(c.zone)).Sub(wall).Abs() <= slack || candidate.Machine && listed.Sub(wall).Abs() <= slack
	case slices.ContainsFunc(moments, func(moment time.Time) bool { return isOffset(wall.Sub(moment), time.Minute) }):
		return false
	}
	return isOffset(wall.Sub(listed), slack)
}

// isOffset reports whether some zone is that far ahead of UTC.
func isOffset(gap, tolerance time.Duration) bool {
	offset := gap.Round(zoneStep)
	return (gap-offset).Abs() < tolerance && offset >= -furthestWest && offset <= furthestEast
}

// wallClock returns the time that a clock in t's zone shows, as if in UTC.
func wallClock(t time.Time) time.Time {
	_, offset := t.Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

func sameDay(a, b time.Time) bool {
	return wallClock(a).Truncate(day).Equal(wallClock(b).Truncate(day))
}
