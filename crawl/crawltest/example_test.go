package crawltest_test

import (
	"fmt"
	"net/http"
	"time"

	"github.com/newsmap/newsmap/crawl/crawltest"
)

func Example() {
	now := time.Date(2027, 3, 15, 12, 0, 0, 0, time.UTC)
	room := crawltest.New(crawltest.Options{Now: now, Fresh: 3})
	origin := room.Start()
	defer room.Close()

	story := room.Fresh(now)[0]
	room.Withdraw(story.Path, http.StatusGone)
	resp, err := http.Get(origin + story.Path)
	if err != nil {
		fmt.Println(err)
		return
	}
	defer resp.Body.Close()

	fmt.Println(story.Title)
	fmt.Println(resp.Status)
	fmt.Println(len(room.Fresh(now)), "fresh stories are left")
	// Output:
	// Budget committee drops bid for stadium near the airport
	// 410 Gone
	// 2 fresh stories are left
}
