package crawl_test

import (
	"context"
	"fmt"
	"log"

	"github.com/newsmap/newsmap/crawl"
	"github.com/newsmap/newsmap/crawl/crawltest"
	"github.com/newsmap/newsmap/crawl/fetch"
	"github.com/newsmap/newsmap/crawl/weburl"
)

func Example() {
	newsroom := crawltest.New(crawltest.Options{Fresh: 3})
	defer newsroom.Close()
	start, err := weburl.Parse(newsroom.Start())
	if err != nil {
		log.Panic(err)
	}

	fetcher := fetch.New(fetch.Options{})
	defer fetcher.Close()
	// Leave Delay unset for a real site: it is then one second.
	site := crawl.Site{URL: start, Delay: fetch.NoDelay}
	result, err := crawl.Run(context.Background(), fetcher, site, nil, crawl.Options{})
	if err != nil {
		log.Panic(err)
	}
	// Pass result.Entries() to sitemap.Build, and result.Memory to the next run.
	fmt.Println(len(result.Entries()), "fresh articles in", result.Memory.Profile.Publication)
	// Output: 3 fresh articles in The Harbor Courier
}
