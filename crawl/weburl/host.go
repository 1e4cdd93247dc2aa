package weburl

import (
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"
)

// maxHostBytes bounds the work of converting a name. DNS allows 253 characters,
// each of which may be written as several escaped bytes.
const maxHostBytes = 3000

// hostProfile converts names as browsers do, which allow underscores and any hyphens.
var hostProfile = idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false), idna.BidiRule())

// Origin returns a URL's scheme, host and port, as in "https://example.com".
func Origin(u *url.URL) string { return u.Scheme + "://" + u.Host }

// SameHost reports whether two normalised URLs have the same host and port,
// whatever their schemes, and with or without a leading "www.".
func SameHost(a, b *url.URL) bool {
	return strings.TrimPrefix(a.Host, "www.") == strings.TrimPrefix(b.Host, "www.")
}

// Siblings reports whether two normalised URLs are on different hosts of one
// registrable domain, as news.example.co.uk and www.example.co.uk are.
func Siblings(a, b *url.URL) bool {
	if SameHost(a, b) {
		return false
	}
	domainA, errA := publicsuffix.EffectiveTLDPlusOne(a.Hostname())
	domainB, errB := publicsuffix.EffectiveTLDPlusOne(b.Hostname())
	return errA == nil && errB == nil && domainA == domainB
}

// IsLoopback reports whether a host name or address stands for this machine.
func IsLoopback(hostname string) bool {
	if hostname == "localhost" || strings.HasSuffix(hostname, ".localhost") {
		return true
	}
	addr, err := netip.ParseAddr(hostname)
	return err == nil && addr.IsLoopback()
}

// likelyScheme is the scheme of an address typed without one.
func likelyScheme(authority string) string {
	host, _ := normalHost("https", authority)
	u := url.URL{Host: host}
	if u.Port() == "80" || IsLoopback(u.Hostname()) && !strings.HasSuffix(authority, ":443") {
		return "http"
	}
	return "https"
}

// normalHost returns the host of an authority, with its port unless that is the scheme's own.
func normalHost(scheme, authority string) (host string, ok bool) {
	name, port := authority[strings.LastIndexByte(authority, '@')+1:], ""
	if i := strings.LastIndexByte(name, ':'); i > strings.LastIndexByte(name, ']') {
		name, port = name[:i], name[i+1:]
	}
	if strings.HasPrefix(name, "[") {
		name, ok = normalIPv6(name)
	} else {
		name, ok = normalName(name)
	}
	if !ok || port == "" {
		return name, ok
	}
	number, err := strconv.ParseUint(port, 10, 16)
	if scheme == "http" && number == 80 || scheme == "https" && number == 443 {
		return name, true
	}
	return name + ":" + strconv.FormatUint(number, 10), err == nil && number > 0
}

func normalIPv6(bracketed string) (string, bool) {
	text, closed := strings.CutSuffix(bracketed[1:], "]")
	addr, err := netip.ParseAddr(text)
	if !closed || err != nil || !addr.Is6() || addr.Zone() != "" {
		return "", false
	}
	if addr.Is4In6() {
		return addr.Unmap().String(), true
	}
	return "[" + addr.String() + "]", true
}

func normalName(name string) (string, bool) {
	if len(name) > maxHostBytes {
		return "", false
	}
	if !isPlainName(name) {
		unescaped, err := url.PathUnescape(name)
		if err != nil {
			return "", false
		}
		if name, err = hostProfile.ToASCII(unescaped); err != nil || !isPlainName(name) {
			return "", false
		}
	}
	name = strings.TrimSuffix(name, ".")
	last := name[strings.LastIndexByte(name, '.')+1:]
	if last == "" || name[0] == '.' || strings.Contains(name, "..") {
		return "", false
	}
	if isNumber(last) {
		// Software disagrees on where 0x7f.1 or 010.0.0.1 leads, so only the usual form passes.
		_, err := netip.ParseAddr(name)
		return name, err == nil
	}
	return name, true
}

func isPlainName(name string) bool {
	for i := range len(name) {
		if c := name[i]; (c < 'a' || c > 'z') && !isDigit(c) && c != '.' && c != '-' && c != '_' {
			return false
		}
	}
	return true
}

func isNumber(label string) bool {
	return isDigit(label[0]) && (strings.HasPrefix(label, "0x") || strings.Trim(label, "0123456789") == "")
}

// SamePage reports whether two URLs are equal but for the scheme and a leading www.
func SamePage(a, b *url.URL) bool { return SameHost(a, b) && a.RequestURI() == b.RequestURI() }
