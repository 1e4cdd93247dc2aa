package audit

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/newsmap/newsmap/crawl/fetch"
	"github.com/newsmap/newsmap/sitemap"
)

// Limits on looking for news sitemaps.
const (
	// A numbered series is left once this many of its files in a row hold nothing fresh:
	// soon if it is an archive, and late if it is known to be of news sitemaps.
	archivePatience, newsPatience = 2, 10
	// The search ends when this many files have held nothing fresh: sooner for those whose names do not promise news.
	maxBlindLooks, maxVainLooks = 40, 200
	// smallIndex is how many sitemaps an index may name and have its lastmod values doubted.
	smallIndex = 10
	// maxDepth allows for one index inside another, which is a fault but a common one.
	maxDepth = 2
)

// usualNames are tried in turn while no news sitemap has been found.
var usualNames = []string{
	"news-sitemap.xml", "sitemap-news.xml", "sitemap_news.xml", "news.xml", "news_sitemap.xml",
	"google-news-sitemap.xml", "googlenews.xml", "sitemap.xml", "sitemap_index.xml",
}

// A search looks for a site's news sitemaps, and leaves its archives alone.
type search struct {
	web
	home *url.URL
	now  time.Time

	opened    []*candidate
	met       map[string]bool // addresses that were opened, or soon will be
	vainLooks int
	// gaps are the stretches left unread that may hold news tags.
	gaps []error
}

// fromSite looks at what robots.txt declares, and then under the usual names.
func (s *search) fromSite(ctx context.Context, declared []*url.URL, expected *url.URL) {
	leads := make([]lead, len(declared))
	for i, u := range declared {
		leads[i] = lead{url: u}
	}
	s.follow(ctx, leads, nil)
	for _, u := range s.guesses(expected) {
		if s.any((*candidate).isOwnNews) || s.any((*candidate).isWalled) {
			return
		}
		if s.claim(u) {
			s.open(ctx, &candidate{url: u, guessed: true, named: u == expected})
		}
	}
}

func (s *search) guesses(expected *url.URL) []*url.URL {
	var guesses []*url.URL
	if expected != nil {
		guesses = append(guesses, expected)
	}
	if folder := strings.TrimSuffix(s.home.Path, "/"); folder != "" && path.Ext(folder) == "" {
		guesses = append(guesses, s.home.ResolveReference(&url.URL{Path: folder + "/" + usualNames[0]}))
	}
	for _, name := range usualNames {
		guesses = append(guesses, s.home.ResolveReference(&url.URL{Path: "/" + name}))
	}
	return guesses
}

func (s *search) any(test func(*candidate) bool) bool { return slices.ContainsFunc(s.opened, test) }

// claim reports whether u is met for the first time.
func (s *search) claim(u *url.URL) bool {
	first := !s.met[u.String()]
	s.met[u.String()] = true
	return first
}

// follow opens the likely ones among the sitemaps that robots.txt or an index names.
func (s *search) follow(ctx context.Context, leads []lead, index *candidate) {
	leads = slices.DeleteFunc(leads, func(l lead) bool { return !s.claim(l.url) })
	dedicated := false
	for _, series := range seriesOf(leads) {
		named := namesNews(series[0].url) || index != nil && index.named
		if !named && index != nil && (dedicated || len(leads) > smallIndex && series[0].unchangedSince(s.now)) {
			continue
		}
		dedicated = s.followSeries(ctx, series, index, named) && named || dedicated
	}
}

// followSeries reports whether the series holds a news sitemap.
func (s *search) followSeries(ctx context.Context, series []lead, index *candidate, named bool) (found bool) {
	barren, patience := 0, archivePatience
	for i, l := range series {
		if !named && s.vainLooks >= maxBlindLooks || s.vainLooks >= maxVainLooks || barren >= newsPatience {
			s.leave(l, named)
			break
		}
		if barren >= patience || patience == archivePatience && i > 0 && l.unchangedSince(s.now) {
			break
		}
		c := &candidate{url: l.url, index: index, named: named, numbered: len(series) > 1}
		s.open(ctx, c)
		if found = found || c.content >= quiet; found && named {
			patience = newsPatience
		}
		if barren++; c.fresh {
			barren = 0
		} else {
			s.vainLooks++
		}
	}
	return found
}

