package fetch_test

import (
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/newsmap/newsmap/crawl/fetch"
)

func TestGetReturnsARedirectNormalised(t *testing.T) {
	site, s := onLoopback(t, routes{"/": redirect("/100%zz?utm_source=x#top")}, fetch.Policy{})
	if resp := mustGet(t, s, site.url); resp.Status != http.StatusFound || resp.Location.String() != site.url+"/100%25zz" {
		t.Errorf("got %+v", resp)
	}
	site.wantPaths(t, "/robots.txt", "/")
}

func TestWhatRobotsJudgedIsWhatIsSent(t *testing.T) {
	site, s := onLoopback(t, nil, fetch.Policy{})
	for _, path := range []string{"/oil%2Fgas|é", "//a/it's(1)*;v=[2]", "/q?z=1&a=%2b+'&flag&b=?/", "/100%"} {
		want := mustGet(t, s, site.url+path).URL.RequestURI()
		if got := site.last().RequestURI; got != want {
			t.Errorf("sent %s for %s", got, want)
		}
	}
}

func TestBadRedirects(t *testing.T) {
	r := routes{
		"/self": redirect("/self"), "/ping": redirect("/pong"), "/pong": redirect("/ping"),
		"/none": reply(301, ""), "/app": redirect("app://open"), "/long": redirect("/" + strings.Repeat("a", 3000)),
		"*": func(w http.ResponseWriter, r *http.Request) { redirect(r.URL.Path+"/on")(w, r) },
	}
	for path, requests := range map[string]int{"/self": 2, "/ping": 4, "/none": 1, "/app": 1, "/long": 1, "/on": 1 + fetch.MaxRedirects} {
		site, s := onLoopback(t, r, fetch.Policy{})
		_, err := s.Follow(t.Context(), fetch.Request{URL: address(t, site.url+path)})
		if !errors.Is(err, fetch.ErrBadRedirect) || s.Requests() != 1+requests {
			t.Errorf("%s: got %v after %d requests", path, err, s.Requests())
		}
	}
}

func TestARedirectToTheSameURLIsFollowedAsSpelt(t *testing.T) {
	for _, target := range []string{"/%C4%8D", "/%c4%8d", "/%C4%8D;jsessionid=1", "/%C4%8D?PHPSESSID=1"} {
		r := routes{"*": inTurn(reply(302, "", "Location", target, "Set-Cookie", "seen=1"), reply(200, "story"))}
		site, s := onLoopback(t, r, fetch.Policy{})
		resp := mustGet(t, s, site.url+"/č")
		if string(resp.Body) != "story" || resp.URL.String() != site.url+"/%C4%8D" || site.last().Header.Get("Cookie") != "seen=1" {
			t.Errorf("%s: got %+v", target, resp)
		}
		site.wantPaths(t, "/robots.txt", "/%C4%8D", target)
	}
}

func TestConditionalRequests(t *testing.T) {
	// Like Apache, this server knows its tag only without the suffix that it gave it.
	page := func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.Header.Get("If-None-Match"), `"v1"`) && r.Header.Get("If-Modified-Since") == "then" {
			w.WriteHeader(http.StatusNotModified)
			return
		}
		reply(200, "list", "ETag", `"v1-gzip"`, "Last-Modified", "then")(w, r)
	}
	r := routes{"/map.xml.gz": page, "/moved": redirect("/map.xml.gz"), "/away": redirect("http://other.example/map.xml.gz")}
	inWorld(t, r, func(t *testing.T, w *world) {
		s := w.open(t, fetch.Policy{})
		held := mustGet(t, s, paper+"/map.xml.gz").Validators
		for path, want := range map[string]int{"/map.xml.gz": 304, "/moved": 304, "/away": 200} {
			resp, err := s.Follow(t.Context(), fetch.Request{URL: address(t, paper+path), Validators: held})
			if err != nil || resp.Status != want || resp.Validators != held {
				t.Errorf("%s: got %+v, %v", path, resp, err)
			}
		}
	})
}

func TestCustomHeadersStayOnTheSite(t *testing.T) {
	inWorld(t, nil, func(t *testing.T, w *world) {
		for _, c := range []struct {
			site, target string
			sent         bool
		}{
			{paper, paper, true},
			{paper, "http://www.paper.example", true},
			{paper, paper + ":8080", false},
			{paper, "http://cdn.paper.example", false},
			{paper, "http://other.example", false},
			{"https://paper.example", paper, false},
		} {
			mustGet(t, w.open(t, fetch.Policy{Site: address(t, c.site), Header: http.Header{"x-key": {"sesame"}}}), c.target)
			for _, h := range w.log()[len(w.log())-2:] {
				if sent := h.Header.Get("X-Key") == "sesame"; sent != c.sent {
					t.Errorf("site %s, request %s%s: sent is %v", c.site, c.target, h.URL, sent)
				}
			}
		}
	})
}

