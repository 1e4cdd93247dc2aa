package fetch

import (
	"fmt"
	"net/url"
	"testing"
	"testing/synctest"
	"time"
)

func TestIdleHostsAreForgottenButPausedOnesAreNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var p pacer
		visit := func(host string, pause time.Duration) error {
			turn, err := p.wait(t.Context(), &url.URL{Host: host}, DefaultDelay)
			if err == nil {
				turn.pauseHost(pause, ErrBudget)
				turn.end()
			}
			return err
		}
		if err := visit("paused.example", MaxRetryAfter); err != nil {
			t.Fatal(err)
		}
		for i := range 5000 {
			if err := visit(fmt.Sprint(i, ".example"), 0); err != nil {
				t.Fatal(err)
			}
			time.Sleep(10 * time.Second)
		}
		if err := visit("paused.example", 0); !is[*HostDownError](err) || len(p.lanes) > minSweep {
			t.Errorf("got %v, with %d hosts remembered", err, len(p.lanes))
		}
	})
}
