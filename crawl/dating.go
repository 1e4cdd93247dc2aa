package crawl

import (
	"cmp"
	"time"

	"github.com/newsmap/newsmap/crawl/internal/order"
	"github.com/newsmap/newsmap/extract"
	"github.com/newsmap/newsmap/sitemap"
)

const (
	day = 24 * time.Hour
	// mislabelledZone is the furthest that a wall clock runs ahead of UTC, and furthestWest behind it.
	mislabelledZone = 14 * time.Hour
	furthestWest    = 12 * time.Hour
	// clockSkew is how far the site's clock may run ahead of ours.
	clockSkew = 2 * time.Minute
	// zoneStep divides every offset in use.
	zoneStep = 15 * time.Minute
)

// zoneAt is the site's zone around a wall-clock time, or nil if nothing shows it.
func (r rules) zoneAt(wall time.Time) *time.Location {
	if r.site.Timezone != nil {
		return r.site.Timezone
	}
	return r.profile.zoneAt(wall)
}

// listedDate is a page's date as a sitemap has it. found is when the page was first seen.
func (r rules) listedDate(date extract.Date, found time.Time) sitemap.Date {
	zone := r.zoneAt(date.Time)
	instant, exact := instantOf(date, zone)
	// A time ahead of the moment when the page was already there has the wrong zone.
	ahead := instant.Sub(found)
	if exact && (found.IsZero() || ahead <= clockSkew || ahead > mislabelledZone) {
		return sitemap.Date{Time: instant}
	}
	return sitemap.Date{Time: startOfDay(date.Time, cmp.Or(zone, time.UTC)), DayOnly: true}
}

func instantOf(date extract.Date, zone *time.Location) (instant time.Time, exact bool) {
	switch {
	case date.HasTime && date.HasZone:
		return date.Time, true
	case date.HasTime && zone != nil:
		return wallClockIn(date.Time, zone), true
	}
	return time.Time{}, false
}

func wallClockIn(t time.Time, zone *time.Location) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), zone)
}

func startOfDay(t time.Time, zone *time.Location) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, zone)
}

func sameDay(a, b time.Time) bool { return startOfDay(a, time.UTC).Equal(startOfDay(b, time.UTC)) }

// spanOf is when a story with this date can have appeared. A date without a
// zone may be in the site's or in UTC, or anywhere if the site's is unknown.
func (r rules) spanOf(date extract.Date) order.Span {
	if date.HasTime && date.HasZone {
		return order.Span{From: date.Time, To: date.Time}
	}
	span := order.Span{From: wallClockIn(date.Time, time.UTC)}
	if span.To = span.From; !date.HasTime {
		span.To = span.From.Add(day)
	}
	east, west := mislabelledZone, furthestWest
	if zone := r.zoneAt(date.Time); zone != nil {
		offset := offsetOf(wallClockIn(date.Time, zone))
		if east, west = offset, -offset; !date.HasTime {
			east, west = max(east, 0), max(west, 0)
		}
	}
	return order.Span{From: span.From.Add(-east), To: span.To.Add(west)}
}

func offsetOf(t time.Time) time.Duration {
	_, seconds := t.Zone()
	return time.Duration(seconds) * time.Second
}

// earlier keeps the earliest date seen for an article. A time refines its own bare day.
func (r rules) earlier(known, seen extract.Date) extract.Date {
	if known.IsZero() || seen.IsZero() {
		if known.IsZero() {
			return seen
		}
		return known
	}
	a, b := r.listedDate(known, time.Time{}), r.listedDate(seen, time.Time{})
	if a.DayOnly != b.DayOnly && sameDay(a.Time, b.Time) {
		if a.DayOnly {
			return seen
		}
		return known
	}
	if b.Time.Before(a.Time) {
		return seen
	}
	return known
}

// withFeedDate lets a feed supply the time or the zone that a page's date lacks, where the two agree.
func (r rules) withFeedDate(page, feed extract.Date) (date extract.Date, supplied bool) {
	if page.IsZero() || page.HasTime && page.HasZone || !feed.HasTime || !feed.HasZone {
		return page, false
	}
	if !page.HasTime {
		for _, zone := range []*time.Location{r.zoneAt(page.Time), feed.Time.Location()} {
			if zone != nil && sameDay(feed.Time.In(zone), page.Time) {
				feed.Time = feed.Time.In(zone)
				return feed, true
			}
		}
		return page, false
	}
	gap := page.Time.Sub(feed.Time)
	offset := gap.Round(zoneStep)
	if r.site.Timezone != nil || (gap-offset).Abs() >= time.Minute || offset > mislabelledZone || offset < -furthestWest {
		return page, false
	}
	feed.Time = wallClockIn(page.Time, time.FixedZone("", int(offset.Seconds())))
	return feed, true
}
