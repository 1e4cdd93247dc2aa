package job

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/newsmap/newsmap/crawl"
	"github.com/newsmap/newsmap/crawl/fetch"
)

// Condition is a site's health in a word.
type Condition string

// The conditions. A site that has never run has none.
const (
	Healthy Condition = "healthy"
	// Failing is a failed run or a site that cannot be read, not a few pages that failed.
	Failing Condition = "failing"
	// Silent is a site that has yielded nothing for far longer than usual, which is how a redesign shows.
	Silent Condition = "silent"
)

// Health is how a site has fared over its runs.
type Health struct {
	Condition Condition `json:"condition,omitempty"`
	// Problem is what was wrong in the last run, if anything.
	Problem     string    `json:"problem,omitempty"`
	LastRun     time.Time `json:"last_run,omitzero"`
	LastSuccess time.Time `json:"last_success,omitzero"`
	Listed      int       `json:"listed,omitempty"`
	Pace        Pace      `json:"pace,omitzero"`
}

// Pace is how often a site publishes.
type Pace struct {
	// First and Newest are the dates of the first and the newest of the articles seen.
	First    time.Time `json:"first,omitzero"`
	Newest   time.Time `json:"newest,omitzero"`
	Articles int       `json:"articles,omitempty"`
	// LongestGaps are the longest pauses between articles in the period that began at PeriodStart, and in the one before.
	LongestGaps [2]time.Duration `json:"longest_gaps,omitzero"`
	PeriodStart time.Time        `json:"period_start,omitzero"`
}

const (
	day        = 24 * time.Hour
	pacePeriod = 28 * day
)

// add takes in the dates of listed articles, in ascending order.
func (p *Pace) add(dates []time.Time) {
	for _, date := range dates {
		if !date.After(p.Newest) {
			continue
		}
		if date.Sub(p.PeriodStart) > pacePeriod {
			p.PeriodStart, p.LongestGaps = date, [2]time.Duration{0, p.LongestGaps[0]}
		}
		if p.Articles++; p.Articles == 1 {
			p.First = date
		} else {
			p.LongestGaps[0] = max(p.LongestGaps[0], date.Sub(p.Newest))
		}
		p.Newest = date
	}
}

// isSilent reports whether the site has been quiet for far longer than is usual for it.
func (p *Pace) isSilent(now time.Time) bool {
	const enoughArticles, night = 5, 6 * time.Hour
	usual := max(p.LongestGaps[0], p.LongestGaps[1])
	limit := max(3*usual, day)
	if p.Newest.Sub(p.First) < 8*day && usual > night {
		limit = max(limit, 4*day) // a site that rests at night may rest at weekends, and we have not seen one yet
	}
	return p.Articles >= enoughArticles && now.Sub(p.Newest) > limit
}

// updateHealth records how the run went.
func (j *run) updateHealth(ctx context.Context) {
	health, outcome, now := &j.state.Health, &j.outcome, j.Now().UTC().Truncate(time.Second)
	defer func() { outcome.Health = *health }()
	if outcome.Crawl != nil && outcome.Status != Failed {
		health.Listed = outcome.Listed
		health.Pace.add(listedDates(outcome.Crawl))
	}
	if ctx.Err() != nil {
		return // being stopped says nothing of the site
	}
	health.LastRun, health.Condition, health.Problem = now, Healthy, ""
	if outcome.Err != nil {
		health.Problem = outcome.Err.Error()
	}
	switch {
	case outcome.Status == Failed || shutsUsOut(outcome):
		health.Condition = Failing
	case health.Pace.isSilent(now):
		health.Condition, health.LastSuccess = Silent, now
		health.Problem = fmt.Sprintf("no new article since %s, far longer than is usual for this site", health.Pace.Newest.Format(time.RFC3339))
		outcome.warn(health.Problem)
	default:
		health.LastSuccess = now
	}
}

func listedDates(result *crawl.Result) []time.Time {
	var dates []time.Time
	for _, page := range result.Pages {
		if page.Listed() {
			dates = append(dates, page.News.Published.Time.UTC())
		}
	}
	slices.SortFunc(dates, time.Time.Compare)
	return dates
}

// shutsUsOut reports whether the crawl ended because of the site as a whole.
func shutsUsOut(outcome *Outcome) bool {
	if outcome.unreadable {
		return true
	}
	if outcome.Crawl == nil {
		return false
	}
	err := outcome.Crawl.Incomplete
	_, somePages := errors.AsType[*crawl.FailedPagesError](err)
	return err != nil && !somePages && !errors.Is(err, fetch.ErrBudget) && !errors.Is(err, crawl.ErrTimeUp)
}
