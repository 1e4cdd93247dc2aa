package sitemap_test

import (
	"fmt"
	"log"
	"strings"
	"time"

	"github.com/newsmap/newsmap/sitemap"
)

func Example() {
	published, err := sitemap.ParseDate("2026-11-18T09:30:00+01:00")
	if err != nil {
		log.Fatal(err)
	}
	files, err := sitemap.Build([]sitemap.Entry{{
		Loc:  "https://example.com/harbour-reopens",
		News: &sitemap.News{Publication: "The Harbour Post", Language: "en", Published: published, Title: "Harbour & ferry reopen"},
	}}, sitemap.Layout{Name: "news-sitemap.xml", PublicURL: "https://example.com/news-sitemap.xml", Home: "https://example.com/"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s", files[0].Data)
	// Output:
	// <?xml version="1.0" encoding="UTF-8"?>
	// <!-- Written by newsmap. Changes made here will be overwritten. -->
	// <urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:news="http://www.google.com/schemas/sitemap-news/0.9">
	//   <url>
	//     <loc>https://example.com/harbour-reopens</loc>
	//     <news:news>
	//       <news:publication>
	//         <news:name>The Harbour Post</news:name>
	//         <news:language>en</news:language>
	//       </news:publication>
	//       <news:publication_date>2026-11-18T09:30:00+01:00</news:publication_date>
	//       <news:title>Harbour &amp; ferry reopen</news:title>
	//     </news:news>
	//   </url>
	// </urlset>
}

func ExampleItems() {
	file := strings.NewReader(`<urlset><url><loc> https://example.com/?a=1&b=2 </loc><lastmod>2026-11-18</lastmod></url><url><lo`)
	for item, err := range sitemap.Items(file) {
		if err != nil {
			fmt.Println(err)
			break
		}
		fmt.Println(item.Loc, item.LastMod)
	}
	// Output:
	// https://example.com/?a=1&b=2 2026-11-18
	// line 1: the file ends inside a tag, comment or CDATA section: it is cut short, or that is never closed
}

func ExampleCheck() {
	file := strings.NewReader(`<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
<url><loc>/harbour-reopens</loc></url>
<url><loc>https://example.com/?a=1&b=2</loc></url>
</urlset>`)
	result, err := sitemap.Check(file, sitemap.CheckOptions{Now: time.Now()})
	if err != nil {
		log.Fatal(err)
	}
	for _, fault := range result.Faults {
		fmt.Printf("line %d: %s: %s\n", fault.Line, fault.Code, fault.Message)
	}
	// Output:
	// line 2: bad-url: the URL "/harbour-reopens" does not start with http:// or https:// and a host
	// line 3: malformed: a bare & must be written &amp;
}
