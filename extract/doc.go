// Package extract reads a web page's facts and links from its bytes: when it
// was first published, its headline, language and publication, whether it is an
// article, and what it tells search engines.
//
// [Read] weighs all the evidence on a page. Each value names the rule that gave
// it and keeps the candidates that lost. What stays ambiguous gets no value.
//
// The package does no I/O, reads no clock and is safe for concurrent use.
package extract
