package sitemap

import (
	"fmt"
	"html"
	"strings"
	"time"
)

const (
	// grace allows for a sitemap that is refreshed only now and then, and for clocks that differ.
	grace = time.Hour

	// A bare day names no zone, so it may begin this much later or earlier than in UTC.
	lateZone, earlyZone = 12 * time.Hour, 14 * time.Hour
)

// checkNewsBlocks checks the news tags of an entry and reports whether it has any.
func (c *checker) checkNewsBlocks(entry node) (found bool) {
	for child := range entry.children() {
		switch tag := child.tag(); {
		case !child.isNews():
		case c.IsIndex:
			c.add(Malformed, tag.line, tag.Written, "<%s> stands in an index, which only names other sitemaps", tag.Written)
		case found:
			c.add(Duplicate, tag.line, "", "<%s> has a second <%s>", entry.tag().Written, tag.Written)
		default:
			found = true
			if c.news++; c.news == MaxNews+1 {
				c.excessTag = tag.line
			}
			c.checkNews(child)
		}
	}
	return found
}

func (c *checker) checkNews(news node) {
	c.checkShape(news, &newsModel)
	name := c.checkPublication(news)
	if date := news.child("publication_date"); c.require(news, date, "publication_date") {
		c.checkPublished(date.text(), date.tag().line)
	}
	if title := news.child("title"); c.require(news, title, "title") {
		c.checkTitle(title.text(), name, title.tag().line)
	}
}

// checkPublication returns the publication's name, if there is one.
func (c *checker) checkPublication(news node) string {
	publication := news.child("publication")
	if !publication.exists() {
		c.require(news, publication, "publication")
		return ""
	}
	c.checkShape(publication, &publicationModel)
	name := publication.child("name")
	if c.require(publication, name, "name") {
		c.checkName(name.text(), name.tag().line)
	}
	if language := publication.child("language"); c.require(publication, language, "language") {
		if err := checkLanguage(language.text()); err != nil {
			c.add(BadLanguage, language.tag().line, language.text(), "the language %v", err)
		}
	}
	return name.text()
}

func (c *checker) checkName(name string, line int) {
	c.checkEscaping("name", name, line)
	if !strings.ContainsAny(name, ")）") {
		return
	}
	if bare := PublicationName(name); bare != strings.Join(strings.Fields(name), " ") {
		c.add(NameParentheses, line, name, "the name %s has a part in parentheses: write %s", quote(name), quote(bare))
	}
}

func (c *checker) checkTitle(title, name string, line int) {
	c.checkEscaping("title", title, line)
	// Only a name that is set apart counts: a headline may well be about the publication.
	rest, ok := strings.CutSuffix(title, " "+name)
	if ok && strings.HasSuffix(strings.TrimRight(rest, "|-–—·•»"), " ") {
		c.add(NameInTitle, line, title, "the title ends in the publication's name, %s", quote(name))
	}
}

// checkEscaping finds a character reference that outlives the reading of the file.
func (c *checker) checkEscaping(what, text string, line int) {
	_, tails, _ := strings.Cut(text, "&")
	for tail := range strings.SplitSeq(tails, "&") {
		// A reference counts only if it uses up its semicolon, which "R&D; more" does not.
		if name, _, closed := strings.Cut(tail, ";"); closed && !strings.HasSuffix(html.UnescapeString("&"+name+";"), ";") {
			c.add(EscapedTwice, line, text, "the %s still holds %s once it is read", what, quote("&"+name+";"))
			return
		}
	}
}

func (c *checker) checkPublished(value string, line int) {
	date, err := ParseDate(value)
	if err != nil {
		c.add(BadDate, line, value, "the publication date %v", err)
		return
	}
	oldest, furthest := Window+grace, grace
	if date.DayOnly {
		// It may also stand for a time that was ahead only because its zone was mislabelled.
		oldest, furthest = oldest+lateZone, 2*earlyZone
	}
	switch age := c.opts.Now.Sub(date.Time); {
	case c.opts.Now.IsZero():
	case age > oldest:
		c.add(Stale, line, value, "published %s ago, and news tags are for the first %.0f hours", roughly(date.Time, c.opts.Now), Window.Hours())
	case age < -furthest:
		c.add(PostDated, line, value, "the publication date lies %s in the future", roughly(c.opts.Now, date.Time))
	}
}

// roughly words the time between two moments, which may be too long for a Duration.
func roughly(from, to time.Time) string {
	switch minutes := (to.Unix() - from.Unix()) / 60; {
	case minutes < 2*60:
		return fmt.Sprintf("%d minutes", minutes)
	case minutes < 4*24*60:
		return fmt.Sprintf("%d hours", minutes/60)
	default:
		return fmt.Sprintf("%d days", minutes/60/24)
	}
}
