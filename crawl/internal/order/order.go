// Package order tells, from the dates met on the way down a list of stories,
// when the rest of it must be old.
package order

import "time"

// Span is the earliest and the latest that a story can have been published.
type Span struct{ From, To time.Time }

// slack forgives stories that went out together and stand in either order.
const slack = 15 * time.Minute

// After reports whether s is certainly later than other.
func (s Span) After(other Span) bool { return s.From.After(other.To.Add(slack)) }

// Habits is what a site's other lists have shown.
type Habits struct {
	// Ordered is set once a list has run from new to old for a good while.
	Ordered bool
	// Disordered is set once a list has gone back to newer stories below its top.
	Disordered bool
	// Pinned is the most old stories seen above a list's first fresh one.
	Pinned int
}

const (
	// provenRun is how many stories in a row must descend before chance is ruled out: one in 120.
	provenRun = 5
	// trustedRun does where other lists of the site have proved to be ordered.
	trustedRun = 3
	// A list has turned after two old stories, or after four if the first came out of the blue.
	oldsAtPace, oldsAfterJump = 2, 4
)

// Walk follows one list from the top.
type Walk struct {
	habits *Habits

	last       Span
	runStart   time.Time
	run        int // stories in the present descent
	olds       int // old stories at its end
	stories    int
	returns    int // times that fresh stories have come after older ones
	rising     int // stories in the present ascent
	sawFresh   bool
	jumped     bool // the old stories began far below the list's pace, as a promotion would
	disordered bool
	sample     bool
}

// Start begins a walk at the top of a list. What it learns is added to habits.
func Start(habits *Habits) *Walk { return &Walk{habits: habits} }

// Sample begins a walk that only looks whether a list is worth reading, and so stops at the first sign of age.
func Sample() *Walk { return &Walk{habits: &Habits{}, sample: true} }

// Resume begins a walk on a later page of a list that was still fresh at reached.
func Resume(habits *Habits, reached time.Time) *Walk {
	return &Walk{habits: habits, last: Span{reached, reached}, runStart: reached, run: 1, sawFresh: true}
}

// Add takes in the next story.
func (w *Walk) Add(story Span, old bool) {
	if w.run == 0 || story.After(w.last) {
		// One old story among fresh ones is a promotion. Anything more is another order.
		if w.sawFresh && !old {
			w.returns++
		}
		w.disordered = w.disordered || w.sawFresh && w.olds == 0 || w.returns > 1
		w.habits.Disordered = w.habits.Disordered || w.disordered && w.stories >= trustedRun
		w.rising++
		w.run, w.olds, w.runStart, w.jumped = 0, 0, story.To, w.sawFresh && old
	} else if w.last.After(story) {
		w.rising = 0
	}
	switch {
	case !old:
		if !w.sawFresh {
			w.habits.Pinned = max(w.habits.Pinned, w.stories)
		}
		w.sawFresh, w.olds, w.jumped = true, 0, false
	case w.olds == 0 && w.run > 0:
		pace := w.runStart.Sub(w.last.To) / time.Duration(w.run)
		w.olds, w.jumped = 1, w.last.From.Sub(story.To) > 48*time.Hour+6*pace
	default:
		w.olds++
	}
	w.last = story
	w.run++
	w.stories++
	if w.run >= provenRun && !w.disordered {
		w.habits.Ordered = true
	}
}

// Turned reports whether the stories that follow can be taken for old.
func (w *Walk) Turned() bool {
	switch {
	case w.sample:
		return w.olds >= oldsAtPace || w.olds > 0 && w.sawFresh
	case !w.sawFresh && *w.habits == Habits{Ordered: true}:
		return w.olds >= trustedRun
	case !w.sawFresh:
		return w.olds >= trustedRun && w.stories >= max(provenRun, w.habits.Pinned+oldsAtPace)
	case w.jumped:
		// After a long fresh run, such stories are a box of their own rather than the list's end.
		return w.olds >= oldsAfterJump && w.run-w.olds < provenRun
	case w.habits.Disordered:
		return w.olds >= oldsAfterJump && w.run >= provenRun
	case w.habits.Ordered && !w.disordered:
		return w.olds >= oldsAtPace && w.run >= trustedRun
	}
	return w.olds >= oldsAtPace && w.run >= provenRun
}

// GoesOn reports, at the foot of a page, whether the next one may hold fresh stories.
func (w *Walk) GoesOn() bool {
	endsOld := w.olds > 0 && !w.jumped && !w.disordered && !w.habits.Disordered && w.run >= provenRun
	return w.sawFresh && !endsOld && !w.Turned()
}

// Ascends reports whether the list runs from old to new: too many stories have risen for them to be pinned.
func (w *Walk) Ascends() bool {
	const mostPinned = 7
	return w.rising > mostPinned && !w.sawFresh
}

// Restart forgets the stories so far, to walk the rest from the other end.
func (w *Walk) Restart() { *w = Walk{habits: &Habits{}, sample: w.sample} }

// MayBePinned reports whether the stories so far could all be old ones pinned above the list.
func (w *Walk) MayBePinned() bool { return !w.sample && !w.sawFresh && w.run == w.stories }

// Last is the last story's span.
func (w *Walk) Last() Span { return w.last }
