package fetch

import (
	"cmp"
	"context"
	"crypto/tls"
	"net"
	"net/netip"
	"time"
)

// Options configure a Fetcher. The zero value is ready for use.
type Options struct {
	Version string        // for the User-Agent
	Timeout time.Duration // 0 means DefaultTimeout
	Backoff time.Duration // 0 means DefaultBackoff

	// LookupIP and Dial replace the system's. Dial is given an IP address and a port.
	LookupIP func(ctx context.Context, host string) ([]netip.Addr, error)
	Dial     func(ctx context.Context, network, addr string) (net.Conn, error)
	// TLS replaces the default configuration, for example to trust a test server.
	TLS *tls.Config
}

// A Fetcher owns the connections of a process and the pacing of each host,
// however many sites share it. It is safe for concurrent use.
type Fetcher struct {
	version          string
	timeout, backoff time.Duration
	network          *network
	pacer            pacer
}

// New returns a Fetcher. It reads the proxy variables now.
func New(opts Options) *Fetcher {
	opts.Timeout = cmp.Or(opts.Timeout, DefaultTimeout)
	return &Fetcher{
		version: cmp.Or(opts.Version, "dev"),
		timeout: opts.Timeout,
		backoff: cmp.Or(opts.Backoff, DefaultBackoff),
		network: newNetwork(opts),
	}
}

// Close closes the idle connections, which otherwise close by themselves within a minute.
func (f *Fetcher) Close() {
	f.network.guarded.CloseIdleConnections()
	f.network.open.CloseIdleConnections()
}
