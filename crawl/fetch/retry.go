package fetch

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"time"
)

const (
	maxAttempts = 3
	// A host is given up after maxFailedURLs in a row, or before its unbroken
	// failures have cost more than patience.
	maxFailedURLs = 8
	patience      = 28 * time.Second
	// shortTimeout is the least time that a request to a failing host gets.
	shortTimeout = 5 * time.Second
	// throttleFactor lengthens the back-off after a 429, as rate limits count over many seconds.
	throttleFactor = 3
)

// health is a session's record of one host's failures since its last good answer.
type health struct {
	failures, failedURLs int
	// spent leaves out a Crawl-delay and waiting for other sessions, under which
	// one broken page could use up all the patience.
	spent time.Duration
	down  *HostDownError
}

// timeout shrinks as patience runs out, so that stalls cannot outlast it.
func (h *health) timeout(usual time.Duration) time.Duration {
	if h.failures == 0 {
		return usual
	}
	return min(usual, max(shortTimeout, (patience-h.spent)/2))
}

// canSpend reports whether patience would last through d more.
func (h *health) canSpend(d time.Duration) bool { return h.spent+d <= patience }

// send makes the attempts at one URL.
func (s *Session) send(ctx context.Context, req Request) (*Response, error) {
	host := req.URL.Host
	if s.health[host] == nil {
		s.health[host] = &health{}
	}
	h := s.health[host]
	for attempt := 0; h.down == nil; attempt++ {
		x := &exchange{session: s, request: req, timeout: h.timeout(s.fetcher.timeout), backoff: s.fetcher.backoff << attempt}
		resp, err := x.run(ctx)
		if down, ok := errors.AsType[*HostDownError](err); ok {
			h.down = down
			break
		}
		if !is[*StatusError](err) && !is[*NetworkError](err) {
			if x.answered {
				*h = health{}
			}
			return resp, err
		}
		if !h.recordFailure(ctx, x, err, attempt) && h.down == nil {
			return nil, err
		}
		if h.down == nil && x.pause == 0 { // the pacer sees to a pause
			if err := sleep(ctx, x.backoff); err != nil {
				return nil, err
			}
		}
	}
	return nil, h.down
}

// recordFailure notes a failed attempt, and may give the host up. It reports whether to try again.
func (h *health) recordFailure(ctx context.Context, x *exchange, err error, attempt int) (retry bool) {
	h.failures++
	h.spent += x.took + x.pause
	down := &HostDownError{Host: x.request.URL.Host, Err: err, RetryAfter: x.retryAfter}
	// The first Retry-After is waited for even if it is longer than patience.
	if x.retryAfter > 0 && (!canWait(ctx, x.retryAfter) || h.failures > 1 && !h.canSpend(0)) {
		h.down = down
		return false
	}
	netErr, _ := errors.AsType[*NetworkError](err)
	if attempt+1 < maxAttempts && (netErr == nil || !netErr.lasting()) {
		if x.retryAfter > 0 || x.pause > 0 && h.canSpend(2*shortTimeout) {
			return true
		}
		// A retry must leave time to try another URL, which tells a broken page from a broken host.
		if x.pause == 0 && h.canSpend(x.backoff+2*shortTimeout) {
			h.spent += x.backoff
			return true
		}
	}
	h.failedURLs++
	h.spent += DefaultDelay
	if h.failedURLs >= maxFailedURLs || h.failedURLs > 1 && !h.canSpend(shortTimeout) {
		h.down = down
	}
	return false
}

// isFailure reports whether a status says nothing about the page, only about the server.
func isFailure(status int) bool {
	return status >= http.StatusInternalServerError ||
		status == http.StatusTooManyRequests || status == http.StatusRequestTimeout
}

func isSuccess(status int) bool { return status/100 == 2 }

// pauseAfter returns how long a whole host is to be left alone after resp, and
// how much of that it asked for.
func pauseAfter(resp *http.Response, backoff time.Duration) (pause, asked time.Duration) {
	if resp.StatusCode != http.StatusTooManyRequests && resp.StatusCode != http.StatusServiceUnavailable {
		return 0, 0
	}
	asked = max(0, min(retryAfter(resp.Header), MaxRetryAfter))
	if asked == 0 && resp.StatusCode == http.StatusTooManyRequests {
		backoff *= throttleFactor
	}
	return max(asked, backoff), asked
}

// retryAfter reads seconds or a date. A date counts from the server's own clock, which may be wrong.
func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, MaxRetryAfter.Seconds()) * float64(time.Second))
	}
	until, err := http.ParseTime(value)
	if err != nil {
		return 0
	}
	if now, err := http.ParseTime(header.Get("Date")); err == nil {
		return until.Sub(now)
	}
	return time.Until(until)
}
