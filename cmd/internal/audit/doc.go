// Package audit says what is wrong with a news sitemap, as findings that a
// client can read: each with a severity, its evidence and a fix.
//
// [ValidateFile] and [ValidateURL] check the files alone. [Discover] also finds
// them, and [Run] goes on to crawl the site and compare the two. It accuses only
// on evidence: what was refused, failed or left unread is reported as unseen.
package audit
