package extract

import "time"

// mostPrecise looks for the time and zone that a sighting lacks, in others that agree with it.
func (e *dateEvidence) mostPrecise(best *sighting) *sighting {
	for _, other := range e.contenders() {
		have, offered := best.date, other.date
		switch {
		case have.HasZone && tellsTime(have):
			return best
		case !tellsTime(offered) || !sameDay(have, offered):
		case !tellsTime(have) && best.weight < overruling && other.weight >= leastScore,
			have.HasTime && offered.HasZone && couldBeZoned(have, offered):
			best = other
		}
	}
	return best
}

// tellsTime reports whether a date has a time other than the midnight with which templates pad a day.
func tellsTime(date Date) bool {
	hour, minute, second := date.Time.Clock()
	return hour+minute+second > 0
}

// withZone gives a time without a zone the one that the page's nearest other time shows.
func (e *dateEvidence) withZone(date Date) Date {
	if !date.HasTime || date.HasZone {
		return date
	}
	nearest := 30 * 24 * time.Hour // further off, daylight saving may differ
	zoned := date
	for _, s := range e.sightings {
		// Programs write UTC wherever the site is.
		_, offset := s.date.Time.Zone()
		if gap := wallClock(s.date.Time).Sub(date.Time).Abs(); s.date.HasZone && (offset != 0 || !s.isMachine()) && gap < nearest {
			nearest = gap
			zoned.Time, zoned.HasZone = date.Time.Add(-time.Duration(offset)*time.Second).In(s.date.Time.Location()), true
		}
	}
	return zoned
}

// inLocalZone restates a time in UTC in the offset at which the page shows the same moment, so that its day is the site's.
func (e *dateEvidence) inLocalZone(date Date) Date {
	if _, offset := date.Time.Zone(); !date.HasZone || offset != 0 {
		return date
	}
	for _, s := range e.contenders() {
		shift := wallClock(s.date.Time).Truncate(time.Minute).Sub(date.Time.Truncate(time.Minute))
		sameMoment := s.date.HasZone && s.date.Time.Sub(date.Time).Abs() < time.Minute ||
			s.date.HasTime && !s.date.HasZone && couldBeZoned(s.date, date)
		// A system that keeps only days may still write the local midnight in UTC.
		if untilDay := s.date.Time.Sub(date.Time); s.byline && !s.date.HasTime && untilDay > 0 && untilDay <= widestZone && untilDay%(30*time.Minute) == 0 {
			shift, sameMoment = untilDay, true
		}
		if sameMoment && shift != 0 {
			date.Time = date.Time.In(time.FixedZone("", int(shift.Seconds())))
			break
		}
	}
	return date
}

const widestZone = 14 * time.Hour

// couldBeZoned reports whether a time without a zone is another, as some zone would show it.
func couldBeZoned(local, zoned Date) bool {
	gap := local.Time.Truncate(time.Minute).Sub(zoned.Time.Truncate(time.Minute)).Abs()
	return gap <= widestZone && gap%(15*time.Minute) == 0
}

// sameDay reports whether two dates can be the same day, where one of them may be in UTC and the other local.
func sameDay(a, b Date) bool {
	switch {
	case dayNumber(a.Time) == dayNumber(b.Time):
		return true
	case a.HasZone && b.HasZone:
		return a.Time.Sub(b.Time).Abs() < time.Hour
	case a.HasTime && b.HasTime:
		return couldBeZoned(a, b) && (a.HasZone || b.HasZone)
	case b.HasZone:
		a, b = b, a
	}
	_, offset := a.Time.Zone()
	const halfDay, usualOffset = 12 * time.Hour, 9 * time.Hour
	return a.HasZone && offset == 0 && a.Time.Sub(b.Time.Add(halfDay)).Abs() < halfDay+usualOffset
}

func wallClock(t time.Time) time.Time {
	_, offset := t.Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

func dayNumber(t time.Time) int { return int(wallClock(t).Unix() / (24 * 60 * 60)) }
