package audit

import (
	"slices"

	"github.com/newsmap/newsmap/sitemap"
)

// Basis keeps what Google demands apart from what is only wise.
type Basis string

// The bases of a rule.
const (
	Requirement Basis = "requirement" // of Google, or of the sitemap protocol
	Advice      Basis = "advice"
)

var bases = []Basis{Requirement, Advice}

// A Rule explains one code to a reader who is not a programmer. Its texts are plain.
type Rule struct {
	Code        Code
	Severity    Severity
	Basis       Basis
	Title       string
	Explanation string
	Fix         string
}

// RuleOf returns the rule of a code. A code without one is a bug in this package.
func RuleOf(code Code) Rule {
	for i := range rules {
		if rules[i].Code == code {
			return rules[i]
		}
	}
	panic("audit: no rule for the code " + string(code))
}

// The codes that take more than one file to see. Package sitemap has those of a single file.
const (
	NestedIndex    Code = "nested-index"
	UnreadablePart Code = "unreadable-part"
	Unchecked      Code = "unchecked"
	NoNews         Code = "no-news"
)

// rules is the one table of findings. It also produces docs/findings.md.
var rules = slices.Concat(fileRules, siteRules)

// fileRules are about a sitemap alone.
var fileRules = []Rule{
	{
		sitemap.Malformed, Error, Requirement, "The file is not a well-formed XML sitemap",
		"An XML reader stops at the first syntax error, so one stray character can cost every entry in the file. An error page served in place of the sitemap does the same.",
		"Correct the place that the message names. Let an XML library write the file, so that & and < in titles and URLs are escaped.",
	},
	{
		sitemap.Namespace, Error, Requirement, "A namespace is wrong or missing",
		"Google knows a tag by its namespace, which must match letter for letter. It is a name, not a link, so https in place of http makes it another one.",
		`Give the root xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" and xmlns:news="http://www.google.com/schemas/sitemap-news/0.9", and declare every other prefix in use.`,
	},
	{
		sitemap.MissingTag, Error, Requirement, "A required tag is missing or empty",
		"Every entry needs a URL. A news entry also needs the publication's name and language, the publication date and the title.",
		"Add the tag with its value, or leave the article out until the value is known.",
	},
	{
		sitemap.BadDate, Error, Requirement, "A publication date is not in an accepted form",
		"Google takes a day alone, or a day with a time and a zone. Without the zone, a time could be wrong by many hours.",
		"Write the date as 2026-11-18T09:30:00+01:00, or as 2026-11-18 if the time is not known.",
	},
	{
		sitemap.BadLanguage, Error, Requirement, "A language code is not valid",
		"The language is an ISO 639 code of two or three small letters, without a region. Chinese alone is written with one, to tell its two scripts apart.",
		"Write a code such as en, pt or fil. For Chinese, write zh-cn (simplified) or zh-tw (traditional).",
	},
	{
		sitemap.BadURL, Error, Requirement, "A URL is not valid in this sitemap",
		"A URL must be complete, percent-encoded and shorter than 2,048 characters. All URLs of a sitemap share one scheme, host and port. They lie in or below the sitemap's own folder, unless the site's robots.txt names the sitemap.",
		"Write each article's full canonical URL. Give each host its own sitemap, and serve it from the site's root or name it in a Sitemap: line of robots.txt.",
	},
	{
		sitemap.Stale, Error, Requirement, "An article is older than two days",
		"Only articles first published in the last 48 hours may carry news tags. An hour's grace is allowed here, and a date without a time is read in the latest zone on earth.",
		"Drop the entry, or only its news tags, after 48 hours. Refresh the sitemap by the clock, not only when something is published.",
	},
	{
		sitemap.Duplicate, Error, Requirement, "A URL or a tag is repeated",
		"A URL stands once in a file, an article has news tags in one file only, and an entry holds each tag once. Otherwise Google must guess which values are meant.",
		"Keep one and remove the rest. Repeats often come from an article that is filed under several sections, or from two plugins doing one job.",
	},
	{
		sitemap.TooMany, Error, Requirement, "The file is over a limit",
		"One file may hold 1,000 entries with news tags, 50,000 URLs and 50 MB before compression.",
		"Split the file, and put an index of the parts at the address that Google knows.",
	},
	{
		NestedIndex, Error, Requirement, "An index lists another index",
		"An index may name only sitemaps. Google does not follow it to a second index, so the articles behind that one go unseen.",
		"List the inner index's sitemaps directly in the outer one, or submit the two separately.",
	},
	{
		UnreadablePart, Error, Requirement, "A sitemap named in the index cannot be read",
		"The index names a file that could not be opened, so its entries were not checked. For an index on disk, the parts are looked for in the same folder.",
		"Restore the file, or remove it from the index. To check the parts of a downloaded index, give its URL instead.",
	},
	{
		sitemap.Encoding, Warning, Requirement, "The file is not in UTF-8",
		"The sitemap protocol asks for UTF-8. A reader that assumes it will garble the titles of this file, or reject it.",
		`Save the file as UTF-8, and declare encoding="UTF-8" in its first line.`,
	},
	{
		sitemap.UnknownTag, Warning, Requirement, "A tag is unknown or out of place",
		"The tag has no meaning where it stands. It is usually misspelt, wrongly capitalised, or HTML that has leaked into a title.",
		"Correct its name, move it to where it belongs, or remove it.",
	},
	{
		sitemap.BadLastMod, Warning, Requirement, "A lastmod is not in an accepted form",
		"The tag is optional, but a value that Google cannot read tells it nothing about when the page changed.",
		"Write it as 2026-11-18T09:30:00+01:00 or 2026-11-18, or leave the tag out.",
	},
	{
		sitemap.PostDated, Warning, Requirement, "An entry is dated in the future",
		"The date is when the article first appeared, so it cannot lie ahead. A few hours point to a wrong zone, more to a scheduled post or another calendar.",
		"Write the time with the offset that it was measured in, and list an article only once it is published.",
	},
	{
		sitemap.NameParentheses, Warning, Requirement, "The publication's name has a part in parentheses",
		"The name must be the one that Google News shows, without anything in parentheses.",
		"Remove the parentheses and what they hold.",
	},
	{
		sitemap.NameInTitle, Warning, Requirement, "A title ends in the publication's name",
		"The title is the headline as the site shows it, without the author, the publication or the date.",
		"Fill the tag from the article's headline, not from the title of the browser's tab.",
	},
	{
		sitemap.EscapedTwice, Warning, Advice, "Text is escaped twice",
		"A code such as &amp; is still there after the file is read. Readers would see it in the headline, and in a URL it leads to another address.",
		"Escape text once, when the XML is written, and not at all inside a CDATA section.",
	},
	{
		Unchecked, Warning, Advice, "Not everything was checked",
		"A part of the index was refused or did not answer, the index came from standard input, or it leads to more files, articles or faults than one check takes on.",
		"Check the remaining sitemaps one by one.",
	},
	{
		sitemap.Empty, Info, Advice, "The file has no entries",
		"Google calls an empty sitemap harmless, but the schema rejects it, and Search Console users report a missing tag for it.",
		"While there is no fresh article, list the home page without news tags.",
	},
	{
		NoNews, Info, Advice, "No entry has news tags",
		"That is right for a site that has published nothing in two days. Otherwise this is a general sitemap, which tells Google News nothing.",
		"If there are fresh articles, add news tags to their entries, or list them in a news sitemap.",
	},
	{
		sitemap.RetiredTag, Info, Advice, "A retired tag is in use",
		"Google no longer documents the news tags access, genres, geo_locations, keywords and stock_tickers.",
		"Remove them when it suits.",
	},
	{
		sitemap.ScopeUnconfirmed, Info, Advice, "The file lists URLs outside its own folder",
		"That is allowed when the site's robots.txt names the file, as it does when an agency hosts it. No such line was seen.",
		"Make sure that the site's robots.txt has a Sitemap: line with the file's full address.",
	},
}
