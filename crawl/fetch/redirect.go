package fetch

import (
	"context"
	"fmt"
	"net/http"
	"net/url"

	"github.com/newsmap/newsmap/crawl/weburl"
)

// maxVisits lets a chain come back to a URL once, as it does after fetching a cookie.
const maxVisits = 2

// A sender fetches exactly the URL it is given.
type sender func(context.Context, Request) (*Response, error)

func follow(ctx context.Context, req Request, send sender) (*Response, error) {
	start := req.URL
	visits := map[string]int{}
	for range MaxRedirects + 1 {
		address := req.URL.String()
		if visits[address]++; visits[address] > maxVisits {
			return nil, fmt.Errorf("%s: %w: a loop through %s", start, ErrBadRedirect, address)
		}
		resp, err := settle(ctx, req, send)
		if err != nil || resp.Location == nil {
			return resp, err
		}
		if !weburl.SameHost(start, resp.Location) {
			req.Validators = Validators{} // they are not another host's to see, or to judge
		}
		req.URL = resp.Location
	}
	return nil, fmt.Errorf("%s: %w: more than %d hops", start, ErrBadRedirect, MaxRedirects)
}

// settle sends req, and follows a redirect to the same URL once, in the server's
// own spelling. The caller could not: normalised, the two are alike.
func settle(ctx context.Context, req Request, send sender) (*Response, error) {
	asked := req.URL
	resp, err := send(ctx, req)
	if err != nil || !resp.leadsTo(asked) {
		return resp, err
	}
	if spelt, err := asked.Parse(resp.Header.Get("Location")); err == nil {
		req.URL = &url.URL{Scheme: asked.Scheme, Host: asked.Host, Path: spelt.Path, RawPath: spelt.RawPath, RawQuery: spelt.RawQuery}
	}
	if resp, err = send(ctx, req); err != nil {
		return nil, err
	}
	if resp.leadsTo(asked) {
		return nil, fmt.Errorf("%s: %w: it leads to itself", asked, ErrBadRedirect)
	}
	resp.URL = asked
	return resp, nil
}

func (r *Response) leadsTo(u *url.URL) bool {
	return r.Location != nil && r.Location.String() == u.String()
}

// locationOf returns where a response redirects to, or nil if it is no redirect.
func locationOf(r *Response) (*url.URL, error) {
	switch r.Status {
	case http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther,
		http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
	default:
		return nil, nil
	}
	location := r.Header.Get("Location")
	if location == "" {
		return nil, fmt.Errorf("%s: %w: status %d without a Location", r.URL, ErrBadRedirect, r.Status)
	}
	target, err := weburl.Resolve(r.URL, location)
	if err != nil {
		return nil, fmt.Errorf("%s: %w to %.80q: %w", r.URL, ErrBadRedirect, location, err)
	}
	return target, nil
}
