package extract

import (
	"path"
	"slices"
	"strings"

	"github.com/newsmap/newsmap/extract/internal/outline"
)

func (r *reading) addressSigns() []sign {
	u := r.address
	if u == nil {
		return nil
	}
	segments := strings.FieldsFunc(strings.ToLower(u.Path), func(r rune) bool { return r == '/' })
	last := ""
	for i := len(segments) - 1; i >= 0 && (last == "" || last == "index"); i-- {
		last = strings.TrimSuffix(segments[i], path.Ext(segments[i]))
	}
	words := len(strings.FieldsFunc(last, func(r rune) bool { return r == '-' || r == '_' || r == '+' }))
	_, dated := DateInURL(u)
	isSlug := words >= 4 || outline.Width(last) >= 24
	hasID := outline.Digits(u.Path) >= 5 || outline.Digits(u.RawQuery) >= 3
	underList := len(segments) >= 2 && (isListSegment(segments[len(segments)-2]) || len(segments) <= 3 && isListSegment(segments[0]))
	return []sign{
		{"address of a home page", -12, false, isHomeAddress(u) && r.URL != nil},
		{"address of a list", -5, false, underList && !isSlug && !hasID},
		{"address of a standing page", -6, false, isStandingName(last) && !hasID},
		{"address of a story", 1, false, isSlug || dated || hasID},
		{"address of a section", -1, false, !isSlug && !hasID && words <= 2},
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
