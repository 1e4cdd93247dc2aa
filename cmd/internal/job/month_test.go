package job

import (
	"math/rand/v2"
	"net/http"
	"testing"
	"time"

	"github.com/newsmap/newsmap/crawl/crawltest"
)

// A busy site, run hourly for 30 days, across the end of summer time on 1 November.
func TestAMonthOfRuns(t *testing.T) {
	t.Parallel()
	const hours, correctionTime = 30 * 24, 6 * time.Hour
	d := newDesk(t, crawltest.Options{Fresh: 96, Archive: 1000})
	random := rand.New(rand.NewPCG(1, 2))
	edited := map[string]time.Time{}
	stateSize := map[int]int{}
	d.run(OK)
	for hour := 1; hour <= hours; hour++ {
		for range 2 {
			d.pass(30 * time.Minute)
			d.Publish(d.now)
		}
		if hour%7 == 0 {
			for _, path := range d.edit(random) {
				edited[path] = d.now
			}
		}
		if hour%100 >= 91 { // an outage of nine hours, each time of another kind
			faults := []int{http.StatusServiceUnavailable, http.StatusForbidden, http.StatusNotFound, http.StatusTooManyRequests}
			d.wantOutlasts(answer(faults[hour/100%len(faults)], ""))
			continue
		}
		d.run(OK)
		var excused []string
		for path, at := range edited {
			if d.now.Sub(at) < correctionTime {
				excused = append(excused, path)
			}
		}
		d.wantExact(excused...)
		stateSize[hour/24] = len(readFile(t, storeFor(d.site).statePath()))
	}
	if settled, last := stateSize[20], stateSize[29]; last > settled*105/100 {
		t.Errorf("the state grew from %d bytes on day 20 to %d on day 29", settled, last)
	}
	t.Logf("the state has %d bytes on day 10, %d on day 20 and %d on day 29", stateSize[10], stateSize[20], stateSize[29])
}

// edit changes a story that earlier runs know, and returns the paths that may take a while to show it.
func (d *desk) edit(random *rand.Rand) []string {
	stories := d.Fresh(d.now.Add(-12 * time.Hour))
	path := stories[random.IntN(len(stories)/2)].Path
	switch random.IntN(5) {
	case 0:
		d.Retitle(path, "Correction: the bridge stays open")
	case 1:
		d.Withdraw(path, http.StatusGone)
	case 2:
		d.NoIndex(path)
	case 3:
		return []string{path, d.Move(path)}
	case 4:
		d.Redate(path, d.now)
		return nil
	}
	return []string{path}
}

// wantOutlasts runs once under a fault, and wants the sitemap to lose the expired articles and no others.
func (d *desk) wantOutlasts(fault http.Handler) {
	d.t.Helper()
	before := d.listed()
	d.HandleAll(fault)
	defer d.HandleAll(nil)
	d.run(Incomplete)
	after := d.listed()
	for path, news := range before {
		if expired := d.now.Sub(news.Published.Time) >= 48*time.Hour; expired == (after[path] != nil) {
			d.t.Fatalf("at %v, in an outage, %s of %v became %+v", d.now, path, news.Published, after[path])
		}
	}
}
