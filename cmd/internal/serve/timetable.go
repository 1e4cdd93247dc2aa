package serve

import (
	"crypto/sha256"
	"encoding/binary"
	"time"

	"github.com/newsmap/newsmap/cmd/internal/config"
)

// A timetable gives a site one slot in each interval. The slots depend on its
// id alone, so sites are spread out, and stay so across reloads and restarts.
type timetable struct {
	every  time.Duration
	offset time.Duration // of the first slot from the Unix epoch
}

func timetableOf(site config.Site) timetable {
	sum := sha256.Sum256([]byte(site.ID))
	return timetable{every: site.Every, offset: time.Duration(binary.BigEndian.Uint64(sum[:]) % uint64(site.Every))}
}

// slotAfter returns the first slot later than moment.
func (t timetable) slotAfter(moment time.Time) time.Time {
	sinceSlot := (time.Duration(moment.UnixNano()) - t.offset) % t.every
	if sinceSlot < 0 {
		sinceSlot += t.every
	}
	return moment.Add(t.every - sinceSlot)
}

// following returns when to run after a run at previous: between a half and a
// whole interval later. A run outside the slots is back in them within two.
func (t timetable) following(previous time.Time) time.Time {
	slot, half := t.slotAfter(previous), t.every/2
	if slot.Sub(previous) < half {
		return slot.Add(half)
	}
	return slot
}

// next is following, but lets go of the slots that a long run has missed.
func (t timetable) next(previous, now time.Time) time.Time {
	if due := t.following(previous); due.After(now) {
		return due
	}
	return t.slotAfter(now)
}

// A stagger spaces out the first runs of sites that are all due at once.
type stagger struct {
	gap   time.Duration // between two sites, while they are few
	limit time.Duration // for all of them
}

var (
	// urgent sites have no sitemap, or settings that have just changed.
	urgent = stagger{gap: 50 * time.Millisecond, limit: 5 * time.Second}
	// overdue sites have a sitemap to serve meanwhile.
	overdue = stagger{gap: time.Second, limit: 10 * time.Minute}
)

// spread plans the workers' first runs, each within its own interval.
func (s stagger) spread(workers []*worker, now time.Time) {
	count := time.Duration(len(workers))
	for i, w := range workers {
		gap := min(s.gap, s.limit/count, w.site.Every/count)
		w.plan(now.Add(time.Duration(i) * gap))
	}
}
