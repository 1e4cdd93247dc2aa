package crawltest

import (
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// printPrefix leads to a second copy of a story, which names the first as canonical.
const printPrefix = "/print"

type object map[string]any

func (v view) storyPage(address string) (reply, bool) {
	address = strings.TrimPrefix(address, printPrefix)
	id, ok := v.find(address)
	switch {
	case !ok:
		return reply{}, false
	case v.edits[id].status != 0:
		return v.errorPage(v.edits[id].status), true
	case address != v.path(id):
		return reply{status: http.StatusMovedPermanently, location: v.origin + v.path(id)}, true
	}
	values := fields{
		"kicker": v.kicker(id), "title": html.EscapeString(v.title(id)), "byline": v.authorLink(id) + " &middot; " + v.dateline(id),
		"body": v.prose(id), "extras": v.storyExtras(id),
	}
	if v.style.Markup == Microdata {
		values["scope"], values["prop"] = ` itemscope itemtype="https://schema.org/NewsArticle"`, ` itemprop="headline"`
	}
	r := v.page(v.title(id), v.storyHead(id), render(v.theme.story, values))
	r.modified = v.modified(id)
	return r, true
}

func (v view) storyHead(id int) string {
	head := v.canonical(v.path(id))
	if v.edits[id].noIndex {
		head += `<meta name="robots" content="noindex, follow">`
	}
	title, date := v.title(id), v.shown(id).Format(time.RFC3339)
	switch v.edits[id].flaw {
	case ZonelessDate:
		return head + v.storyGraph(id, title, v.shown(id).Format("2006-01-02T15:04:05"))
	case BrandedHeadline:
		return head + v.storyGraph(id, title+" | "+v.opts.Name, date)
	case BrokenJSONLD:
		return head + strings.Replace(v.storyGraph(id, title, date), `,"headline"`, ` "headline"`, 1) + v.openGraph(id)
	}
	switch v.style.Markup {
	case JSONLD:
		return head + v.storyGraph(id, title, date)
	case OpenGraph:
		return head + v.openGraph(id)
	}
	return head
}

func (v view) dateline(id int) string {
	t := v.shown(id)
	text := v.locale.formatTime(t)
	switch v.style.Markup {
	case Microdata:
		return `<meta itemprop="datePublished" content="` + t.Format(time.RFC3339) + `">` + text
	case TimeElement:
		return timeElement(t, text)
	case Byline:
		return text + t.Format(" MST")
	}
	return text
}

func (v view) openGraph(id int) string {
	return meta("og:type", "article") + meta("og:title", v.title(id)) +
		meta("article:modified_time", v.modified(id).Format(time.RFC3339)) +
		meta("article:published_time", v.shown(id).Format(time.RFC3339))
}

func (v view) storyGraph(id int, headline, published string) string {
	publisher := object{"@id": v.origin + "/#publisher"}
	return jsonLD(v.website(), object{"@type": "NewsMediaOrganization", "@id": publisher["@id"], "name": v.opts.Name}, object{
		"@type": "NewsArticle", "mainEntityOfPage": v.origin + v.path(id), "headline": headline, "inLanguage": v.locale.tag,
		"datePublished": published, "dateModified": v.modified(id).Format(time.RFC3339),
		"author": publisher, "publisher": publisher,
	})
}

func (v view) website() object {
	return object{"@type": "WebSite", "name": v.opts.Name, "url": v.origin + "/"}
}

func jsonLD(graph ...object) string {
	data := must(json.Marshal(object{"@context": "https://schema.org", "@graph": graph}))
	return `<script type="application/ld+json">` + string(data) + `</script>`
}

func (v view) prose(id int) string {
	text := image(id)
	for i := id; i < id+7; i += 2 {
		text += fmt.Sprintf("<p>%s %s</p>", cycle(v.locale.prose, i), cycle(v.locale.prose, i+1))
	}
	return text
}

// storyExtras is what follows a story: tags, sharing, a print copy and related old stories.
func (v view) storyExtras(id int) string {
	shared := url.QueryEscape(v.origin + withQuery(v.path(id), "utm_medium=social"))
	return v.items(
		tagLink(id%tagCount), link("https://social.example/share?u="+shared, "Share"),
		link("mailto:?body="+shared, "Email"), link(printPrefix+v.path(id), "Print"),
	) + v.box(v.locale.related, v.oldLinks(id, 3, "utm_source=related"))
}
