package onboard

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"time"

	"github.com/newsmap/newsmap/cmd/internal/config"
	"github.com/newsmap/newsmap/cmd/internal/job"
	"github.com/newsmap/newsmap/crawl"
	"github.com/newsmap/newsmap/crawl/fetch"
	"github.com/newsmap/newsmap/crawl/weburl"
	"github.com/newsmap/newsmap/extract"
)

const (
	// glance is a window so narrow that a crawl leaves each list after its top few stories.
	glance = time.Minute
	// longestLookBack is how far before a quiet site's newest article the study looks for others.
	longestLookBack = 30 * 24 * time.Hour
)

// sample is what the passes of a study have seen of a site.
type sample struct {
	Options
	site   config.Site
	now    time.Time
	memory crawl.Memory

	home     *url.URL
	pages    map[string]crawl.Page
	siblings map[string]int
	requests int
	// nameSources holds, for each name that articles give the publication, the rule that found it.
	nameSources map[string]string
	// translated reports whether the site links to versions of its pages in other languages.
	translated bool
	// counted holds the lists that were read down to their last fresh story.
	counted map[string]bool
	// incomplete is why some fresh stories may not have been seen.
	incomplete error
}

// takeSample crawls as a first run would, on half of the budget. A second pass goes to the sections that
// a busy site has left, or to the older articles of a quiet one. An eighth is kept for finding the site's own sitemap.
func takeSample(ctx context.Context, site config.Site, opts Options) (*sample, error) {
	s := &sample{
		Options: opts, site: site, now: opts.Now(),
		pages: map[string]crawl.Page{}, siblings: map[string]int{}, nameSources: map[string]string{},
	}
	ctx, cancel := context.WithTimeoutCause(ctx, site.MaxTime-site.MaxTime/8, crawl.ErrTimeUp)
	defer cancel()
	result, err := s.pass(ctx, site.Window, (site.MaxRequests+1)/2, site.MaxTime/2)
	if err != nil {
		return nil, s.explain(err)
	}
	s.incomplete, s.counted = result.Incomplete, countedLists(&s.memory)
	left := site.MaxRequests - site.MaxRequests/8 - s.requests
	if window := s.secondWindow(); window > 0 && left > 0 {
		// The site has proved readable, so whatever stops this pass only leaves the sample smaller.
		_, _ = s.pass(ctx, window, left, site.MaxTime)
	}
	return s, s.explain(s.unreadable())
}

func (s *sample) pass(ctx context.Context, window time.Duration, requests int, limit time.Duration) (*crawl.Result, error) {
	site := job.CrawlSite(s.site)
	site.Window, site.MaxRequests, site.MaxTime = window, requests, limit
	result, err := crawl.Run(ctx, s.Fetcher, site, &s.memory, crawl.Options{
		Now:    func() time.Time { return s.now },
		OnPage: s.notePage,
		Progress: func(p crawl.Progress) {
			if s.Progress != nil {
				s.Progress(s.requests+p.Requests, p.URL)
			}
		},
	})
	if result != nil {
		s.add(result)
	}
	return result, err
}

func (s *sample) add(result *crawl.Result) {
	s.home = result.Home
	s.requests += result.Requests
	for host, count := range result.SiblingHosts() {
		s.siblings[host] = max(s.siblings[host], count)
	}
	for _, page := range result.Pages {
		// The memory keeps only the date of an old story, so the pass that fetched it knows it best.
		if known := s.pages[page.URL]; known.Facts.Article {
			page, known = known, page
			if list := s.memory.Lists[known.FoundOn]; page.FoundOn == "" || list != nil && list.Kind == crawl.Section {
				page.FoundOn = known.FoundOn
			}
		}
		s.pages[page.URL] = page
	}
}

func (s *sample) notePage(at *url.URL, page *extract.Page) {
	if page.Article.Value {
		s.nameSources[page.Publication.Value] = page.Publication.Source
	}
	s.translated = s.translated || slices.ContainsFunc(page.Links, func(link extract.Link) bool {
		if link.Role != extract.Translation {
			return false
		}
		other, err := weburl.Resolve(at, link.Href)
		return err == nil && weburl.SameHost(other, at) && other.RequestURI() != at.RequestURI() && other.String() != page.Canonical.Value
	})
}

func countedLists(memory *crawl.Memory) map[string]bool {
	counted := map[string]bool{}
	for key, list := range memory.Lists {
		counted[key] = !list.Read.IsZero()
	}
	for _, task := range memory.Pending {
		delete(counted, task.First)
	}
	return counted
}

func isOverBudget(err error) bool {
	return errors.Is(err, fetch.ErrBudget) || errors.Is(err, crawl.ErrTimeUp)
}

// secondWindow is that of the second pass, or 0 if none is needed.
func (s *sample) secondWindow() time.Duration {
	if isOverBudget(s.incomplete) {
		return glance
	}
	if len(s.fresh()) >= shownArticles {
		return 0
	}
	var dates []time.Time
	for _, page := range s.articles() {
		dates = append(dates, page.News.Published.Time)
	}
	for _, list := range s.memory.Lists {
		if !list.Newest.IsZero() {
			dates = append(dates, list.Newest)
		}
	}
	if len(dates) == 0 {
		return 0
	}
	slices.SortFunc(dates, func(a, b time.Time) int { return b.Compare(a) })
	dates = slices.CompactFunc(dates, time.Time.Equal)
	reach := s.now.Sub(dates[0]) + longestLookBack
	if len(dates) >= shownArticles {
		reach = min(reach, s.now.Sub(dates[shownArticles-1]))
	}
	return max(reach, s.site.Window) + time.Hour
}

func (s *sample) redact(text string) string { return s.site.Secrets.Redact(text) }
