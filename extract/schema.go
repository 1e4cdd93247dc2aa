package extract

import (
	"net/url"
	"slices"
	"strings"

	"github.com/newsmap/newsmap/extract/internal/jsonld"
)

// schemaKind sorts the types of schema.org by what they say of a page.
type schemaKind uint8

const (
	otherKind schemaKind = iota
	organizationKind
	siteKind
	pageKind
	// mediaKind is a work that may be the page's subject or only embedded in it.
	mediaKind
	// thingKind is something that is sold, attended or applied for.
	thingKind
	// listKind is a page that is declared to be no article.
	listKind
	articleKind
	newsKind
)

func schemaKindOf(lowerType string) schemaKind {
	switch lowerType {
	case "blogposting", "liveblogposting":
		return newsKind
	case "report", "socialmediaposting", "discussionforumposting", "review", "criticreview", "claimreview", "pressrelease":
		return articleKind
	case "collectionpage", "profilepage", "searchresultspage", "aboutpage", "contactpage", "checkoutpage":
		return listKind
	case "product", "productgroup", "jobposting", "course", "realestatelisting":
		return thingKind
	case "videoobject", "audioobject", "podcastepisode", "recipe", "imagegallery", "mediagallery", "creativework", "howto":
		return mediaKind
	case "webpage", "itempage", "medicalwebpage", "faqpage", "qapage":
		return pageKind
	case "website":
		return siteKind
	case "organization", "newsmediaorganization":
		return organizationKind
	}
	switch {
	case strings.HasSuffix(lowerType, "newsarticle"):
		return newsKind
	case strings.HasSuffix(lowerType, "article"):
		return articleKind
	case strings.HasSuffix(lowerType, "event"):
		return thingKind
	}
	return otherKind
}

// schemaItem is a JSON-LD node that describes the page itself.
type schemaItem struct {
	*jsonld.Node
	kind schemaKind
}

// schema is a page's JSON-LD.
type schema struct {
	jsonld.Graph
	items []schemaItem
	// story is the article that the page is, if it declares one; stories counts all that it declares.
	story   schemaItem
	stories int
}

func (r *reading) readSchema() schema {
	var s schema
	for _, script := range r.doc.Scripts {
		if !isJSONLD(script) {
			continue
		}
		if err := s.Add(script.Text); err != nil {
			r.flaws = append(r.flaws, Flaw{BrokenJSONLD, err.Error()})
		}
	}
	bestFit := 0
	for _, n := range s.Nodes {
		if !describesPage(n) {
			continue
		}
		item := schemaItem{Node: n}
		for _, name := range n.Types() {
			item.kind = max(item.kind, schemaKindOf(name))
		}
		s.items = append(s.items, item)
		if item.kind >= articleKind {
			s.stories++
			if fit := r.fitOfStory(item); fit > bestFit {
				s.story, bestFit = item, fit
			}
		}
	}
	return s
}

// describesPage tells the page's own nodes from comments, related stories, images and the like.
func describesPage(n *jsonld.Node) bool {
	for ; n.Parent != nil; n = n.Parent {
		if n.Key != "@graph" && n.Key != "mainEntity" && n.Key != "mainEntityOfPage" {
			return false
		}
	}
	return true
}

// fitOfStory ranks the articles of a page that declares several.
func (r *reading) fitOfStory(item schemaItem) int {
	fit := 1
	if item.Text("datePublished") != "" {
		fit += 4
	}
	if item.kind == newsKind {
		fit++
	}
	if slices.ContainsFunc(item.addresses(), r.isOwnAddress) {
		fit += 2
	} else if len(item.addresses()) == 0 {
		fit++
	}
	return fit
}

// addresses are the URLs that an item gives for itself.
func (item schemaItem) addresses() []string {
	all := []string{item.Text("url"), item.Text("mainEntityOfPage"), item.Child("mainEntityOfPage").Text("@id"), item.Text("@id")}
	return slices.DeleteFunc(all, func(address string) bool { return !strings.Contains(address, "/") })
}

// isOwnAddress reports whether a link leads to the page itself.
func (r *reading) isOwnAddress(href string) bool {
	if r.address == nil {
		return false
	}
	u, err := url.Parse(strings.TrimSpace(href))
	if err != nil {
		return false
	}
	u = r.address.ResolveReference(u)
	return strings.TrimSuffix(u.Path, "/") == strings.TrimSuffix(r.address.Path, "/") &&
		(u.RawQuery == "" || strings.Contains(r.address.RawQuery, u.RawQuery))
}

// first is the first item of a kind. It has no properties if there is none.
func (s *schema) first(kind schemaKind) schemaItem {
	for _, item := range s.items {
		if item.kind == kind {
			return item
		}
	}
	return schemaItem{}
}

func (s *schema) has(kind schemaKind) bool { return s.first(kind).Node != nil }
