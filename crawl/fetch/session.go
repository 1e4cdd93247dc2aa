package fetch

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/gocolly/colly/v2"

	"github.com/newsmap/newsmap/crawl/weburl"
)

// Token is newsmap's name in robots.txt.
const Token = "newsmap"

// A Policy is how one site is to be treated.
type Policy struct {
	// Site is the start URL. If its host is public, no request may reach a
	// private address; nor may any if Site is nil.
	Site *url.URL
	// Header goes only to Site's origin, its www. twin and their https upgrades.
	Header http.Header
	// Contact is an address to add to the User-Agent.
	Contact string
	// Delay is the least gap between request starts on a host. 0 means
	// DefaultDelay, and NoDelay means none. A larger Crawl-delay wins.
	Delay time.Duration
	// MaxRequests caps the requests sent, robots.txt, retries and hops included. 0 means no cap.
	MaxRequests int
	// Now is the time by which Robots age; zero means the present. Pacing keeps real time.
	Now time.Time
	// Robots is what RobotsCopies returned after the last run. It is not modified.
	Robots map[string]RobotsCopy
}

// A Request asks for one URL.
type Request struct {
	URL        *url.URL // normalised by weburl
	Validators          // of the copy already held, which may earn a 304
	MaxBytes   int64    // 0 means MaxPageBytes

	// isRobots asks for the first MaxBytes of the body, whatever its type and size.
	isRobots bool
}

// A Response is an answer with status 2xx, 3xx or 4xx.
type Response struct {
	URL        *url.URL
	Status     int
	Header     http.Header
	Body       []byte   // gunzipped, in its own charset; unless the status is 2xx, the first MaxErrorBytes
	Location   *url.URL // where a redirect leads, normalised; otherwise nil
	Validators          // to send next time; a 304 keeps those of the request
}

// A Session is one run of one site. It is for one goroutine, and needs no closing.
type Session struct {
	fetcher   *Fetcher
	policy    Policy
	userAgent string
	collector *colly.Collector
	guard     *guard
	requests  int

	robots      map[string]*robotsState  // by origin
	crawlDelays map[string]time.Duration // by lane
	health      map[string]*health       // by host
}

// Open starts a session. It sends nothing yet.
func (f *Fetcher) Open(policy Policy) *Session {
	if policy.Delay == 0 {
		policy.Delay = DefaultDelay
	}
	if policy.Now.IsZero() {
		policy.Now = time.Now()
	}
	return &Session{
		fetcher:     f,
		policy:      policy,
		userAgent:   userAgent(f.version, policy.Contact),
		collector:   newCollector(),
		guard:       newGuard(f.network, policy.Site),
		robots:      map[string]*robotsState{},
		crawlDelays: map[string]time.Duration{},
		health:      map[string]*health{},
	}
}

func userAgent(version, contact string) string {
	product := Token + "/" + version
	if words := strings.Fields(contact); len(words) > 0 {
		product += "; +" + strings.Join(words, " ")
	}
	return "Mozilla/5.0 (compatible; " + product + ")"
}

// UserAgent returns the User-Agent that the site sees.
func (s *Session) UserAgent() string {
	if custom := s.policy.Header.Get("User-Agent"); custom != "" {
		return custom
	}
	return s.userAgent
}

// Requests returns the number of requests made so far.
func (s *Session) Requests() int { return s.requests }

// Get fetches one URL, if robots.txt allows it, when its host's turn comes, and
// with retries. A redirect is returned, not followed, unless it leads back to
// the same URL, as one that sets a cookie or adds a session id does.
//
// The error is ctx.Err() or one of those that this package declares.
func (s *Session) Get(ctx context.Context, req Request) (*Response, error) {
	return settle(ctx, req, s.sendIfAllowed)
}

// Follow is Get along a chain of redirects, to any host. The Response's URL is the last one.
func (s *Session) Follow(ctx context.Context, req Request) (*Response, error) {
	return follow(ctx, req, s.sendIfAllowed)
}

func (s *Session) sendIfAllowed(ctx context.Context, req Request) (*Response, error) {
	file, err := s.Robots(ctx, req.URL)
	if err != nil {
		return nil, err
	}
	rules := file.For(Token)
	if verdict := rules.Check(req.URL); !verdict.Allowed {
		return nil, &DisallowedError{URL: req.URL.String(), Verdict: verdict}
	}
	if delay := rules.CrawlDelay(); delay > MaxCrawlDelay {
		return nil, &HostDownError{Host: req.URL.Host, Err: fmt.Errorf("%w: %v", ErrCrawlDelay, delay)}
	}
	return s.send(ctx, req)
}

// isOwn reports whether the site's custom headers may go to u.
func (s *Session) isOwn(u *url.URL) bool {
	site := s.policy.Site
	return site != nil && weburl.SameHost(site, u) && (u.Scheme == site.Scheme || u.Scheme == "https")
}
