package audit

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"github.com/newsmap/newsmap/crawl"
	"github.com/newsmap/newsmap/crawl/fetch"
	"github.com/newsmap/newsmap/crawl/weburl"
	"github.com/newsmap/newsmap/extract"
	"github.com/newsmap/newsmap/sitemap"
)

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

// open is an opener.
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
