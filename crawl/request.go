package crawl

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"

	"github.com/newsmap/newsmap/crawl/fetch"
	"github.com/newsmap/newsmap/crawl/weburl"
	"github.com/newsmap/newsmap/extract"
)

// answer is what one request for a page gave.
type answer struct {
	facts Facts
	// page is nil unless there was HTML to read.
	page       *extract.Page
	survey     *survey // of page, once it has been made
	body       []byte
	validators fetch.Validators
	unchanged  bool
}

// ask requests one hop and reads the answer. An error says nothing about the page itself.
func (c *crawler) ask(ctx context.Context, u *url.URL, validators fetch.Validators) (answer, error) {
	response, err := c.session.Get(ctx, fetch.Request{URL: u, Validators: validators})
	c.reportProgress(u)
	if refusal, ok := errors.AsType[*fetch.StatusError](err); ok {
		if facts := refusalFacts(u, refusal.Status, refusal.Header, refusal.Body); facts.Fault == Obstructed {
			return answer{facts: facts}, nil
		}
	}
	switch {
	case err != nil:
		facts, final := faultFacts(err)
		if final {
			err = nil
		}
		return answer{facts: facts}, err
	case response.Status == http.StatusNotModified && validators != fetch.Validators{}:
		return answer{unchanged: true, validators: validators}, nil
	case response.Location != nil:
		return answer{facts: Facts{Redirect: response.Location.String()}}, nil
	case response.Status != http.StatusOK:
		return answer{facts: refusalFacts(u, response.Status, response.Header, response.Body)}, nil
	}
	page, err := extract.Read(asHTML(response), c.site.reading(u, response.Header))
	if err != nil {
		return answer{facts: Facts{Fault: OverLimit, FaultDetail: err.Error()}}, nil //nolint:nilerr // The page's own fault is its verdict.
	}
	if c.opts.OnPage != nil {
		c.opts.OnPage(u, page)
	}
	return answer{facts: factsOf(page, u), page: page, body: response.Body, validators: response.Validators}, nil
}

func (c *crawler) reportProgress(u *url.URL) {
	if c.opts.Progress != nil {
		c.opts.Progress(Progress{URL: u.String(), Requests: c.session.Requests(), Fresh: c.freshFound})
	}
}

func refusalFacts(u *url.URL, status int, header http.Header, body []byte) Facts {
	detail := fmt.Sprintf("status %d %s", status, http.StatusText(status))
	if status == http.StatusNotFound || status == http.StatusGone || status == http.StatusUnavailableForLegalReasons {
		return Facts{Fault: NotFound, FaultDetail: detail}
	}
	if page, err := extract.Read(body, extract.Options{URL: u, Header: header}); err == nil && page.Obstacle == extract.BotChallenge {
		return Facts{Fault: Obstructed, FaultDetail: string(page.Obstacle)}
	}
	return Facts{Fault: Refused, FaultDetail: detail}
}

// faultFacts tells the errors that asking again will not mend.
func faultFacts(err error) (facts Facts, final bool) {
	if _, ok := errors.AsType[*fetch.RobotsError](err); ok {
		return Facts{}, false
	}
	_, tooLarge := errors.AsType[*fetch.TooLargeError](err)
	switch {
	case tooLarge:
		return Facts{Fault: OverLimit, FaultDetail: err.Error()}, true
	case errors.Is(err, fetch.ErrMediaType):
		return Facts{Fault: NotArticle, FaultDetail: "not a web page"}, true
	case errors.Is(err, fetch.ErrBadRedirect):
		return Facts{Fault: BadRedirect, FaultDetail: err.Error()}, true
	}
	return Facts{}, false
}

// keepRobots remembers the copies of robots.txt that this run holds, and the home page's in any case.
func (c *crawler) keepRobots() {
	home := weburl.Origin(c.book.home)
	maps.DeleteFunc(c.memory.Robots, func(origin string, kept fetch.RobotsCopy) bool {
		return origin != home && c.now().Sub(kept.Fetched) > day
	})
	maps.Copy(c.memory.Robots, c.session.RobotsCopies())
}
