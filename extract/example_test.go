package extract_test

import (
	"fmt"
	"log"

	"github.com/newsmap/newsmap/extract"
)

func ExampleRead() {
	page, err := extract.Read([]byte(`<html lang="en-GB">
		<title>Harbour reopens | The Harbour Post</title>
		<a href="/">The Harbour Post</a>
		<h1>Harbour reopens</h1>
		<p>Published 18 November 2026, 09:30 GMT. Updated 19 November 2026.</p>
		<p>The first ferry in three weeks tied up at the north quay this morning, a little after the tide had turned.</p>`),
		extract.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(page.Title.Value, "in", page.Publication.Value)
	fmt.Println(page.Published.Value, "from the", page.Published.Source)
	for _, candidate := range page.Published.Candidates {
		if candidate.Note != "" {
			fmt.Println(candidate.Value, "is", candidate.Note)
		}
	}
	// Output:
	// Harbour reopens in The Harbour Post
	// 2026-11-18T09:30:00Z from the byline
	// 2026-11-19 is a modification date
}