func TestCookiesStayWithTheirSiteAndSession(t *testing.T) {
	r := routes{"/set": reply(200, "", "Set-Cookie", "own=1", "Set-Cookie", "wide=1; Domain=co.uk")}
	inWorld(t, r, func(t *testing.T, w *world) {
		const home = "http://paper.co.uk"
		s := w.open(t, fetch.Policy{Site: address(t, home), Header: http.Header{"Cookie": {"consent=yes"}}})
		mustGet(t, s, home+"/set")
		for _, c := range []struct {
			session      *fetch.Session
			target, want string
		}{{s, home, "consent=yes; own=1"}, {s, "http://other.co.uk", ""}, {w.open(t, fetch.Policy{}), home, ""}} {
			mustGet(t, c.session, c.target)
			if got := w.last().Header.Get("Cookie"); got != c.want {
				t.Errorf("%s got the cookies %q, want %q", c.target, got, c.want)
			}
		}
	})
}

func TestCookiesCannotPileUp(t *testing.T) {
	meter := func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Set-Cookie", "read"+r.URL.RawQuery+"="+strings.Repeat("x", 1000))
	}
	site, s := onLoopback(t, routes{"/": meter}, fetch.Policy{})
	for i := range 20 {
		mustGet(t, s, fmt.Sprint(site.url, "/?", i))
		if size := len(site.last().Header.Get("Cookie")); size > 8000 {
			t.Fatalf("sent %d bytes of cookies", size)
		}
	}
}

func TestCollyVariablesHaveNoEffect(t *testing.T) {
	for name, value := range map[string]string{"USER_AGENT": "other", "MAX_BODY_SIZE": "1", "ALLOWED_DOMAINS": "other.example", "CACHE_DIR": t.TempDir()} {
		t.Setenv("COLLY_"+name, value)
	}
	site, s := onLoopback(t, nil, fetch.Policy{Contact: " desk@agency.example\r\n"})
	mustGet(t, s, site.url)
	const want = "Mozilla/5.0 (compatible; newsmap/1.2; +desk@agency.example)"
	if body := mustGet(t, s, site.url).Body; string(body) != "ok" || site.last().UserAgent() != want || s.UserAgent() != want {
		t.Errorf("got %q as %q", body, site.last().UserAgent())
	}
	site.wantPaths(t, "/robots.txt", "/", "/")
}

func TestTLS(t *testing.T) {
	secure, plain := &site{}, httptest.NewServer(&site{})
	defer plain.Close()
	server := httptest.NewUnstartedServer(secure)
	server.EnableHTTP2, server.Config.ErrorLog = true, log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()

	wary := fetch.New(fetch.Options{})
	for _, start := range []string{server.URL, strings.Replace(plain.URL, "http:", "https:", 1)} {
		s := wary.Open(fetch.Policy{Site: address(t, start), Delay: fetch.NoDelay})
		_, err := get(t, s, start)
		if wantError[*fetch.NetworkError](t, err).Kind != fetch.TLS || s.Requests() != 1 {
			t.Errorf("got %v after %d requests", err, s.Requests())
		}
	}

	trusting := fetch.New(fetch.Options{TLS: server.Client().Transport.(*http.Transport).TLSClientConfig})
	defer trusting.Close()
	insecure := address(t, strings.Replace(server.URL, "https:", "http:", 1))
	mustGet(t, trusting.Open(fetch.Policy{Site: insecure, Delay: fetch.NoDelay, Header: http.Header{"X-Key": {"sesame"}}}), server.URL)
	if h := secure.last(); h.ProtoMajor != 2 || h.Header.Get("X-Key") != "sesame" {
		t.Errorf("the site's https upgrade got %s with %v", h.Proto, h.Header)
	}
}

func TestConnectionsAreReusedUntilIdle(t *testing.T) {
	inWorld(t, routes{"/a": redirect("/b"), "/b": reply(200, zipped("story"))}, func(t *testing.T, w *world) {
		s := w.open(t, fetch.Policy{})
		for _, path := range []string{"/a", "/b", "/c"} {
			mustGet(t, s, paper+path)
		}
		w.wantDialled(t, publicIP+":80")
		time.Sleep(time.Minute)
		mustGet(t, s, paper)
		w.wantDialled(t, publicIP+":80", publicIP+":80")
	})
}
