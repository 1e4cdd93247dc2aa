package fetch_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/newsmap/newsmap/crawl/fetch"
)

// These tests run in a world, where no address is ever really looked up or dialled.

const privateIP = "10.0.0.5"

// resolving knows the given names, and no other.
func resolving(names map[string][]string) func(string) []string {
	return func(host string) []string { return names[host] }
}

// changing gives one answer to the first lookups, and another from then on.
func changing(lookups int, first, later []string) func(string) []string {
	return func(string) []string {
		if lookups--; lookups >= 0 {
			return first
		}
		return later
	}
}

func wantRefused(t *testing.T, s *fetch.Session, target string) {
	t.Helper()
	if _, err := s.Follow(t.Context(), fetch.Request{URL: address(t, target)}); !errors.Is(err, fetch.ErrPrivateAddress) {
		t.Errorf("%s: got %v", target, err)
	}
}

func TestAPublicSiteCannotLeadToASpecialAddress(t *testing.T) {
	for _, ip := range []string{
		"127.0.0.1", "0.0.0.0", "0.1.2.3", privateIP, "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "198.18.0.1",
		"224.0.0.1", "255.255.255.255", "::", "::1", "::7f00:1", "::ffff:10.0.0.5", "fe80::1", "fd00::1", "64:ff9b::a00:5", "2002:a00:5::",
	} {
		literal := "http://" + ip
		if strings.Contains(ip, ":") {
			literal = "http://[" + ip + "]"
		}
		inWorld(t, routes{"/name": redirect("http://inside.example/"), "/literal": redirect(literal)}, func(t *testing.T, w *world) {
			w.resolve = resolving(map[string][]string{"paper.example": {publicIP}, "inside.example": {ip}})
			s := w.open(t, fetch.Policy{})
			wantRefused(t, s, paper+"/name")
			wantRefused(t, s, paper+"/literal")
			w.wantDialled(t, publicIP+":80")
		})
	}
}

func TestRobotsCannotRedirectToAPrivateAddress(t *testing.T) {
	inWorld(t, routes{"/robots.txt": redirect("http://" + privateIP + "/robots.txt")}, func(t *testing.T, w *world) {
		wantRefused(t, w.open(t, fetch.Policy{}), paper)
		w.wantDialled(t, publicIP+":80")
	})
}

func TestEachPublicAddressIsTriedAndNoOther(t *testing.T) {
	inWorld(t, nil, func(t *testing.T, w *world) {
		w.resolve = resolving(map[string][]string{"paper.example": {privateIP, "64:ff9b::b16:212c", publicIP}})
		w.refuse = publicIP + ":80"
		mustGet(t, w.open(t, fetch.Policy{}), paper)
		w.wantDialled(t, publicIP+":80", "[64:ff9b::b16:212c]:80")
	})
}

func TestDNSRebindingFails(t *testing.T) {
	public, private := []string{publicIP}, []string{privateIP}
	t.Run("public, then private", func(t *testing.T) {
		inWorld(t, nil, func(t *testing.T, w *world) {
			w.resolve = changing(1, public, private)
			wantRefused(t, w.open(t, fetch.Policy{}), paper)
			w.wantDialled(t)
		})
	})
	t.Run("private, then public", func(t *testing.T) {
		inWorld(t, nil, func(t *testing.T, w *world) {
			w.resolve = changing(1, private, public)
			mustGet(t, w.open(t, fetch.Policy{}), paper)
			w.wantDialled(t, privateIP+":80")
		})
	})
	t.Run("unknown, public, then private", func(t *testing.T) {
		inWorld(t, nil, func(t *testing.T, w *world) {
			w.resolve = changing(1, nil, public)
			s := w.open(t, fetch.Policy{})
			if _, err := s.Robots(t.Context(), address(t, "http://feeds.example")); err != nil {
				t.Fatal(err)
			}
			w.resolve = changing(0, nil, private)
			wantRefused(t, s, paper)
		})
	})
}

func TestAPublicSiteCannotUseAPrivateSitesConnection(t *testing.T) {
	inWorld(t, nil, func(t *testing.T, w *world) {
		const staging = "http://staging.example"
		w.resolve = resolving(map[string][]string{"paper.example": {publicIP}, "staging.example": {privateIP}})
		mustGet(t, w.open(t, fetch.Policy{Site: address(t, staging)}), staging)
		wantRefused(t, w.open(t, fetch.Policy{}), staging)
		w.wantPaths(t, "/robots.txt", "/")
	})
}

func TestAPrivateProxyCarriesPublicRequestsOnly(t *testing.T) {
	const proxy = "10.9.9.9:3128"
	for _, paperAddresses := range [][]string{{publicIP}, nil} { // with and without outside DNS
		inWorld(t, nil, func(t *testing.T, w *world) {
			t.Setenv("HTTP_PROXY", "http://"+proxy)
			t.Setenv("NO_PROXY", "10.9.9.9")
			w.connect()
			w.resolve = resolving(map[string][]string{"paper.example": paperAddresses, "inside.example": {privateIP}})
			s := w.open(t, fetch.Policy{})
			mustGet(t, s, paper)
			for _, host := range []string{"inside.example", privateIP, "wiki", "db.internal", proxy} {
				wantRefused(t, s, "http://"+host)
			}
			w.wantDialled(t, proxy)
			w.wantPaths(t, paper+"/robots.txt", paper+"/")
		})
	}
}

func TestOnlyFaultsThatMayPassAreRetried(t *testing.T) {
	inWorld(t, nil, func(t *testing.T, w *world) {
		w.resolve, w.refuse = resolving(map[string][]string{"paper.example": {publicIP}}), publicIP+":80"
		for target, want := range map[string]struct {
			kind     fetch.Kind
			requests int
		}{"http://typo.example": {fetch.DNS, 1}, paper: {fetch.Connection, 3}} {
			s := w.open(t, fetch.Policy{})
			_, err := get(t, s, target)
			if wantError[*fetch.NetworkError](t, err).Kind != want.kind || s.Requests() != want.requests {
				t.Errorf("got %v after %d requests", err, s.Requests())
			}
		}
	})
}
