package crawl

import (
	"errors"
	"net/url"
	"strings"

	"github.com/newsmap/newsmap/crawl/internal/clue"
	"github.com/newsmap/newsmap/crawl/weburl"
	"github.com/newsmap/newsmap/extract"
)

// address is one URL, and what this run knows of it besides its Record.
type address struct {
	url    *url.URL
	key    string
	onSite bool
	kind   clue.Kind

	// Dates from elsewhere than the page.
	feedDate, teaserDate, urlDate, modified extract.Date

	story    bool // a link to it read like a headline
	queued   bool
	tried    bool // a request was made, or refused
	isNew    bool // its date was first read in this run
	presumed bool // it stands below the point where a list turned old
	guessed  bool
	// foundOn is the list that shows it, and covered that this is a section or has pages.
	foundOn string
	covered bool
	// failure is why a request gave no answer about the page.
	failure error
	// linkedAs is the link that a shortcut has turned into this address.
	linkedAs *address
	// held is a list page that was fetched in a story's place, and waits in the queue.
	held *answer
	// note is the verdict for want of a Record.
	note Verdict
}

// addressBook gives each URL one address, and spares resolving the links that every page repeats.
type addressBook struct {
	home   *url.URL
	byURL  map[string]*address
	byHref map[string]*address
	// dropped are the site's own parameters for a visitor's id.
	dropped []string
}

func newAddressBook(home *url.URL) addressBook {
	return addressBook{home: home, byURL: map[string]*address{}, byHref: map[string]*address{}}
}

// at returns u's address. The site's other scheme and its www. twin count as the site.
func (b *addressBook) at(u *url.URL) *address {
	onSite := weburl.SameHost(u, b.home)
	if onSite && (u.Scheme != b.home.Scheme || u.Host != b.home.Host) {
		u = movedTo(u, b.home)
	}
	if onSite && len(b.dropped) > 0 {
		u = clue.WithoutParams(u, b.dropped)
	}
	key := u.String()
	a := b.byURL[key]
	if a == nil {
		a = &address{url: u, key: key, onSite: onSite, kind: clue.KindOf(u)}
		if onSite {
			a.urlDate = dateIn(u, a.kind)
		}
		b.byURL[key] = a
	}
	return a
}

// dateIn is the day in an address's path or, for a calendar, in its query.
func dateIn(u *url.URL, kind clue.Kind) extract.Date {
	date, ok := extract.DateInURL(u)
	if !ok && kind == clue.Archive {
		date, _ = extract.DateInURL(&url.URL{Path: "/" + strings.NewReplacer("=", "/", "&", "/").Replace(u.RawQuery)})
	}
	return date
}

// resolve returns a link's address, or nil if it leads to no web page.
func (b *addressBook) resolve(base *url.URL, href string) *address {
	sameEverywhere := base.Host == b.home.Host && (strings.HasPrefix(href, "/") || strings.HasPrefix(href, "https://") || strings.HasPrefix(href, "http://"))
	if a, ok := b.byHref[href]; ok && sameEverywhere {
		return a
	}
	var a *address
	switch u, err := weburl.Resolve(base, href); {
	case err == nil:
		a = b.at(u)
	case errors.Is(err, weburl.ErrTooLong):
		b.noteTooLong(base, href, err)
	}
	if sameEverywhere {
		b.byHref[strings.Clone(href)] = a
	}
	return a
}

// noteTooLong gives a link of the site that is past the limit its reason, under the start of its address.
func (b *addressBook) noteTooLong(base *url.URL, href string, cause error) {
	const shown = 200
	if start, err := weburl.Resolve(base, href[:min(len(href), shown)]+"..."); err == nil && weburl.SameHost(start, b.home) {
		b.at(start).skip(OverLimit, cause.Error())
	}
}

func (b *addressBook) dropParams(keys []string) {
	b.dropped = append(b.dropped, keys...)
	clear(b.byHref)
}

func (b *addressBook) byKey(key string) *address { return b.resolve(b.home, key) }

// skip notes why a URL was left alone, unless a reason is known already.
func (a *address) skip(reason Reason, detail string) {
	if a.note.Reason == "" || a.note.Reason == NotFollowed {
		a.note = Verdict{reason, detail}
	}
}
