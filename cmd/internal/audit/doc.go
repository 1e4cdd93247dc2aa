// Package audit says what is wrong with a news sitemap, as findings that a
// client can read: each with a severity, its evidence and a fix.
package audit
