package onboard

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/newsmap/newsmap/cmd/internal/audit"
	"github.com/newsmap/newsmap/cmd/internal/job"
	"github.com/newsmap/newsmap/cmd/internal/terminal"
)

// Existing is the news sitemap that a site has already.
type Existing struct {
	State   SitemapState `json:"state"`
	URLs    []string     `json:"urls"`
	Summary string       `json:"summary"`
}

// SitemapState says whether a site has a news sitemap that works.
type SitemapState string

// The states. Working is said of the file and of what it lists; only an audit checks each entry's page.
const (
	Absent  SitemapState = "none"
	Working SitemapState = "working"
	Faulty  SitemapState = "faulty"
	Unknown SitemapState = "unknown"
)

// existingSitemap finds and checks the site's news sitemaps, within what is left of the budget.
func (s *sample) existingSitemap(ctx context.Context, requests int, limit time.Duration) Existing {
	if requests <= 0 || limit <= 0 {
		return Existing{Unknown, []string{}, "unknown: the study's budget was used up"}
	}
	site := job.CrawlSite(s.site)
	site.URL, site.MaxRequests, site.MaxTime = s.home, requests, limit
	found, err := audit.Discover(ctx, s.Fetcher, site, audit.Options{
		Now: func() time.Time { return s.now }, Expected: s.site.PublicURL, Robots: s.memory.Robots, Redact: s.redact,
	})
	if err != nil {
		return Existing{Unknown, []string{}, "unknown: " + s.redact(err.Error())}
	}
	s.requests += found.Requests
	switch {
	case found.Found:
		return s.judgeSitemap(found)
	case found.Absent:
		return Existing{Absent, found.Sitemaps, "none"}
	}
	return Existing{Unknown, found.Sitemaps, "unknown. " + strings.Join(found.Unseen, " ")}
}

func (s *sample) judgeSitemap(found *audit.Discovery) Existing {
	var faults []string
	for _, group := range audit.Groups(found.Findings) {
		if group.Severity == audit.Error {
			faults = append(faults, fmt.Sprintf("%s (%d)", group.Code, group.Count()))
		}
	}
	listed, due := s.coverage(found.Listed)
	state := Working
	if len(faults) > 0 || 2*listed < due {
		state = Faulty
	}
	summary := fmt.Sprintf("%s, at %s. It lists %s", state, strings.Join(found.Sitemaps, ", "), terminal.Plural(len(found.Listed), "article"))
	if due > 0 {
		summary += fmt.Sprintf(", and has %d of the %d that the study expected", listed, due)
	}
	if len(faults) > 0 {
		summary += ". Errors: " + strings.Join(faults, ", ")
	}
	return Existing{state, found.Sitemaps, summary + "."}
}

// coverage counts the fresh articles that a sitemap must have by now, and those that this one has.
func (s *sample) coverage(inSitemap map[string]bool) (listed, due int) {
	for _, page := range s.fresh() {
		if audit.IsDue(page.News.Published, s.now) {
			due++
			if inSitemap[s.redact(page.URL)] {
				listed++
			}
		}
	}
	return listed, due
}

func (s *sample) existingTask(r *Report) Task {
	check := r.Command("audit", r.URL)
	switch state := r.Existing.State; {
	case state == Absent || state == Working && !r.Added:
		return Task{}
	case state == Unknown:
		return Task{Text: "Find out whether the site has a news sitemap already: " + check}
	}
	task := Task{Text: "Decide whether to replace the site's own news sitemap; " + check + " checks it in full."}
	if slices.Contains(r.Existing.URLs, s.redact(s.publicURL().String())) {
		task.Setting = "out"
		task.Text += " It has the address that this one would: switch it off, or set out to another file name."
	}
	return task
}
