package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// BenchmarkInspect is the whole command on a page of 100 kB and on one ten times larger.
func BenchmarkInspect(b *testing.B) {
	const block = `<div class="box"><p>The council met on the quay and talked about the cost of the sea wall until late.</p>
		<a href="/news/another-story-of-the-day">Another story of the day</a><script>track({"slot":"mid","sizes":[[300,250],[728,90]]})</script></div>`
	for _, size := range []int{100_000, 1_000_000} {
		path := filepath.Join(b.TempDir(), "page.html")
		page := `<html lang="en"><article><h1>Harbour reopens</h1><p class="byline">Published 17 June 2026</p>` + strings.Repeat(block, size/len(block))
		if err := os.WriteFile(path, []byte(page), 0o644); err != nil {
			b.Fatal(err)
		}
		b.Run(fmt.Sprint(size/1000, "kB"), func(b *testing.B) {
			for b.Loop() {
				if code := execute(b.Context(), []string{"inspect", "--json", path}, nil, io.Discard, os.Stderr); code != exitOK {
					b.Fatal("exit code ", code)
				}
			}
		})
	}
}
