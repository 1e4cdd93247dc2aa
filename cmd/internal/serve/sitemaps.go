package serve

import (
	"net/http"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/newsmap/newsmap/crawl/weburl"
	"github.com/newsmap/newsmap/sitemap"
)

// usualName reaches every site's main file, whatever its out is called.
const usualName = "news-sitemap.xml"

const forwardedProto = "X-Forwarded-Proto"

func (s *Server) serveSitemap(w http.ResponseWriter, r *http.Request) {
	s.catalog.Load().ServeHTTP(w, r)
}

// ServeHTTP answers /ID/NAME. Whatever is not a sitemap gets one and the same
// 404, so that nobody can learn who the clients are.
func (c *catalog) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-cache")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, "405 method not allowed", http.StatusMethodNotAllowed)
		return
	}
	id, name, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	if doc := c.find(w.Header(), r, id, name); doc != nil {
		doc.send(w, r, name)
	} else {
		http.NotFound(w, r)
	}
}

// find returns the document that a request names, or nil. If that depends on more than the path, header says so.
func (c *catalog) find(header http.Header, r *http.Request, id, name string) *document {
	shelf := c.shelves[id]
	if shelf == nil {
		return nil
	}
	main := filepath.Base(shelf.out)
	if name == usualName {
		name = main
	}
	if name != main && !sitemap.IsPart(main, name) {
		return nil
	}
	switch edition := c.current(shelf); {
	case edition == nil:
		return nil
	case name != main || edition.index == nil:
		return edition.documents[name]
	case shelf.publicURL != nil:
		return edition.index.at(shelf.publicURL)
	default:
		folder, ok := requestedFolder(r, id)
		if !ok {
			return nil
		}
		// A shared cache must not hand one client an index that another's headers shaped.
		header.Set("Cache-Control", "private, no-cache")
		addVary(header, forwardedProto)
		return edition.index.at(folder)
	}
}

// requestedFolder returns a site's folder at the address by which a request
// came. It reports false if the request names no valid host.
func requestedFolder(r *http.Request, id string) (*url.URL, bool) {
	const maxHostBytes = len(":65535") + 253
	if r.Host == "" || len(r.Host) > maxHostBytes || strings.ContainsFunc(r.Host, isNotOfHost) {
		return nil, false
	}
	scheme := "http"
	// Each proxy may add its own; the first is the client's.
	if first, _, _ := strings.Cut(r.Header.Get(forwardedProto), ","); strings.EqualFold(strings.TrimSpace(first), "https") {
		scheme = "https"
	}
	folder, err := weburl.Parse(scheme + "://" + r.Host + "/" + id + "/")
	return folder, err == nil
}

func isNotOfHost(r rune) bool {
	return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._:[]", r)
}
