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
	"github.com/newsmap/newsmap/crawl"
	"github.com/newsmap/newsmap/sitemap"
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

// existingSitemap has an audit find and check the site's news sitemaps, within what is left of the budget.
func (s *sample) existingSitemap(ctx context.Context, requests int, limit time.Duration) Existing {
	if requests <= 0 || limit <= 0 {
		return Existing{Unknown, []string{}, "unknown: the study's budget was used up"}
	}
	site := job.CrawlSite(s.site)
	site.URL, site.MaxRequests, site.MaxTime = s.home, requests, limit
	// An audit reads the sitemaps first. Its crawl would repeat the study's, so that is stopped as it starts.
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	result, err := audit.Run(ctx, s.Fetcher, site, audit.Options{
		Now: func() time.Time { return s.now }, Expected: s.site.PublicURL, Redact: s.redact,
		Progress: func(crawl.Progress) { stop() },
	})
	if result == nil {
		return Existing{Unknown, []string{}, "unknown: " + s.redact(err.Error())}
	}
	s.requests += result.Requests
	existing := Existing{URLs: result.Sitemaps}
	switch {
	case len(result.Files) > 0:
		existing.State, existing.Summary = s.judgeSitemap(result)
	case slices.ContainsFunc(result.Findings, func(f audit.Finding) bool { return f.Code == audit.NoSitemap || f.Code == audit.NoNews }):
		existing.State, existing.Summary = Absent, "none"
	default:
		existing.State, existing.Summary = Unknown, "unknown. "+strings.Join(result.Unseen[:min(len(result.Unseen), 1)], "")
	}
	return existing
}

func (s *sample) judgeSitemap(result *audit.Result) (SitemapState, string) {
	var faults []string
	for _, group := range audit.Groups(result.Findings) {
		if group.Severity == audit.Error {
			faults = append(faults, fmt.Sprintf("%s (%d)", group.Code, group.Count()))
		}
	}
	listed, due := s.coverage(result.Articles)
	state := Working
	if len(faults) > 0 || 2*listed < due {
		state = Faulty
	}
	summary := fmt.Sprintf("%s, at %s. It lists %s", state, strings.Join(result.Sitemaps, ", "), terminal.Plural(result.Coverage.Entries, "article"))
	if due > 0 {
		summary += fmt.Sprintf(", and has %d of the %d that the study expected", listed, due)
	}
	if len(faults) > 0 {
		summary += ". Errors: " + strings.Join(faults, ", ")
	}
	return state, summary + "."
}

// coverage counts the fresh articles that even an hourly sitemap must have by now, and those that this one has.
func (s *sample) coverage(entries []audit.Article) (listed, due int) {
	const grace = time.Hour
	inSitemap := map[string]bool{}
	for _, entry := range entries {
		inSitemap[entry.URL] = entry.InSitemap
	}
	for _, page := range s.fresh() {
		if age := s.now.Sub(page.News.Published.Time); age > grace && age < sitemap.Window-grace {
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
