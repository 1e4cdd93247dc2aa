package job

import (
	"context"
	"fmt"
	"os"

	"github.com/newsmap/newsmap/cmd/internal/notify"
)

// announce posts a change of condition. If that fails, the next run posts it.
//
// What was last announced is one byte in a file of its own, overwritten in place. Alerts
// are most needed when the disk is full or the state unreadable, and must still come once.
func (j *run) announce(ctx context.Context) {
	health := j.outcome.Health
	if j.site.Notify == "" || ctx.Err() != nil {
		return
	}
	if err := j.announceOnce(ctx, health); err != nil {
		j.outcome.warn(err.Error())
	}
}

func (j *run) announceOnce(ctx context.Context, health Health) error {
	file, err := os.OpenFile(j.store.alertPath(), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	announced, present := []byte{Healthy[0]}, []byte{health.Condition[0]}
	read, _ := file.Read(announced) // an empty file stands for a healthy site
	if announced[0] != present[0] {
		if err := notify.Post(ctx, j.site.Notify, j.alert(health)); err != nil {
			return err
		}
	} else if read > 0 {
		return nil
	}
	_, err = file.WriteAt(present, 0)
	return err
}

func (j *run) alert(health Health) notify.Alert {
	alert := notify.Alert{ID: j.site.ID, URL: j.site.Secrets.Redact(j.site.URL.String()), Condition: string(health.Condition)}
	switch health.Condition {
	case Healthy:
		alert.Text = fmt.Sprintf("is healthy again, with %d articles listed", health.Listed)
	case Failing:
		alert.Text = "is failing: " + health.Problem
	case Silent:
		alert.Text = "has gone silent: " + health.Problem
	}
	return alert
}
