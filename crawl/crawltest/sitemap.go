package crawltest

import (
	"compress/gzip"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Where a site's sitemaps are, if it has them.
const (
	SitemapPath     = "/sitemap_index.xml"
	NewsSitemapPath = "/news-sitemap.xml"
)

const (
	xmlHeader       = `<?xml version="1.0" encoding="UTF-8"?>` + "\n"
	partSize        = 1000
	tagsSitemapPath = "/sitemap-tags.xml"
)

// machineFile serves robots.txt, the feed and the sitemaps.
func (v view) machineFile(address string) (reply, bool) {
	switch {
	case address == "/robots.txt":
		return reply{contentType: "text/plain; charset=utf-8", body: v.robotsText()}, true
	case address == feeds[v.style.Feed].path:
		return v.feed(), true
	case strings.HasPrefix(address, "/news-sitemap") && v.opts.NewsSitemap != NoNews:
		return v.newsSitemap(address)
	case strings.HasPrefix(address, "/sitemap") && v.style.Sitemap != NoSitemap:
		return v.sitemap(address)
	}
	return reply{}, false
}

func (v view) robotsText() string {
	if v.robots != nil {
		return *v.robots
	}
	text := "User-agent: *\nDisallow: /account/\n\n"
	for _, flaw := range v.flaws {
		if flaw.Kind == Blocked {
			text += "User-agent: Googlebot-News\nDisallow: " + flaw.Path + "\n\n"
		}
	}
	if v.style.Sitemap != NoSitemap {
		text += "Sitemap: " + v.origin + SitemapPath + "\n"
	}
	if v.opts.NewsSitemap != NoNews {
		text += "Sitemap: " + v.origin + NewsSitemapPath + "\n"
	}
	return text
}

// sitemap serves the general sitemap, whose parts run from the oldest stories to the newest.
func (v view) sitemap(address string) (reply, bool) {
	if address == tagsSitemapPath {
		var urls strings.Builder
		for tag := range tagCount {
			urls.WriteString(v.entry("url", tagPath(tag), v.lastmod(v.changed)))
		}
		return xmlFile("urlset", urls.String()), true
	}
	var index strings.Builder
	for i, ids := range slices.Collect(slices.Chunk(v.latest, partSize)) {
		path := fmt.Sprintf("/sitemap-posts-%d.xml", i+1)
		if v.style.Sitemap == GzipSitemap {
			path += ".gz"
		}
		if address == path {
			return v.sitemapPart(ids), true
		}
		var last time.Time
		for _, id := range ids {
			last = later(last, v.modified(int(id)))
		}
		index.WriteString(v.entry("sitemap", path, v.lastmod(last)))
	}
	index.WriteString(v.entry("sitemap", tagsSitemapPath, v.lastmod(v.changed)))
	return xmlFile("sitemapindex", index.String()), address == SitemapPath
}

func (v view) sitemapPart(ids []int32) reply {
	file := xmlFile("urlset", joinEach(ids, func(id int32) string {
		return v.entry("url", v.path(int(id)), v.lastmod(v.modified(int(id))))
	}))
	if v.style.Sitemap != GzipSitemap {
		return file
	}
	var packed strings.Builder
	w := gzip.NewWriter(&packed)
	must(w.Write([]byte(file.body)))
	w.Close()
	return reply{contentType: "application/gzip", body: packed.String()}
}

func (v view) lastmod(t time.Time) string {
	switch v.style.Sitemap {
	case UndatedSitemap:
		return ""
	case BuildTimeSitemap:
		t = v.changed
	}
	return "<lastmod>" + t.UTC().Format(time.RFC3339) + "</lastmod>"
}

func (v view) entry(element, path, more string) string {
	return "<" + element + "><loc>" + v.origin + path + "</loc>" + more + "</" + element + ">\n"
}

func xmlFile(root, entries string) reply {
	const namespaces = ` xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:news="http://www.google.com/schemas/sitemap-news/0.9"`
	return reply{contentType: "application/xml", body: xmlHeader + "<" + root + namespaces + ">\n" + entries + "</" + root + ">\n"}
}
