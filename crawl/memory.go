package crawl

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/newsmap/newsmap/crawl/fetch"
	"github.com/newsmap/newsmap/crawl/weburl"
	"github.com/newsmap/newsmap/extract"
	"github.com/newsmap/newsmap/sitemap"
)

// Memory is what one run of a site tells the next. The zero value knows
// nothing. Store it as JSON; it is pruned, so it stops growing.
type Memory struct {
	// Home is where the start URL led.
	Home    string  `json:"home,omitempty"`
	Profile Profile `json:"profile,omitzero"`
	// Settings are fingerprints, by which a run sees that earlier ones read the site differently.
	Settings Fingerprints                `json:"settings,omitzero"`
	Robots   map[string]fetch.RobotsCopy `json:"robots,omitempty"`
	// Pages and Lists are keyed by URL.
	Pages map[string]*Record `json:"pages,omitempty"`
	Lists map[string]*List   `json:"lists,omitempty"`
	// Pending is work that was found but not finished, keyed by URL.
	Pending map[string]*Task `json:"pending,omitempty"`
	// Failing holds, by URL, when a run of failures began.
	Failing map[string]time.Time `json:"failing,omitempty"`
	// Explored is when a run last set out to look beyond the known lists, and Exploring that none has finished since.
	Explored  time.Time `json:"explored,omitzero"`
	Exploring bool      `json:"exploring,omitempty"`
	// Misleading are the kinds of hint that called a fresh story old.
	Misleading []hintKind `json:"misleading,omitempty"`
	// Shortcuts are keyed by the form of link that they apply to.
	Shortcuts map[string]Shortcut `json:"shortcuts,omitempty"`
	// PausedUntil honours a Retry-After that was too long to wait for.
	PausedUntil time.Time `json:"paused_until,omitzero"`
}

// Fingerprints stand for the settings that decide what dates are read, what else is read, and what is fetched.
type Fingerprints struct {
	Dates string `json:"dates,omitempty"`
	Pages string `json:"pages,omitempty"`
	Scope string `json:"scope,omitempty"`
}

// Record is what is remembered of one URL.
type Record struct {
	Facts
	fetch.Validators
	// Checked is when it was last fetched, and Seen when a list last linked to it.
	Checked time.Time `json:"checked,omitzero"`
	Seen    time.Time `json:"seen,omitzero"`
	// Listed reports whether it has been in the sitemap.
	Listed bool `json:"listed,omitempty"`
	// Redate lets the next reading replace the date, because the date settings have changed.
	Redate bool `json:"redate,omitempty"`
	// Presumed marks a story that was never fetched, and is old by its place in a list.
	Presumed bool `json:"presumed,omitempty"`
	// Pruned marks an old story of which little but the date is kept.
	Pruned bool `json:"pruned,omitempty"`
	// Awaited is what a link promised that its page has not been so far.
	Awaited awaited `json:"awaited,omitempty"`
	// Withdrawn is when a listed article stopped answering as one.
	Withdrawn time.Time `json:"withdrawn,omitzero"`
}

type awaited string

const (
	awaitedStory awaited = "story"
	awaitedList  awaited = "list"
)

// ListKind tells the sources of stories apart.
type ListKind string

// The kinds of list.
const (
	StartPage ListKind = "start"
	Section   ListKind = "section"
	// Sampled is a tag page or the like, read for as long as it shows stories that no section does.
	Sampled ListKind = "sampled"
	Feed    ListKind = "feed"
	Sitemap ListKind = "sitemap"
	// SitemapPart is a sitemap that an index names.
	SitemapPart ListKind = "sitemap-part"
)

// List is what is remembered of a page, feed or sitemap that links to stories.
type List struct {
	Kind ListKind `json:"kind"`
	fetch.Validators
	// Read is when it was last read through, and Newest the date of its newest story.
	Read   time.Time `json:"read,omitzero"`
	Newest time.Time `json:"newest,omitzero"`
	// Yielded is when it last showed a fresh story that nothing before it had.
	Yielded time.Time `json:"yielded,omitzero"`
	// Linked is when the site last pointed to it.
	Linked time.Time `json:"linked,omitzero"`
	// Paged reports whether its fresh stories ran past the first page.
	Paged bool `json:"paged,omitempty"`
	// Absent marks a feed or sitemap that is not there, and is asked for only now and then.
	Absent bool `json:"absent,omitempty"`
	// Configured marks a list that the settings name.
	Configured bool `json:"configured,omitempty"`
}

