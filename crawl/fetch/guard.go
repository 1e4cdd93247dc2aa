package fetch

import (
	"context"
	"net/http"
	"net/netip"
	"slices"
)

// A guard keeps the requests of a public site away from private addresses.
// A site is private only if every address of its host is.
type guard struct {
	network *network
	host    string       // the site's
	settled bool         // private is final
	private []netip.Addr // the site's addresses, if it is private
}

// privateSiteKey is the context key under which the dialer finds a private site's guard.
type privateSiteKey struct{}

// RoundTrip sends req over the pool that the site may use.
func (g *guard) RoundTrip(req *http.Request) (*http.Response, error) {
	ctx := req.Context()
	if !g.settled {
		g.classify(ctx)
	}
	if g.private != nil {
		return g.network.open.RoundTrip(req.WithContext(context.WithValue(ctx, privateSiteKey{}, g)))
	}
	transport := g.network.guarded
	if proxy, _ := g.network.open.Proxy(req); proxy != nil {
		if !g.mayProxy(ctx, req.URL.Hostname()) {
			return nil, ErrPrivateAddress
		}
		transport = g.network.open
	}
	resp, err := transport.RoundTrip(req)
	if err == nil {
		g.settled = true // once the internet has spoken, the site cannot turn private
	}
	return resp, err
}

// classify leaves the site unsettled, and so guarded, while its name does not resolve.
func (g *guard) classify(ctx context.Context) {
	addrs, err := g.lookup(ctx, g.host)
	g.settled = err == nil
	if g.settled && !slices.ContainsFunc(addrs, isPublic) {
		g.private = addrs
	}
}

// mayProxy judges a host that the proxy will resolve and dial for itself. Behind
// a proxy there is often no DNS, and then the name is all there is to go by.
func (g *guard) mayProxy(ctx context.Context, host string) bool {
	addrs, err := g.lookup(ctx, host)
	if err != nil {
		return host == g.host || !isLocalName(host)
	}
	return !slices.ContainsFunc(addrs, isPrivate)
}

// lookup leaves the request most of its time, even where DNS never answers.
func (g *guard) lookup(ctx context.Context, host string) ([]netip.Addr, error) {
	ctx, cancel := context.WithTimeout(ctx, addressTimeout)
	defer cancel()
	return g.network.lookup(ctx, host)
}
