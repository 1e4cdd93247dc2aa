package crawl

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"time"

	"github.com/newsmap/newsmap/crawl/fetch"
	"github.com/newsmap/newsmap/extract"
)

// Inspection is the verdict on one page, with the evidence.
type Inspection struct {
	Page
	// Via are the URLs that led to the page, by redirect or canonical link.
	Via []Page
	// Evidence is nil if there was no HTML to read.
	Evidence *extract.Page
}

// Inspect fetches one page of a site and judges it as [Run] would. memory may
// be nil; with it, the site's name, zone and first dates are known. Do not store it afterwards.
func Inspect(ctx context.Context, fetcher *fetch.Fetcher, site Site, memory *Memory, u *url.URL, now func() time.Time) (*Inspection, error) {
	c, err := newCrawler(fetcher, site, memory, Options{Now: now})
	if err != nil {
		return nil, err
	}
	inspection := &Inspection{}
	for range fetch.MaxRedirects + 1 {
		c.startAt(u)
		a := c.book.at(u)
		delete(c.memory.Lists, a.key)
		if record := c.memory.Pages[a.key]; record != nil {
			record.Validators = fetch.Validators{}
		}
		inspection.Evidence = c.load(ctx, a).page
		if a.failure != nil {
			return nil, fmt.Errorf("cannot read %s: %w", u, a.failure)
		}
		c.keepRobots()
		c.startAt(u)
		inspection.Page, _ = c.pageAt(a)
		if page := inspection.Evidence; page != nil && !page.Article.Value {
			inspection.Page = c.judge(u, factsOf(page, u), c.now())
		}
		if inspection.Reason != Redirect && inspection.Reason != NonCanonical {
			return inspection, nil
		}
		if u, err = url.Parse(cmp.Or(inspection.Facts.Redirect, inspection.Facts.Canonical)); err != nil {
			return nil, err
		}
		inspection.Via = append(inspection.Via, inspection.Page)
	}
	inspection.Verdict = Verdict{BadRedirect, "its redirects and canonical links do not end"}
	return inspection, nil
}

// InspectSaved judges a page's bytes without any request, and so without robots.txt. at may be nil.
func InspectSaved(site Site, body []byte, at *url.URL, now time.Time) (*Inspection, error) {
	rules, err := newRules(site, &Profile{})
	if err != nil {
		return nil, err
	}
	page, err := extract.Read(body, site.reading(at, nil))
	if err != nil {
		return nil, err
	}
	facts := factsOf(page, at)
	facts.Found = now
	return &Inspection{Page: rules.judge(at, facts, now), Evidence: page}, nil
}
