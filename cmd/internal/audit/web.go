package audit

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/newsmap/newsmap/crawl"
	"github.com/newsmap/newsmap/crawl/fetch"
	"github.com/newsmap/newsmap/crawl/weburl"
	"github.com/newsmap/newsmap/extract"
	"github.com/newsmap/newsmap/sitemap"
)

// maxIndexesAsked is how many of the sitemaps in a robots.txt are opened to see whether they name a file.
const maxIndexesAsked = 5

// ValidateURL is Validate for a sitemap on the web, fetched with the site's manners.
func ValidateURL(ctx context.Context, fetcher *fetch.Fetcher, site crawl.Site, u *url.URL, now time.Time) (*Validation, error) {
	w := web{fetcher.Open(site.Policy(now, nil))}
	return Validate(ctx, Source{URL: u}, ValidateOptions{
		Now:       now,
		Open:      w.open,
		Announced: func(ctx context.Context, origin *url.URL) (bool, error) { return w.announces(ctx, origin, u) },
	})
}

// web fetches sitemaps, and tells a file that is not there from one that is kept from us.
type web struct{ *fetch.Session }

// An unseenError says nothing about the file itself, which Google may well be able to read.
type unseenError struct{ error }

func (e unseenError) Unwrap() error { return e.error }

func isUnseen(err error) bool {
	_, ok := errors.AsType[unseenError](err)
	return ok
}

// A statusError is an answer that holds no file.
type statusError struct {
	url    *url.URL
	status int
}

func (e statusError) Error() string {
	return fmt.Sprintf("%s: status %d %s", e.url, e.status, http.StatusText(e.status))
}

// open is an Opener.
func (w web) open(ctx context.Context, address *url.URL) ([]byte, *url.URL, error) {
	u, err := weburl.Resolve(nil, address.String())
	if err != nil {
		return nil, nil, err
	}
	response, err := w.Follow(ctx, fetch.Request{URL: u, MaxBytes: fetch.MaxSitemapBytes})
	_, tooLarge := errors.AsType[*fetch.TooLargeError](err)
	switch {
	case tooLarge:
		return nil, nil, sitemap.ErrTooLarge
	case errors.Is(err, fetch.ErrMediaType) || errors.Is(err, fetch.ErrBadRedirect):
		return nil, nil, err
	case err != nil && ctx.Err() != nil:
		return nil, nil, unseenError{context.Cause(ctx)}
	case err != nil:
		return nil, nil, unseenError{err}
	case response.Status == http.StatusNotFound || response.Status == http.StatusGone:
		return nil, nil, statusError{u, response.Status}
	}
	if wall := wallIn(response); wall != "" {
		return nil, nil, unseenError{fmt.Errorf("%s: %w", u, &crawl.WallError{Detail: string(wall), UserAgent: w.UserAgent()})}
	}
	if response.Status != http.StatusOK {
		return nil, nil, unseenError{statusError{u, response.Status}}
	}
	return response.Body, response.URL, nil
}

// wallIn recognises a challenge or a consent screen served in place of a sitemap.
func wallIn(response *fetch.Response) extract.Obstacle {
	for _, err := range sitemap.Items(bytes.NewReader(response.Body)) {
		if !errors.Is(err, sitemap.ErrNotSitemap) {
			break
		}
		page, err := extract.Read(response.Body, extract.Options{URL: response.URL, Header: response.Header})
		if err == nil && page.Obstacle != extract.ScriptShell {
			return page.Obstacle
		}
	}
	return ""
}

// declared returns the sitemaps that the robots.txt of an origin names.
func (w web) declared(ctx context.Context, origin *url.URL) ([]*url.URL, error) {
	file, err := w.Robots(ctx, origin)
	if err != nil {
		return nil, err
	}
	if _, read := w.RobotsCopies()[weburl.Origin(origin)]; !read {
		return nil, fmt.Errorf("%s/robots.txt: access is refused", weburl.Origin(origin))
	}
	var sitemaps []*url.URL
	for _, loc := range file.Sitemaps() {
		if u, err := weburl.Resolve(origin, loc); err == nil {
			sitemaps = append(sitemaps, u)
		}
	}
	return sitemaps, nil
}

// announces reports whether the robots.txt of an origin names a sitemap, or an index that does.
func (w web) announces(ctx context.Context, origin, file *url.URL) (bool, error) {
	declared, err := w.declared(ctx, origin)
	if err != nil || slices.ContainsFunc(declared, func(u *url.URL) bool { return samePage(u, file) }) {
		return err == nil, err
	}
	declared = slices.DeleteFunc(declared, func(u *url.URL) bool { return !weburl.SameHost(u, file) })
	if len(declared) > maxIndexesAsked {
		return false, errors.New("robots.txt names too many sitemaps to look through")
	}
	for _, u := range declared {
		body, served, err := w.open(ctx, u)
		if isUnseen(err) {
			return false, err
		}
		if err == nil && (samePage(served, file) || indexNames(body, file)) {
			return true, nil
		}
	}
	return false, nil
}

func indexNames(index []byte, file *url.URL) bool {
	for item, err := range sitemap.Items(bytes.NewReader(index)) {
		if err != nil || !item.IsSitemap {
			break
		}
		if u, err := weburl.Resolve(nil, item.Loc); err == nil && samePage(u, file) {
			return true
		}
	}
	return false
}

// blocksGoogle returns the line of robots.txt that keeps the first of the agents from u, or "".
func (w web) blocksGoogle(ctx context.Context, u *url.URL, agents ...string) string {
	file, err := w.Robots(ctx, u)
	if err != nil {
		return ""
	}
	if verdict := file.For(agents...).Check(u); !verdict.Allowed {
		return fmt.Sprintf("robots.txt line %d: %s", verdict.Line, verdict.Rule)
	}
	return ""
}

// landing follows a start URL across the scheme and www. The crawl says what is wrong with one that fails.
func (w web) landing(ctx context.Context, u *url.URL) *url.URL {
	for range fetch.MaxRedirects {
		response, err := w.Get(ctx, fetch.Request{URL: u})
		if err != nil || response.Location == nil || !weburl.SameHost(u, response.Location) {
			break
		}
		u = response.Location
	}
	return u
}

// samePage ignores the scheme and a leading www.
func samePage(a, b *url.URL) bool { return weburl.SameHost(a, b) && a.RequestURI() == b.RequestURI() }
