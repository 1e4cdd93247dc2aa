package sitemap

import (
	"bytes"
	"fmt"
	"testing"
)

// benchmarkFiles runs work on files of 5,000 and 50,000 URLs, with and without news tags.
func benchmarkFiles(b *testing.B, work func(data []byte)) {
	for _, count := range []int{5000, 50_000} {
		for i, data := range [][]byte{plainSitemap(count), newsSitemap(count)} {
			b.Run(fmt.Sprint([]string{"plain-", "news-"}[i], count), func(b *testing.B) {
				b.SetBytes(int64(len(data)))
				b.ReportAllocs()
				for b.Loop() {
					work(data)
				}
			})
		}
	}
}

func BenchmarkCheck(b *testing.B) {
	benchmarkFiles(b, func(data []byte) { must(Check(bytes.NewReader(data), CheckOptions{Now: now})) })
}

func BenchmarkItems(b *testing.B) {
	benchmarkFiles(b, func(data []byte) {
		for item, err := range Items(bytes.NewReader(data)) {
			must(item, err)
		}
	})
}

func BenchmarkExtend(b *testing.B) {
	entries := articles(500)
	benchmarkFiles(b, func(data []byte) { extended([]File{{Data: data}}, entries) })
}

func BenchmarkBuild(b *testing.B) {
	for _, count := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			entries := articles(count)
			b.ReportAllocs()
			for b.Loop() {
				must(Build(entries, layout))
			}
		})
	}
}
