package crawl

// Reason says why a URL is not listed. The words are stable: they appear in JSON reports.
type Reason string

// The reasons for leaving a URL out.
const (
	Old          Reason = "old"
	Future       Reason = "future"
	Undated      Reason = "undated"
	NotArticle   Reason = "not-article"
	Redirect     Reason = "redirect"
	NonCanonical Reason = "non-canonical"
	OtherHost    Reason = "other-host"
	NoIndex      Reason = "noindex"
	// Blocked is by robots.txt for Google News, and Disallowed for newsmap.
	Blocked    Reason = "blocked"
	Disallowed Reason = "disallowed"
	// Excluded is by a pattern or a selector, and NotIncluded for want of a matching pattern.
	Excluded    Reason = "excluded"
	NotIncluded Reason = "not-included"
	// InvalidEntry is an article without a headline or a language.
	InvalidEntry Reason = "invalid-entry"
	// NotFound is status 404, 410 or 451, and Refused any other 4xx.
	NotFound Reason = "not-found"
	Refused  Reason = "refused"
	// Obstructed is a bot challenge, a consent wall or an empty script shell.
	Obstructed  Reason = "obstructed"
	OverLimit   Reason = "over-limit"
	BadRedirect Reason = "bad-redirect"
	// Failed pages and Unvisited ones wait for the next run.
	Failed    Reason = "failed"
	Unvisited Reason = "unvisited"
	// NotFollowed is a link that was not worth a request, such as one of many tag pages.
	NotFollowed Reason = "not-followed"
)

// NoStories is the reason in an [UnreadableError] for a start page that leads nowhere.
const NoStories = Reason("no-stories")

// Verdict says whether a page is listed, and if not, why.
type Verdict struct {
	// Reason is empty for a page that is listed.
	Reason Reason
	// Detail is the evidence, such as the robots.txt line.
	Detail string
}

// Listed reports whether the page belongs in the sitemap.
func (v Verdict) Listed() bool { return v.Reason == "" }

// Describe gives the reason, and the detail in parentheses if there is one.
func (v Verdict) Describe() string {
	if v.Detail == "" {
		return string(v.Reason)
	}
	return string(v.Reason) + " (" + v.Detail + ")"
}
