package job

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/newsmap/newsmap/cmd/internal/notify"
	"github.com/newsmap/newsmap/crawl/crawltest"
)

func TestEachChangeOfConditionIsAnnouncedOnce(t *testing.T) {
	d := newDesk(t, crawltest.Options{})
	alerts, refusals := make(chan notify.Alert, 8), make(chan bool, 1)
	hook := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var alert notify.Alert
		if len(refusals) > 0 && <-refusals || json.NewDecoder(r.Body).Decode(&alert) != nil {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		alerts <- alert
	}))
	defer hook.Close()
	d.site.Notify = hook.URL + "/secret-path"
	expect := func(status Status, want ...Condition) Outcome {
		t.Helper()
		outcome := d.run(status)
		var got []Condition
		for len(alerts) > 0 {
			alert := <-alerts
			if got = append(got, Condition(alert.Condition)); !strings.Contains(alert.Text, "site0.test") || strings.Contains(alert.Text, "<") {
				t.Errorf("the text is %q", alert.Text)
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("announced %v, want %v", got, want)
		}
		return outcome
	}

	expect(OK)
	broken := d.Publish(d.now).Path
	d.Handle(broken, answer(http.StatusInternalServerError, ""))
	expect(Incomplete) // one page is not the site
	d.Handle(broken, nil)

	d.Handle("/", http.RedirectHandler("https://parked.invalid/<!channel>", http.StatusFound))
	refusals <- true
	if warnings := expect(Incomplete).Warnings; len(warnings) != 1 || strings.Contains(warnings[0], "secret-path") {
		t.Errorf("a failed post gave the warnings %q", warnings)
	}
	expect(Incomplete, Failing)
	expect(Incomplete)
	d.Handle("/", nil)
	expect(OK, Healthy)

	d.pass(12 * time.Hour)
	expect(OK)
	d.pass(24 * time.Hour)
	expect(OK, Silent)
	expect(OK)
	d.Publish(d.now)
	expect(OK, Healthy)

	state := readFile(t, storeFor(d.site).statePath())
	writeFile(t, storeFor(d.site).statePath(), `{"format":2}`)
	expect(Failed, Failing)
	expect(Failed)
	writeFile(t, storeFor(d.site).statePath(), state)
	expect(OK, Healthy)
}

func TestAWeekendIsNoSilence(t *testing.T) {
	var pace Pace
	monday := time.Date(2026, 10, 5, 0, 0, 0, 0, time.UTC)
	for hour := 2 * 24; hour < 10*7*24; hour++ {
		now := monday.Add(time.Duration(hour) * time.Hour)
		if hour/24%7 < 5 && now.Hour() >= 9 && now.Hour() < 17 {
			pace.add([]time.Time{now})
		}
		if pace.isSilent(now) {
			t.Fatalf("a site that keeps office hours is silent at %v", now)
		}
	}
	if !pace.isSilent(pace.Newest.Add(9 * day)) {
		t.Error("nine days without an article are no silence")
	}
}
