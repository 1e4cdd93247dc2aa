package audit

// The codes of what a sitemap gets wrong about its site.
const (
	NoSitemap        Code = "no-sitemap"
	Missing          Code = "missing"
	NotFound         Code = "not-found"
	Redirect         Code = "redirect"
	NoIndex          Code = "noindex"
	Blocked          Code = "blocked"
	NonCanonical     Code = "non-canonical"
	TitleMismatch    Code = "title-mismatch"
	DateMismatch     Code = "date-mismatch"
	LanguageMismatch Code = "language-mismatch"
	NotArticle       Code = "not-article"
	DeadSitemap      Code = "dead-sitemap"
	Unannounced      Code = "unannounced"
)

// The codes of an article's own markup.
const (
	Undated         Code = "undated"
	NoMachineDate   Code = "no-machine-date"
	ZonelessDate    Code = "zoneless-date"
	ZoneConflict    Code = "zone-conflict"
	FutureDate      Code = "future-date"
	BrokenJSONLD    Code = "broken-json-ld"
	BrandedHeadline Code = "branded-headline"
	LanguageVaries  Code = "language-varies"
	NameVaries      Code = "name-varies"
)

// siteRules take the site to see, so only an audit applies them.
var siteRules = []Rule{
	{
		NoSitemap, Error, Requirement, "The site has no news sitemap",
		"Without one, Google finds new articles only when it next happens upon a link to them, which may be after they have stopped being news.",
		"Write one with newsmap generate, refresh it at least hourly, and name it in a Sitemap: line of robots.txt. If there is one at an unusual address, audit it with --sitemap.",
	},
	{
		Missing, Error, Requirement, "A fresh article is not in the sitemap",
		"The article was published in the last two days and is open to Google News, but has no entry with news tags. The first and the last of its 48 hours are allowed for.",
		"List every fresh article. Look for a cache in front of the sitemap, a cap on its length, or a section or post type that is left out.",
	},
	{
		NotFound, Error, Requirement, "A listed article is gone",
		"The address answers with status 404 or 410, so Google has nothing to show for the entry.",
		"Drop an entry as soon as its article is withdrawn, or correct its address.",
	},
	{
		Redirect, Error, Requirement, "A listed address redirects",
		"A sitemap should give the address at which the article is served. Google does not index one that leads elsewhere.",
		"List the address that the redirect ends at.",
	},
	{
		NoIndex, Error, Requirement, "A listed article is marked noindex",
		"The sitemap offers the page, while the page tells Google News to leave it out. The page wins.",
		"Remove the directive if the article should be found, and otherwise the entry.",
	},
	{
		Blocked, Error, Requirement, "robots.txt keeps Google out",
		"Google News may not fetch the listed article, or the sitemap itself. It obeys the group for Googlebot-News, else that for Googlebot, else that for all crawlers.",
		"Change the line of robots.txt that is named, or drop the entry if the article is meant to stay out.",
	},
	{
		NonCanonical, Error, Requirement, "A listed address is not the canonical one",
		"The page names another address as its true one, so Google treats the listed one as a copy.",
		"List the canonical address, or correct the page's canonical link.",
	},
	{
		TitleMismatch, Error, Requirement, "A title differs from the page's",
		"The entry's title is none of those that the page shows or declares, whatever their case, spacing and punctuation.",
		"Fill the tag from the article's headline, and refresh the sitemap when a headline is changed.",
	},
	{
		DateMismatch, Error, Requirement, "A date differs from the page's",
		"The entry's date is more than five minutes from every date that the page shows or declares. A day alone agrees with any time on that day.",
		"Give the moment at which the article first appeared, with the right offset, in the sitemap and on the page alike.",
	},
	{
		LanguageMismatch, Warning, Requirement, "A language differs from the page's",
		"The entry's language is neither one that the page declares nor the one that it is written in. Google uses it to choose the readers.",
		"Take each entry's language from its article, not from a default for the site.",
	},
	{
		DeadSitemap, Warning, Advice, "robots.txt names a news sitemap that is not there",
		"The site has another news sitemap that works, but Google keeps asking for this one too.",
		"Remove the Sitemap: line, or restore the file.",
	},
	{
		Undated, Warning, Advice, "A listed article shows no date",
		"Google checks a sitemap's date against the page. This page gives none, to readers or to programs.",
		"Show the date by the headline, and add datePublished to the page's NewsArticle data.",
	},
	{
		ZonelessDate, Warning, Advice, "A page's date has no zone",
		"Google reads a time without a zone in its own, so the article may seem hours older or younger than it is.",
		"Add the offset to the date, as in 2026-11-18T09:30:00+01:00.",
	},
	{
		ZoneConflict, Warning, Advice, "A page's dates are a whole offset apart",
		"Two tags give the same publication a different moment, by exactly the gap between two zones. One of them labels local time as UTC, or the reverse.",
		"Write both from one stored moment, each with the offset that it was measured in.",
	},
	{
		FutureDate, Warning, Advice, "A page is dated in the future",
		"The article is already there, yet says that it has still to appear. A few hours point to a wrong zone, more to a scheduled post.",
		"Give the moment at which it appeared, with the offset that it was measured in.",
	},
	{
		BrokenJSONLD, Warning, Advice, "A page's JSON-LD is broken",
		"The block is not valid JSON, so Google may ignore the headline and the dates in it.",
		"Let a JSON library write the block, so that quotes and line breaks in the text are escaped.",
	},
	{
		BrandedHeadline, Warning, Advice, "A page's headline includes the site's name",
		"The headline in the page's structured data should be the headline alone. Google shows the publication beside it anyway.",
		"Fill headline from the article's own title, not from that of the browser's tab.",
	},
	{
		LanguageVaries, Warning, Advice, "A page declares the wrong language",
		"One of the page's tags names another language than the rest of the page shows. It is usually a theme's default.",
		"Give lang, og:locale and inLanguage the language of the article.",
	},
	{
		NameVaries, Warning, Advice, "The publication's name varies",
		"Most articles in this language give one name, and this page or entry gives another. Google may take them for two publications.",
		"Use the name that Google News shows, spelt the same way everywhere.",
	},
	{
		Unannounced, Info, Advice, "robots.txt does not name the sitemap",
		"Google learns of a sitemap from robots.txt or from Search Console. An audit cannot see whether it was submitted there.",
		"Add a Sitemap: line with the file's full address to robots.txt.",
	},
	{
		NoMachineDate, Info, Advice, "A page has no date for programs",
		"No tag states when the article was published, so Google has to work that out from the text, and may get it wrong.",
		"Add datePublished, with a time and an offset, to the page's NewsArticle data.",
	},
	{
		NotArticle, Info, Advice, "A listed page does not look like an article",
		"It reads like a list, a notice or a file, so its title and date were not compared.",
		"Open the page. If it is no article, drop the entry; if it is one, give it NewsArticle data.",
	},
}