// Task is a story to fetch or a page of a list to read.
type Task struct {
	// Kind is empty for a story.
	Kind ListKind `json:"kind,omitempty"`
	// Menu marks a list that a menu links to.
	Menu bool `json:"menu,omitempty"`
	// Depth counts the lists between the start page and this one.
	Depth int `json:"depth,omitempty"`
	// For a list's later pages: the first page, this one's number, the date that the
	// page before it reached, and when the list was last read through.
	First   string    `json:"first,omitempty"`
	Page    int       `json:"page,omitempty"`
	Reached time.Time `json:"reached,omitzero"`
	Since   time.Time `json:"since,omitzero"`
	// Guess is set for a page whose address was not linked but guessed, to the number of the form tried.
	Guess int `json:"guess,omitempty"`
	// FeedDate is what a feed said of a story.
	FeedDate extract.Date `json:"feed_date,omitzero"`
}

// Known reports whether the site has ever been read.
func (m *Memory) Known() bool { return m.Home != "" }

// Paused returns a [*PausedError] while the site has asked to be left alone.
func (m *Memory) Paused(now time.Time) error {
	if pause := m.PausedUntil.Sub(now); pause > 0 && pause <= day {
		return &PausedError{Until: m.PausedUntil}
	}
	return nil
}

func (m *Memory) allocate() {
	m.Pages, m.Lists, m.Pending = withoutNulls(m.Pages), withoutNulls(m.Lists), withoutNulls(m.Pending)
	if m.Failing == nil {
		m.Failing = map[string]time.Time{}
	}
	if m.Shortcuts == nil {
		m.Shortcuts = map[string]Shortcut{}
	}
	if m.Robots == nil {
		m.Robots = map[string]fetch.RobotsCopy{}
	}
}

func withoutNulls[T any](byURL map[string]*T) map[string]*T {
	if byURL == nil {
		return map[string]*T{}
	}
	maps.DeleteFunc(byURL, func(_ string, value *T) bool { return value == nil })
	return byURL
}

const seededSource = "the last sitemap"

// Seed fills an empty memory from the site's last sitemap, so that its
// articles keep their dates and outlast an outage. They are all checked anew.
func (m *Memory) Seed(site Site, entries []sitemap.Entry, now time.Time) {
	m.allocate()
	for _, entry := range entries {
		at, err := url.Parse(entry.Loc)
		if err != nil || !weburl.SameHost(at, site.URL) {
			continue
		}
		if m.Home = movedTo(site.URL, at).String(); entry.Loc != m.Home {
			m.seedArticle(site, entry, now)
		}
	}
}

func (m *Memory) seedArticle(site Site, entry sitemap.Entry, now time.Time) {
	// An expired article's date is lost; it counts as having just expired.
	record := &Record{Listed: true, Seen: now}
	record.Facts = Facts{Article: true, Published: extract.Date{Time: now.Add(-site.window()), HasTime: true, HasZone: true}}
	if news := entry.News; news != nil {
		exact := !news.Published.DayOnly
		record.Published = extract.Date{Time: news.Published.Time, HasTime: exact, HasZone: exact}
		record.Title, record.Language, record.Publication = news.Title, news.Language, news.Publication
		record.DateSource = seededSource
	} else if site.KeepExpired == 0 {
		return
	}
	m.Pages[entry.Loc] = record
}

// adopt brings the memory in line with the site's settings of today.
func (m *Memory) adopt(site Site) {
	zone := ""
	if site.Timezone != nil {
		zone = site.Timezone.String()
	}
	dates := fingerprint(strconv.Itoa(extract.RulesVersion), site.Selectors.DateSelector(), zone)
	pages := fingerprint(dates, site.Selectors.String())
	if m.Settings.Pages != "" && m.Settings.Pages != pages {
		m.rereadPages(m.Settings.Dates != dates)
	}
	m.Settings.Dates, m.Settings.Pages = dates, pages
	for key, list := range m.Lists {
		named := func(u *url.URL) bool { return u.String() == key }
		if list.Configured && !slices.ContainsFunc(site.Sections, named) {
			delete(m.Lists, key)
			m.rereadLists() // the site may link to it as well
		}
	}
}

func (m *Memory) rereadPages(redate bool) {
	for key, record := range m.Pages {
		if !record.Listed && (redate || !record.Article) {
			delete(m.Pages, key)
			continue
		}
		record.Checked, record.Validators, record.Redate = time.Time{}, fetch.Validators{}, record.Redate || redate
	}
	m.rereadLists()
	m.Explored = time.Time{}
}

// adoptScope has the lists read afresh when what may be fetched has changed.
func (m *Memory) adoptScope(site Site, robotsText string) {
	scope := fingerprint(append(slices.Clone(site.Exclude), site.window().String(), robotsText)...)
	if m.Settings.Scope != scope || len(m.Pages) == 0 {
		m.rereadLists()
		m.Explored = time.Time{}
	}
	m.Settings.Scope = scope
}

func (m *Memory) rereadLists() {
	for _, list := range m.Lists {
		list.Validators, list.Read = fetch.Validators{}, time.Time{}
	}
}