// leave gives up a series at the likeliest of its unread files.
func (s *search) leave(next lead, named bool) {
	if (named || !s.hasDedicated()) && !next.unchangedSince(s.now) && len(s.gaps) == 0 {
		s.gaps = append(s.gaps, fmt.Errorf("there are too many sitemaps to read them all, and %s is among those left", next.url))
	}
}

// hasDedicated reports whether a file that is just for news was found. The site's other sitemaps then matter little.
func (s *search) hasDedicated() bool {
	return s.any(func(c *candidate) bool { return c.named && c.isOwnNews() })
}

// open fetches a file and, if it is an index, its likely parts.
func (s *search) open(ctx context.Context, c *candidate) {
	c.body, c.served, c.err = s.web.open(ctx, c.url)
	if c.err == nil && c.served.String() != c.url.String() && !s.claim(c.served) {
		if twin := slices.IndexFunc(s.opened, func(o *candidate) bool { return o.served != nil && *o.served == *c.served }); twin >= 0 {
			c.content, c.fresh = s.opened[twin].content, s.opened[twin].fresh
			return
		}
	}
	s.opened = append(s.opened, c)
	if c.err != nil {
		if c.named = c.named || namesNews(c.url); c.named && errors.Is(c.err, sitemap.ErrTooLarge) {
			c.content = garbled
		}
		return
	}
	parts := c.sniff(s.home, s.now)
	if len(parts) == 0 || c.depth() >= maxDepth {
		return
	}
	first := len(s.opened)
	s.follow(ctx, parts, c)
	for _, part := range s.opened[first:] {
		c.content, c.fresh = max(c.content, part.content), c.fresh || part.fresh
	}
	c.elsewhere = !slices.ContainsFunc(s.opened[first:], func(part *candidate) bool { return !part.elsewhere })
}

// chosen returns the files to audit, in the order in which they were opened, with the indexes that lead to them.
func (s *search) chosen() []*candidate {
	hasOwn := s.any((*candidate).isOwnNews)
	wanted := map[*candidate]bool{}
	for _, c := range s.opened {
		isNews := c.content >= quiet && !c.isIndex && (!c.elsewhere || !hasOwn)
		isBrokenPart := c.index != nil && c.named && c.err != nil && !isUnseen(c.err)
		if isNews || isBrokenPart || c.given && c.err == nil || c.content == garbled && (!hasOwn || c.index != nil && c.index.named) {
			for ; c != nil; c = c.index {
				wanted[c] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(s.opened), func(c *candidate) bool { return !wanted[c] })
}

// unseen returns why files that may hold news tags were not read.
func (s *search) unseen() []error {
	unseen := slices.Clone(s.gaps)
	dedicated, found := s.hasDedicated(), s.any(func(c *candidate) bool { return c.content >= quiet })
	for _, c := range s.opened {
		if !c.named && !dedicated && errors.Is(c.err, sitemap.ErrTooLarge) {
			unseen = append(unseen, fmt.Errorf("%s: %w", c.url, c.err))
		}
		if !isUnseen(c.err) || !c.named && dedicated || c.guessed && (found || isRefusal(c.err)) {
			continue
		}
		unseen = append(unseen, c.err)
	}
	return unseen
}

// isRefusal tells the answers that many sites give for any address that they do not have.
func isRefusal(err error) bool {
	_, byStatus := errors.AsType[statusError](err)
	_, byRobots := errors.AsType[*fetch.DisallowedError](err)
	return byStatus || byRobots
}
