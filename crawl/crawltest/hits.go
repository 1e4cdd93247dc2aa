package crawltest

import (
	"bufio"
	"net"
	"net/http"
	"sync"
	"time"
)

// A Hit is a request that a newsroom received.
type Hit struct {
	At     time.Time // when it arrived, by the real clock
	Path   string    // as sent, with the query
	Status int       // 0 until it is answered
	Header http.Header
}

// Hits returns the requests since the last reset, in order of arrival.
func (n *Newsroom) Hits() []Hit {
	n.front.mu.Lock()
	defer n.front.mu.Unlock()
	hits := make([]Hit, len(n.front.hits))
	for i, hit := range n.front.hits {
		hits[i] = *hit
	}
	return hits
}

// Requests counts the requests since the last reset, even with [Options.DiscardHits].
func (n *Newsroom) Requests() int {
	n.front.mu.Lock()
	defer n.front.mu.Unlock()
	return n.front.requests
}

// ResetHits forgets the requests so far.
func (n *Newsroom) ResetHits() {
	n.front.mu.Lock()
	defer n.front.mu.Unlock()
	n.front.hits, n.front.requests = nil, 0
}

func (n *Newsroom) record(w http.ResponseWriter, r *http.Request) recorder {
	n.front.mu.Lock()
	defer n.front.mu.Unlock()
	n.front.requests++
	hit := &Hit{At: time.Now(), Path: r.URL.RequestURI()}
	if !n.opts.DiscardHits {
		hit.Header = r.Header.Clone()
		n.front.hits = append(n.front.hits, hit)
	}
	return recorder{w, &n.front.mu, hit}
}

// A recorder notes a hit's status before the client can see it.
type recorder struct {
	http.ResponseWriter
	mu  *sync.Mutex
	hit *Hit
}

func (r recorder) note(status int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.hit.Status == 0 {
		r.hit.Status = status
	}
}

func (r recorder) WriteHeader(status int) {
	r.note(status)
	r.ResponseWriter.WriteHeader(status)
}

func (r recorder) Write(data []byte) (int, error) {
	r.note(http.StatusOK)
	return r.ResponseWriter.Write(data)
}

func (r recorder) Flush() {
	r.note(http.StatusOK)
	_ = http.NewResponseController(r.ResponseWriter).Flush() // http.Flusher reports no failure
}

func (r recorder) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	return http.NewResponseController(r.ResponseWriter).Hijack()
}

func (r recorder) Unwrap() http.ResponseWriter { return r.ResponseWriter }
