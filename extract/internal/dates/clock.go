package dates

import "time"

// clock is a time of day, with the zone written beside it.
type clock struct {
	known                bool
	hour, minute, second int
	zone                 *time.Location
	// seasonal reports whether the zone is a North American one in winter, whatever the day.
	seasonal bool
}

func (c clock) on(midnight time.Time) Date {
	zone := c.zone
	if zone == nil {
		zone = time.UTC
	}
	if _, offset := midnight.In(zone).Zone(); c.seasonal && isAmericanSummer(midnight) {
		zone = time.FixedZone("", offset+int(time.Hour.Seconds()))
	}
	year, month, day := midnight.Date()
	return Date{Time: time.Date(year, month, day, c.hour, c.minute, c.second, 0, zone), HasTime: c.known, HasZone: c.zone != nil}
}

// maxClockGap is how many tokens may stand between a day and its time, as in "2026 г., в 09:30".
const maxClockGap = 5

// clockAfter reads the time that follows a day. If there is none, next is where it began to look.
func (r *reader) clockAfter(from int) (c clock, next int) {
	for i := from; i <= from+maxClockGap; i++ {
		t := r.at(i)
		if t.kind == number {
			if c, next = r.clockAt(i, true); c.known {
				return c, next
			}
			break
		}
		if t.kind == word && !leadsToClock(t.text) {
			break
		}
	}
	return clock{}, from
}

// clockBefore reads the time in "09:30 GMT, 18 November 2026". If there is none, first is the day's own.
func (r *reader) clockBefore(day, taken int) (c clock, first int) {
	const longest = 14 // tokens in a time, its zone and a weekday
	for i := max(taken, day-longest); i < day; i++ {
		if r.continuesNumber(i) {
			continue
		}
		c, next := r.clockAt(i, false)
		if !c.known || next > day || day-next > maxClockGap-1 {
			continue
		}
		words := 0
		for _, t := range r.tokens[next:day] {
			if t.kind == number || t.kind == word && LabelOf(t.text) != Unlabelled {
				return clock{}, day
			} else if t.kind == word {
				words++
			}
		}
		if words <= 2 {
			return c, i
		}
	}
	return clock{}, day
}

// clockAt reads 09:30, 9:30:15.250 pm, 9h30, 9時30分, 9 pm and, if dotted, 09.30; then a zone.
func (r *reader) clockAt(i int, dotted bool) (c clock, next int) {
	if !r.at(i).isSmall() {
		return clock{}, i
	}
	c, next = clock{known: true, hour: r.at(i).value}, i+1
	sep, minute := r.at(i+1), r.at(i+2)
	switch {
	case sep.isAny("時时点시") && minute.isSmall(),
		minute.digits == 2 && (sep.isAny(":：") || sep.text == "h" || sep.text == "u"),
		minute.digits == 2 && sep.isAny(".") && !minute.spaced && r.at(i+4).digits != 4 && (dotted || r.halfOfDay(i+3) != 0):
		c.minute, next = minute.value, i+3
		c.second, next = r.secondsAt(next)
	case r.halfOfDay(next) == 0:
		return clock{}, i
	}
	half := r.halfOfDay(next)
	if half != 0 {
		next = r.skipHalfOfDay(next)
	} else {
		half = halfNamed(r.at(i - 1).text)
	}
	if half != 0 && c.hour <= 12 {
		c.hour %= 12
		if half == afternoon {
			c.hour += 12
		}
	}
	if c.hour > 23 || c.minute > 59 || c.second > 59 {
		return clock{}, i
	}
	if winter, ok := seasonalZones[r.at(next).text]; ok && r.locale.Language == "en" {
		c.zone, c.seasonal = time.FixedZone("", zoneOffsets[winter]*60), true
		return c, next + 1
	}
	c.zone, next = r.zoneAt(next)
	return c, next
}

// secondsAt reads the seconds of a time, if it has them, and passes their fraction.
func (r *reader) secondsAt(i int) (seconds, next int) {
	if !r.at(i).isAny(":：分분") || r.at(i+1).digits != 2 || r.at(i+1).spaced && r.at(i).isAny(":") {
		if r.at(i).isAny("分분") {
			i++
		}
		return 0, i
	}
	next = i + 2
	if r.at(next).isAny(".,:") && r.at(next+1).kind == number && !r.at(next+1).spaced {
		next += 2
	}
	return r.at(i + 1).value, next
}

const (
	morning = 1 + iota
	afternoon
)

// halfOfDay reads "pm" or "p.m." at a token, and returns 0 for anything else.
func (r *reader) halfOfDay(i int) int {
	if r.isDottedHalf(i) {
		return halfNamed(r.at(i).text + "m")
	}
	return halfNamed(r.at(i).text)
}

func (r *reader) isDottedHalf(i int) bool { return r.at(i+1).isAny(".") && r.at(i+2).text == "m" }

func (r *reader) skipHalfOfDay(i int) int {
	if !r.isDottedHalf(i) {
		return i + 1
	}
	if r.at(i + 3).isAny(".") {
		return i + 4
	}
	return i + 3
}

func halfNamed(word string) int {
	switch word {
	case "am", "上午", "凌晨", "午前", "오전", "ص", "صباحا", "صباحًا", "पूर्वाह्न", "सुबह", "পূর্বাহ্ণ":
		return morning
	case "pm", "下午", "晚上", "午後", "오후", "م", "مساء", "مساءً", "अपराह्न", "शाम", "दोपहर", "অপরাহ্ণ":
		return afternoon
	}
	return 0
}

// leadsToClock reports whether a word may stand between a day and its time: an "at", a "year" or a weekday, but no label.
func leadsToClock(word string) bool {
	const longestWord = 10
	return len([]rune(word)) <= longestWord && LabelOf(word) != Modified
}
