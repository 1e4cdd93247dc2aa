package audit

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"

	"github.com/newsmap/newsmap/crawl/robots"
	"github.com/newsmap/newsmap/crawl/weburl"
)

// listing is what the site's news sitemaps hold between them.
type listing struct {
	entries []Entry
	// partial reports that some of it could not be read, so nothing can be called missing.
	partial bool
	// absence says why there is no news sitemap, if it is certain that there is none.
	absence string
	// prepared is a general sitemap that would hold news tags, if there were news.
	prepared *url.URL
}

// errNotYet stands for a robots.txt that has yet to name the sitemap that the user gave.
var errNotYet = errors.New("the sitemap is not announced yet")

// readSitemaps finds the news sitemaps, and checks them and their addresses.
func (a *auditor) readSitemaps(ctx context.Context) error {
	given := a.opts.Sitemap
	if given != nil && given.URL == nil {
		return a.validate(ctx, *given, validateOptions{})
	}
	s := &search{web: a.web, home: a.home, now: a.Now, met: map[string]bool{}}
	declared, robotsErr := a.web.declared(ctx, a.home)
	if given != nil {
		s.claim(given.URL)
		s.open(ctx, &candidate{url: given.URL, given: true, named: true})
	} else {
		s.fromSite(ctx, declared, a.opts.Expected)
	}
	files := s.chosen()
	for _, c := range files {
		if err := a.checkFile(ctx, c, files); err != nil {
			return err
		}
	}
	a.checkUnread(ctx, s, files, robotsErr)
	return nil
}

// checkUnread accounts for what the search opened in vain or left.
func (a *auditor) checkUnread(ctx context.Context, s *search, files []*candidate, robotsErr error) {
	unseen := s.unseen()
	if robotsErr != nil && a.opts.Sitemap == nil && len(files) == 0 {
		unseen = append([]error{robotsErr}, unseen...)
	}
	if len(unseen) > 0 {
		a.listing.partial = true
		a.couldNotSee(unseen[0], "Not every sitemap could be read: %v.", unseen[0])
	}
	for _, c := range s.opened {
		if c.err != nil && c.named && !c.guessed && !slices.Contains(files, c) {
			a.checkUnopened(ctx, c, len(files) > 0)
		}
		if c.content == prepared && !c.isIndex {
			a.listing.prepared = c.url
		}
	}
	if len(files) == 0 && len(unseen) == 0 && a.listing.absence == "" {
		a.listing.absence = "no sitemap in robots.txt, in its indexes or under the usual names has news tags"
	}
}

// checkFile checks a file's address. Unless an index has it checked as a part, it validates it too.
func (a *auditor) checkFile(ctx context.Context, c *candidate, files []*candidate) error {
	a.checkOpenToGoogle(ctx, c.url)
	if c.isSubmittable() {
		a.Sitemaps = append(a.Sitemaps, c.url.String())
	}
	if c.index != nil && !c.isIndex {
		return nil
	}
	root := c.root()
	announced := func(_ context.Context, origin *url.URL) (bool, error) {
		if !root.given && !root.guessed && weburl.Origin(origin) == weburl.Origin(a.home) {
			return true, nil
		}
		return a.web.announces(ctx, origin, root.url)
	}
	if c == root {
		if yes, err := announced(ctx, a.home); !yes && err == nil {
			a.add(Finding{Code: Unannounced, URL: c.url.String(), Message: "no Sitemap: line of the site's robots.txt leads to it"})
			if c.given {
				announced = func(context.Context, *url.URL) (bool, error) { return false, errNotYet }
			}
		}
	}
	parts := slices.DeleteFunc(slices.Clone(files), func(part *candidate) bool { return part.index != c })
	return a.validate(ctx, Source{URL: c.url}, validateOptions{
		open:      alreadyOpened(append(parts, c)),
		announced: announced,
		skip:      func(loc string) bool { return indexOfAddress(parts, loc) < 0 },
	})
}

func (a *auditor) checkOpenToGoogle(ctx context.Context, u *url.URL) {
	for _, agents := range [][]string{robots.GoogleNews(), {googlebot}} {
		if line := a.web.blocksGoogle(ctx, u, agents...); line != "" {
			a.add(Finding{Code: Blocked, URL: u.String(), Message: "Google may not read the sitemap itself", Evidence: line})
			return
		}
	}
}

// checkUnopened reports on an address that should have held a news sitemap.
func (a *auditor) checkUnopened(ctx context.Context, c *candidate, hasOthers bool) {
	switch {
	case isUnseen(c.err):
		a.checkOpenToGoogle(ctx, c.url)
	case hasOthers:
		a.add(Finding{Code: DeadSitemap, URL: c.url.String(), Message: "robots.txt names a sitemap that cannot be read", Evidence: c.err.Error()})
	default:
		a.listing.absence = fmt.Sprintf("the sitemap cannot be read: %v", c.err)
	}
}

// validate adds one sitemap or index to the listing. Two that are announced apart may list the same article.
func (a *auditor) validate(ctx context.Context, source Source, opts validateOptions) error {
	opts.Now = a.Now
	// The files are at hand, so they are checked even if the time is up.
	v, err := validate(context.WithoutCancel(ctx), source, opts)
	if err != nil {
		return err
	}
	if source.URL == nil {
		a.Sitemaps = append(a.Sitemaps, source.String())
	}
	a.Files = append(a.Files, v.Files...)
	a.listing.entries = append(a.listing.entries, v.Entries...)
	a.listing.partial = a.listing.partial || v.partial
	for _, f := range v.Findings {
		if f.Code == UnreadablePart || f.Code == Unchecked {
			a.listing.partial = true
		}
		if f.Code == Unchecked {
			a.couldNotSee(nil, "Not all of %s was checked: %s.", f.File, f.Message)
		} else {
			a.Findings = append(a.Findings, f)
		}
	}
	return nil
}

// alreadyOpened serves what the search has fetched, so that no file is fetched twice.
func alreadyOpened(files []*candidate) opener {
	return func(_ context.Context, u *url.URL) ([]byte, *url.URL, error) {
		c := files[indexOfAddress(files, u.String())]
		return c.body, c.served, c.err
	}
}

func indexOfAddress(files []*candidate, loc string) int {
	u, err := weburl.Resolve(nil, loc)
	if err != nil {
		return -1
	}
	return slices.IndexFunc(files, func(c *candidate) bool { return *c.url == *u })
}
