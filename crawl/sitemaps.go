package crawl

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/url"
	"time"

	"github.com/newsmap/newsmap/crawl/fetch"
	"github.com/newsmap/newsmap/crawl/internal/clue"
	"github.com/newsmap/newsmap/extract"
	"github.com/newsmap/newsmap/sitemap"
)

const (
	// maxBarren is how many sitemaps in a row may hold nothing fresh before the rest of their index is left,
	// as a rule and when the site's lists fall short.
	maxBarren, maxBarrenInNeed = 2, 8
	// Entries that may be fresh are tried until this many in a row are not: those changed lately, and undated ones.
	changedPatience, undatedPatience = 20, 2
	// When more entries than this, and most of a file, claim a recent change, lastmod is only the time of the build.
	maxChanged = 50
)

var errTooManyParts = fmt.Errorf("the index names more than %d sitemaps", sitemap.MaxURLs)

// sitemapLead is an entry that no date has shown to be old.
type sitemapLead struct {
	loc      string
	modified time.Time
}

// readSitemaps looks in the site's own sitemaps for stories that no list has shown.
func (c *crawler) readSitemaps(ctx context.Context) {
	if c.exploring && !c.halted() {
		c.declareSitemaps(ctx)
	}
	var leads []sitemapLead
	for _, a := range c.knownLists(Sitemap) {
		leads = append(leads, sitemapLead{loc: a.key})
	}
	for _, a := range c.rankSitemaps(c.book.home, leads) {
		c.visitSitemap(ctx, a)
	}
	// An index need not change when its parts do.
	for _, a := range c.knownLists(SitemapPart) {
		c.visitSitemap(ctx, a)
	}
}

func (c *crawler) declareSitemaps(ctx context.Context) {
	const mostDeclared = 20
	file, err := c.session.Robots(ctx, c.book.home)
	if err != nil {
		return
	}
	var leads []sitemapLead
	for _, loc := range file.Sitemaps() {
		leads = append(leads, sitemapLead{loc: loc})
	}
	declared := c.rankSitemaps(c.book.home, leads)
	if len(declared) == 0 {
		usual := []string{"/sitemap.xml"}
		if c.layout.fallsShort {
			usual = append(usual, "/sitemap_index.xml")
		}
		for _, path := range usual {
			a := c.book.byKey(path)
			a.guessed, declared = true, append(declared, a)
		}
	}
	for _, a := range declared[:min(len(declared), mostDeclared)] {
		c.declare(a, Sitemap)
	}
}

// visitSitemap reads a sitemap or an index, and reports whether it holds anything fresh.
func (c *crawler) visitSitemap(ctx context.Context, a *address) bool {
	if response := c.download(ctx, a, fetch.MaxSitemapBytes); response != nil {
		c.readSitemap(ctx, a, response)
	}
	list := c.memory.Lists[a.key]
	return list != nil && !c.expired(list.Newest, c.now())
}

func (c *crawler) readSitemap(ctx context.Context, a *address, response *fetch.Response) {
	list := c.memory.Lists[a.key]
	freshBefore := c.freshFound
	scan, err := c.scanSitemap(response)
	if err != nil {
		why := Verdict{NotArticle, "not read whole as a feed or sitemap: " + err.Error()}
		if errors.Is(err, sitemap.ErrTooLarge) || errors.Is(err, errTooManyParts) {
			why = Verdict{OverLimit, err.Error()}
		}
		if c.missSource(ctx, a, why); scan.entries == 0 {
			return
		}
	}
	c.drain(ctx)
	if list.Kind != SitemapPart {
		scan.newest = later(scan.newest, c.readParts(ctx, response.URL, scan.parts))
	}
	c.trySitemapLeads(ctx, response.URL, scan)
	if c.freshFound > freshBefore {
		list.Yielded, scan.newest = c.started, c.started
	}
	if list.Newest = scan.newest; !c.halted() {
		list.Validators, list.Read = response.Validators, c.started
	}
}

// sitemapScan is what one pass over a sitemap keeps.
type sitemapScan struct {
	parts, leads []sitemapLead
	entries      int
	// newest is the date of the newest entry that is known to be a story.
	newest time.Time
}

func (c *crawler) scanSitemap(response *fetch.Response) (*sitemapScan, error) {
	scan := &sitemapScan{}
	for item, err := range sitemap.Items(bytes.NewReader(response.Body)) {
		if err != nil {
			return scan, err
		}
		lead := sitemapLead{loc: item.Loc}
		changed, dated := extract.ParseDate(item.LastMod)
		if published, ok := extract.ParseDate(item.Published); ok {
			changed, dated = published, true
		}
		if dated {
			lead.modified = c.spanOf(changed).To
			c.profile.noteOffset(changed, c.now())
		}
		if scan.entries++; item.IsSitemap && scan.entries > sitemap.MaxURLs {
			return &sitemapScan{}, errTooManyParts
		}
		stale := dated && c.expired(lead.modified, c.now())
		switch known := c.book.byURL[item.Loc]; {
		case item.IsSitemap && !stale:
			scan.parts = append(scan.parts, lead)
		case stale && known != nil:
			known.modified = changed
		case !stale:
			c.scanEntry(scan, response.URL, lead, item.HasNews && dated)
		}
	}
	return scan, nil
}

func (c *crawler) scanEntry(scan *sitemapScan, base *url.URL, lead sitemapLead, isNews bool) {
	if record := c.memory.Pages[lead.loc]; record != nil {
		scan.newest = later(scan.newest, c.estimateFromRecord(record).span.From)
	}
	// Most entries of a large file end here, before they cost an address.
	inURL := estimate{}
	if u, err := url.Parse(lead.loc); err == nil {
		if date, ok := extract.DateInURL(u); ok {
			inURL = c.estimateFromHint(hint{urlHint, date})
		}
	}
	switch {
	case isNews || inURL.age == fresh:
		if a := c.book.resolve(base, lead.loc); a != nil && c.inScope(a) && a.kind != clue.Archive && c.memory.Pages[a.key] == nil && !a.tried {
			c.enqueue(a, &Task{})
		}
	case inURL.age != old:
		scan.leads = append(scan.leads, lead)
	}
}

// readParts reads an index's likeliest parts, and returns the date of the newest story in them.
func (c *crawler) readParts(ctx context.Context, base *url.URL, parts []sitemapLead) (newest time.Time) {
	barren, patience := 0, maxBarren
	if c.listsFallShort() {
		patience = maxBarrenInNeed
	}
	for _, a := range c.rankSitemaps(base, parts) {
		if barren >= patience || c.halted() {
			break
		}
		list := c.declare(a, SitemapPart)
		if barren++; c.visitSitemap(ctx, a) {
			barren, newest = 0, later(newest, list.Newest)
		}
	}
	return newest
}

// rankSitemaps puts sitemaps in the order of their promise, and drops those whose names rule them out.
func (c *crawler) rankSitemaps(base *url.URL, leads []sitemapLead) []*address {
	named := make([]clue.NamedSitemap, 0, len(leads))
	for _, lead := range leads {
		named = append(named, clue.NamedSitemap{Loc: lead.loc, Modified: lead.modified})
	}
	var ranked []*address
	for _, loc := range clue.RankSitemaps(named, c.now().Add(-c.site.window())) {
		if a := c.book.resolve(base, loc); a != nil {
			ranked = append(ranked, a)
		}
	}
	return ranked
}
