package fetch

import (
	"context"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
)

// A guard keeps the requests of a public site away from private addresses.
// A site is private only if every address of its host is.
type guard struct {
	network *network
	host    string       // the site's
	settled bool         // private is final
	private []netip.Addr // the site's addresses, if it is private

	unresolved map[string]bool // hosts behind the proxy that DNS need not be asked about again
}

// newGuard treats a nil site as public.
func newGuard(n *network, site *url.URL) *guard {
	g := &guard{network: n, settled: site == nil, unresolved: map[string]bool{}}
	if site != nil {
		g.host = site.Hostname()
	}
	return g
}

// privateSiteKey is the context key under which the dialer finds a private site's guard.
type privateSiteKey struct{}

// RoundTrip sends req over the pool that the site may use.
func (g *guard) RoundTrip(req *http.Request) (*http.Response, error) {
	ctx, host := req.Context(), req.URL.Hostname()
	proxy, _ := g.network.open.Proxy(req)
	proxied := proxy != nil
	if !g.settled {
		if err := g.classify(ctx, proxied); err != nil && !proxied && host == g.host {
			return nil, err
		}
	}
	transport := g.network.open
	switch {
	case g.private != nil:
		req = req.WithContext(context.WithValue(ctx, privateSiteKey{}, g))
	case !proxied:
		transport = g.network.guarded
	case !g.mayProxy(ctx, host):
		return nil, ErrPrivateAddress
	}
	resp, err := transport.RoundTrip(req)
	if err == nil {
		g.settled = true // once the internet has spoken, the site cannot turn private
	}
	return resp, err
}

// classify leaves the site unsettled, and so guarded, while its name does not resolve.
func (g *guard) classify(ctx context.Context, proxied bool) error {
	lookup := g.network.lookup
	if proxied {
		lookup = g.lookupBriefly
	}
	addrs, err := lookup(ctx, g.host)
	g.settled = err == nil
	if g.settled && !slices.ContainsFunc(addrs, isPublic) {
		g.private = addrs
	}
	return err
}

// mayProxy judges a host that the proxy will resolve and dial for itself.
// Without an answer from DNS, the name is all there is to go by.
func (g *guard) mayProxy(ctx context.Context, host string) bool {
	if !g.unresolved[host] {
		addrs, err := g.lookupBriefly(ctx, host)
		if err == nil {
			return !slices.ContainsFunc(addrs, isPrivate)
		}
		g.unresolved[host] = ctx.Err() == nil
	}
	return host == g.host || !isLocalName(host)
}

// lookupBriefly is for use behind a proxy, where DNS may never answer.
func (g *guard) lookupBriefly(ctx context.Context, host string) ([]netip.Addr, error) {
	ctx, cancel := context.WithTimeout(ctx, addressTimeout)
	defer cancel()
	return g.network.lookup(ctx, host)
}
