package crawltest

import (
	"encoding/json"
	"html"
	"time"
)

const feedStories = 12

var feeds = [...]struct {
	path, contentType string
	frame, item, date string // templates and a time layout, for XML
}{
	RSS: {
		"/feed/", "application/rss+xml",
		`<rss version="2.0"><channel><title>$title</title><link>$href</link><description/><language>$language</language>$items</channel></rss>`,
		`<item><title>$title</title><link>$tracked</link><guid>$href</guid><pubDate>$date</pubDate></item>`, time.RFC1123Z,
	},
	Atom: {
		"/atom.xml", "application/atom+xml",
		`<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="$language"><title>$title</title><id>$href</id><updated>$updated</updated>$items</feed>`,
		`<entry><title>$title</title><link href="$href"/><id>$href</id><published>$date</published><updated>$updated</updated></entry>`, time.RFC3339,
	},
	JSONFeed: {path: "/feed.json", contentType: "application/feed+json"},
}

func (v view) feed() reply {
	format, ids := feeds[v.style.Feed], newest(v.latest, 0, feedStories)
	if v.style.Feed == JSONFeed {
		return reply{contentType: format.contentType, body: v.jsonFeed(ids)}
	}
	items := joinEach(ids, func(id int) string {
		href := v.origin + v.path(id)
		return render(format.item, fields{
			"title": html.EscapeString(v.title(id)), "href": href, "tracked": html.EscapeString(withQuery(href, "utm_medium=rss")),
			"date": v.shown(id).Format(format.date), "updated": v.modified(id).Format(format.date),
		})
	})
	return reply{contentType: format.contentType, body: xmlHeader + render(format.frame, fields{
		"title": html.EscapeString(v.opts.Name), "href": v.origin + "/", "language": v.locale.tag,
		"updated": v.changed.In(v.opts.Zone).Format(format.date), "items": items,
	})}
}

func (v view) jsonFeed(ids []int) string {
	items := []object{}
	for _, id := range ids {
		href := v.origin + v.path(id)
		items = append(items, object{
			"id": href, "url": href, "title": v.title(id), "content_text": cycle(v.locale.prose, id), "date_published": v.shown(id),
		})
	}
	return string(must(json.Marshal(object{"version": "https://jsonfeed.org/version/1.1", "title": v.opts.Name, "items": items})))
}
