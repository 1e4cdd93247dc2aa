package crawl

import (
	"cmp"
	"fmt"
	"net/url"
	"time"

	"golang.org/x/text/language"

	"github.com/newsmap/newsmap/crawl/robots"
	"github.com/newsmap/newsmap/crawl/weburl"
	"github.com/newsmap/newsmap/sitemap"
)

// rules are the settings, the robots rules and the knowledge of the site that a verdict depends on.
type rules struct {
	site             Site
	profile          *Profile
	google           *robots.Rules
	include, exclude *robots.Patterns
}

func newRules(site Site, profile *Profile) (rules, error) {
	r := rules{site: site, profile: profile}
	var err error
	if r.include, err = robots.CompilePatterns(site.Include); err != nil {
		return r, fmt.Errorf("include: %w", err)
	}
	if r.exclude, err = robots.CompilePatterns(site.Exclude); err != nil {
		return r, fmt.Errorf("exclude: %w", err)
	}
	return r, nil
}

// judge is the one decision on whether a page may be listed. at may be nil,
// for a saved page with no address.
func (r rules) judge(at *url.URL, facts Facts, now time.Time) Page {
	page := Page{Facts: facts, News: r.news(facts)}
	if at != nil {
		page.URL = at.String()
	}
	page.Verdict = cmp.Or(
		r.judgeExclusion(at),
		judgeAnswer(at, facts),
		r.judgeAddress(at),
		judgeDirectives(facts, now),
		r.judgeAge(page.News.Published, facts, now),
	)
	if page.Listed() && at != nil {
		if err := (sitemap.Entry{Loc: page.URL, News: &page.News}).Validate(); err != nil {
			page.Verdict = Verdict{InvalidEntry, err.Error()}
		}
	}
	return page
}

// news is the entry that a page would have, whatever its age.
func (r rules) news(facts Facts) sitemap.News {
	news := sitemap.News{
		Publication: sitemap.PublicationName(cmp.Or(r.site.Publication, r.profile.Publication, facts.Publication)),
		Language:    firstLanguage(r.site.Language, r.languageOf(facts), r.profile.Language),
		Title:       facts.Title,
	}
	if !facts.Published.IsZero() {
		news.Published = r.listedDate(facts.Published, facts.Found)
	}
	return news
}

// languageOf is a page's own language, unless that is a guess and the site's is written in the same script.
func (r rules) languageOf(facts Facts) string {
	if facts.LanguageGuessed && r.profile.Language != "" {
		guessed, _ := language.Make(facts.Language).Script()
		if usual, _ := language.Make(r.profile.Language).Script(); usual == guessed {
			return ""
		}
	}
	return facts.Language
}

func firstLanguage(tags ...string) string {
	for _, tag := range tags {
		if code, ok := sitemap.Language(tag); ok {
			return code
		}
	}
	return ""
}

func (r rules) judgeExclusion(at *url.URL) Verdict {
	if at != nil {
		if pattern, ok := r.exclude.Match(at); ok {
			return Verdict{Excluded, "matches " + pattern}
		}
	}
	return Verdict{}
}

func judgeAnswer(at *url.URL, facts Facts) Verdict {
	switch {
	case facts.Fault != "":
		return Verdict{facts.Fault, facts.FaultDetail}
	case facts.Redirect != "":
		return Verdict{reasonToLeave(at, facts.Redirect, Redirect), "redirects to " + facts.Redirect}
	case !facts.Article:
		return Verdict{Reason: NotArticle}
	case facts.Canonical != "":
		return Verdict{reasonToLeave(at, facts.Canonical, NonCanonical), "its canonical URL is " + facts.Canonical}
	case facts.Excluded:
		return Verdict{Excluded, "matches the exclude selector"}
	}
	return Verdict{}
}

func reasonToLeave(at *url.URL, target string, onSite Reason) Reason {
	if u, err := url.Parse(target); err == nil && weburl.SameHost(u, at) {
		return onSite
	}
	return OtherHost
}

func (r rules) judgeAddress(at *url.URL) Verdict {
	if at == nil {
		return Verdict{}
	}
	if _, ok := r.include.Match(at); !ok && len(r.site.Include) > 0 {
		return Verdict{NotIncluded, "matches no include pattern"}
	}
	if verdict := r.google.Check(at); !verdict.Allowed {
		return Verdict{Blocked, robotsLine(verdict)}
	}
	return Verdict{}
}

func robotsLine(verdict robots.Verdict) string {
	return fmt.Sprintf("robots.txt line %d: %s", verdict.Line, verdict.Rule)
}

func judgeDirectives(facts Facts, now time.Time) Verdict {
	switch {
	case facts.NoIndex != "":
		return Verdict{NoIndex, facts.NoIndex}
	case !facts.UnavailableAfter.IsZero() && !now.Before(facts.UnavailableAfter):
		return Verdict{NoIndex, "unavailable after " + facts.UnavailableAfter.Format(time.RFC3339)}
	}
	return Verdict{}
}

func (r rules) judgeAge(published sitemap.Date, facts Facts, now time.Time) Verdict {
	if facts.Published.IsZero() {
		return Verdict{Undated, "the page gives no publication date"}
	}
	switch {
	case r.expired(published.Time, now):
		return Verdict{Old, "published " + published.String()}
	case published.Time.Sub(now) > clockSkew && (!published.DayOnly || published.Time.Sub(cmp.Or(facts.Found, now)) > mislabelledZone):
		return Verdict{Future, "dated " + published.String()}
	}
	return Verdict{}
}

func (r rules) expired(published, now time.Time) bool { return now.Sub(published) >= r.site.window() }
