package audit

import (
	"context"

	"github.com/newsmap/newsmap/crawl"
	"github.com/newsmap/newsmap/crawl/fetch"
)

// A Discovery is what a site's news sitemaps show without a look at its pages.
// Its texts hold no secrets and no control characters.
type Discovery struct {
	// Sitemaps are the addresses to give Google.
	Sitemaps []string
	// Found reports that a news sitemap was read, and Absent that the site has none. If neither, Unseen says why.
	Found, Absent bool
	Findings      []Finding
	Unseen        []string
	// Listed holds the URLs with news tags, as a crawl of the site spells them.
	Listed   map[string]bool
	Requests int
}

// Discover finds and validates a site's news sitemaps as Run does, but does not
// crawl. The site's URL must be the one that its redirects end at.
func Discover(ctx context.Context, fetcher *fetch.Fetcher, site crawl.Site, opts Options) (*Discovery, error) {
	ctx, cancel := limitTime(ctx, site.MaxTime)
	defer cancel()
	a := newAuditor(fetcher, site, opts)
	if err := a.readSitemaps(ctx); err != nil {
		return nil, err
	}
	listed := map[string]bool{}
	for _, e := range a.locateEntries(ctx) {
		listed[a.shown(e.key)] = true
		if fault, found := a.addressFault(e, nil); found {
			a.blame(e, fault)
		}
	}
	a.finish()
	return &Discovery{
		Sitemaps: a.Sitemaps, Found: len(a.Files) > 0, Absent: a.listing.absence != "",
		Findings: a.Findings, Unseen: a.Unseen, Listed: listed, Requests: a.web.Requests(),
	}, nil
}
