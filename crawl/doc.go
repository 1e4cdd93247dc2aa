// Package crawl finds the articles that a news site first published in the
// last two days, and gives a reason for every URL that it leaves out.
//
// [Run] takes a fetcher, a site and what earlier runs remember. It touches no
// file: the caller stores the [Memory] and writes the sitemap. Requests are
// spent as a reader would spend them: each list is read from the top until it
// turns old, and tag pages and the like are only sampled.
package crawl
