package sitemap

import "time"

// The limits that Google and sitemaps.org set.
const (
	Window   = 48 * time.Hour // how long after publication an article may carry news tags
	MaxNews  = 1000           // news tags in one file
	MaxURLs  = 50_000         // URLs in one file, or sitemaps in one index
	MaxBytes = 50 << 20       // the size of one file, uncompressed
	MaxLoc   = 2047           // characters in a URL
)

// The namespaces of the sitemap protocol and of Google's news tags.
const (
	sitemapSpace = "http://www.sitemaps.org/schemas/sitemap/0.9"
	newsSpace    = "http://www.google.com/schemas/sitemap-news/0.9"
)
