package crawltest

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"sync"
)

// A Fleet serves many newsrooms on one loopback listener, told apart by host
// name. A client reaches them through [Fleet.Dial] and [Fleet.LookupIP]. It is
// safe for concurrent use.
type Fleet struct {
	server *http.Server

	mu    sync.RWMutex
	hosts map[string]*Newsroom
}

// NewFleet starts an empty fleet. It panics if it cannot listen on loopback.
func NewFleet() *Fleet {
	f := &Fleet{hosts: map[string]*Newsroom{}}
	f.server = must(listen(http.HandlerFunc(f.serve)))
	return f
}

// Add builds a newsroom and returns it with its origin: http://site0.test for
// the first, http://site1.test for the next, and so on.
func (f *Fleet) Add(opts Options) (n *Newsroom, origin string) {
	n = New(opts)
	f.mu.Lock()
	defer f.mu.Unlock()
	host := fmt.Sprintf("site%d.test", len(f.hosts))
	f.hosts[host] = n
	return n, "http://" + host
}

// Dial connects to the fleet, whatever address is asked for.
func (f *Fleet) Dial(ctx context.Context, _, _ string) (net.Conn, error) {
	return new(net.Dialer).DialContext(ctx, "tcp", f.server.Addr)
}

// LookupIP resolves every name to loopback.
func (f *Fleet) LookupIP(context.Context, string) ([]netip.Addr, error) {
	return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1})}, nil
}

// Close stops serving and cuts open connections.
func (f *Fleet) Close() { f.server.Close() }

func (f *Fleet) serve(w http.ResponseWriter, r *http.Request) {
	f.mu.RLock()
	n := f.hosts[(&url.URL{Host: r.Host}).Hostname()]
	f.mu.RUnlock()
	if n == nil {
		http.Error(w, "no such site in this fleet", http.StatusMisdirectedRequest)
		return
	}
	n.ServeHTTP(w, r)
}
