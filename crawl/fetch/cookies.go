package fetch

import (
	"net/http"
	"net/http/cookiejar"
	"net/url"

	"golang.org/x/net/publicsuffix"
)

const (
	// maxCookieBytes stays under the 8 KB header line that servers commonly accept.
	maxCookieBytes = 7 << 10
	maxJarBytes    = 4 << 20
)

// A jar holds one session's cookies. It empties itself when it grows too full,
// as it does on a site that sets a new cookie for every article read.
type jar struct {
	cookies  *cookiejar.Jar
	received int
}

func newJar() *jar {
	cookies, _ := cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List}) // never fails
	return &jar{cookies: cookies}
}

func (j *jar) SetCookies(u *url.URL, cookies []*http.Cookie) {
	if j.received > maxJarBytes {
		*j = *newJar()
	}
	for _, c := range cookies {
		j.received += len(c.Raw)
	}
	j.cookies.SetCookies(u, cookies)
}

func (j *jar) Cookies(u *url.URL) []*http.Cookie {
	cookies, size := j.cookies.Cookies(u), 0
	for _, c := range cookies {
		size += len(c.Name) + len("=; ") + len(c.Value)
	}
	if size > maxCookieBytes {
		*j = *newJar()
		return nil
	}
	return cookies
}
