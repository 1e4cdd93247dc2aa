package audit

import (
	"bytes"
	"errors"
	"net/url"
	"strings"
	"time"

	"github.com/newsmap/newsmap/crawl"
	"github.com/newsmap/newsmap/crawl/weburl"
	"github.com/newsmap/newsmap/extract"
	"github.com/newsmap/newsmap/sitemap"
)

// content says how far a file is a news sitemap.
type content int

const (
	unrelated content = iota
	// prepared is a general sitemap that declares the news namespace, and has no news tags just now.
	prepared
	// garbled is something else, or something too large, served where a news sitemap is announced.
	garbled
	// quiet is a news sitemap with no article in it.
	quiet
	tagged
)

// A candidate is a file that was opened in the search for news sitemaps.
type candidate struct {
	url   *url.URL
	index *candidate // that names it, if any
	// It was given by the user, guessed from the usual names, or else declared by the site.
	given, guessed bool
	// named reports whether the user, its address or that of its index promises news.
	named bool
	// numbered reports whether it is one of a series.
	numbered bool

	body   []byte // dropped if it cannot be a news sitemap
	served *url.URL
	err    error

	content   content // an index has the best of its parts'
	isIndex   bool
	fresh     bool // it has news tags of the last two days
	elsewhere bool // all its articles are on other hosts
}

func (c *candidate) isOwnNews() bool { return c.content >= quiet && !c.elsewhere }

func (c *candidate) isWalled() bool {
	_, walled := errors.AsType[*crawl.WallError](c.err)
	return walled
}

func (c *candidate) root() *candidate {
	if c.index == nil {
		return c
	}
	return c.index.root()
}

// isSubmittable reports whether it is an address to give Google: a news index, or a news sitemap that is in none.
func (c *candidate) isSubmittable() bool {
	if c.root().named {
		return c.index == nil
	}
	return !c.isIndex && c.err == nil
}

func (c *candidate) depth() int {
	if c.index == nil {
		return 0
	}
	return c.index.depth() + 1
}

// sniff reads the file leniently to see what it is, and returns the parts of an index.
func (c *candidate) sniff(home *url.URL, now time.Time) (parts []lead) {
	// A guess may be redirected to the general sitemap, whose name then counts.
	c.named = c.named || namesNews(c.served) || !c.guessed && namesNews(c.url) || sitemap.IsOurs(c.body)
	entries, own, isSitemap := 0, false, true
	for item, err := range sitemap.Items(bytes.NewReader(c.body)) {
		entries++
		switch {
		case err != nil:
			isSitemap = !errors.Is(err, sitemap.ErrNotSitemap)
		case item.IsSitemap:
			if u, err := weburl.Resolve(nil, item.Loc); err == nil {
				changed, _ := extract.ParseDate(item.LastMod)
				parts = append(parts, lead{u, changed.Time})
			}
			c.isIndex = true
		case item.HasNews:
			published, dated := extract.ParseDate(item.Published)
			c.content, c.fresh = tagged, c.fresh || !dated || !longBefore(published.Time, now)
			own = own || isOnSite(item.Loc, home)
		}
	}
	c.elsewhere = c.content == tagged && !own
	if c.content != tagged && !c.isIndex {
		c.content = c.untaggedContent(entries, isSitemap)
	}
	if c.content < garbled && !c.isIndex && !c.given {
		c.body = nil
	}
	return parts
}

func (c *candidate) untaggedContent(entries int, isSitemap bool) content {
	const headBytes = 4096
	head := string(c.body[:min(len(c.body), headBytes)])
	hasNamespace := strings.Contains(head, "/sitemap-news/")
	// A robots.txt may rightly name a feed or a plain list of URLs.
	isOtherFormat := strings.Contains(head, "<rss") || strings.Contains(head, "<feed") || isSitemap && entries > 0 && strings.HasPrefix(strings.TrimSpace(head), "http")
	isSitemap = isSitemap || strings.Contains(head, "<urlset")
	switch {
	case isOtherFormat:
	case !isSitemap && c.named && !c.guessed:
		return garbled
	case isSitemap && c.named && (entries <= 1 || hasNamespace && !c.numbered):
		return quiet
	case isSitemap && hasNamespace:
		return prepared
	}
	return unrelated
}

func isOnSite(loc string, home *url.URL) bool {
	u, err := weburl.Resolve(home, loc)
	return err == nil && weburl.SameHost(u, home)
}
