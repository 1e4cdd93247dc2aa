package extract

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/newsmap/newsmap/extract/internal/outline"
)

// addressShape is what a page's address looks like. The zero value, for no address, looks like nothing.
type addressShape struct {
	home, list, standing, section, story bool
}

func shapeOf(u *url.URL) addressShape {
	if u == nil {
		return addressShape{}
	}
	segments := strings.FieldsFunc(strings.ToLower(u.Path), func(r rune) bool { return r == '/' })
	last := ""
	for i := len(segments) - 1; i >= 0 && (last == "" || last == "index"); i-- {
		last = strings.TrimSuffix(segments[i], path.Ext(segments[i]))
	}
	words := len(strings.FieldsFunc(last, func(r rune) bool { return r == '-' || r == '_' || r == '+' }))
	underList := len(segments) >= 2 && (isListSegment(segments[len(segments)-2]) || len(segments) <= 3 && isListSegment(segments[0]))
	_, dated := DateInURL(u)
	isSlug := words >= 4 || outline.Width(last) >= 24
	hasID := outline.Digits(u.Path) >= 5 || outline.Digits(u.RawQuery) >= 3 || u.Query().Has("id") ||
		!underList && last != "" && len(last) < len("2026") && outline.Digits(last) == len(last)
	plain := !isSlug && !hasID
	return addressShape{
		home:     isHomeAddress(u),
		list:     plain && (underList && (words <= 2 || len(segments) == 2) || isListSlug(last) && u.RawQuery == ""),
		standing: !hasID && isStandingName(last),
		section:  plain && words <= 2,
		story:    !plain || dated,
	}
}

// isListSegment reports whether a path segment leads a tag, a section, an author or a page number.
func isListSegment(segment string) bool {
	return slices.Contains([]string{
		"tag", "tags", "topic", "topics", "category", "categories", "section", "author", "authors", "profile", "staff", "page", "search",
		"thema", "themen", "schlagwort", "kategorie", "rubrik", "autor", "autoren", "seite", "tema", "temas", "etiqueta", "categoria",
		"seccion", "auteur", "rubrique", "sujet", "categorie", "autore", "argomenti", "rubrika", "stitek", "kategoria", "etiket", "yazar",
	}, segment)
}

// isListSlug reports whether a slug is that of a site's list of stories.
func isListSlug(slug string) bool {
	return slices.Contains([]string{
		"news", "latest", "latest-news", "all-news", "news-and-events", "newsroom", "blog", "articles", "stories", "archive", "archives",
		"press", "press-releases", "insights", "events", "nachrichten", "aktuelles", "archiv", "presse", "actualites", "noticias", "notizie",
		"nieuws", "nyheter", "zpravy", "aktuality", "aktualnosci", "haberler",
	}, slug)
}

var slugSpelling = strings.NewReplacer("_", "-", " ", "-", "&", "and", "ä", "ae", "ü", "ue", "á", "a", "à", "a", "é", "e", "í", "i")

// isStandingName reports whether a slug or a title is that of an about, contact or legal page.
func isStandingName(name string) bool {
	slug := slugSpelling.Replace(strings.ToLower(name))
	return slices.Contains([]string{
		"about", "about-us", "aboutus", "who-we-are", "our-team", "team", "contact", "contact-us", "contacts", "advertise", "advertise-with-us",
		"subscribe", "subscription", "newsletter", "newsletters", "login", "register", "faq", "help", "careers", "jobs", "sitemap", "masthead",
		"privacy", "privacy-policy", "privacy-notice", "cookies", "cookie-policy", "terms", "terms-of-use", "terms-of-service",
		"terms-and-conditions", "legal", "disclaimer", "imprint", "accessibility", "editorial-policy", "ethics-policy",
		"impressum", "datenschutz", "datenschutzerklaerung", "datenschutzhinweise", "agb", "nutzungsbedingungen", "kontakt", "ueber-uns", "uber-uns",
		"mentions-legales", "qui-sommes-nous", "a-propos", "cgu", "cgv", "politique-de-confidentialite",
		"contacto", "quienes-somos", "aviso-legal", "politica-de-privacidad", "contato", "quem-somos", "politica-de-privacidade",
		"chi-siamo", "contatti", "over-ons", "colofon", "om-oss", "om-os", "o-nas", "kontakty", "redakce", "regulamin", "hakkimizda", "iletisim", "kunye",
	}, slug)
}
