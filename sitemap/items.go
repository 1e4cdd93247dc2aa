package sitemap

import (
	"bufio"
	"errors"
	"io"
	"iter"
	"strings"

	"github.com/newsmap/newsmap/sitemap/internal/xmlscan"
)

// An Item is an entry of someone's sitemap or index. Its values are as written,
// without padding, and may be empty or invalid.
type Item struct {
	Loc, LastMod                            string
	Published, Title, Publication, Language string // the news tags
	HasNews                                 bool
	IsSitemap                               bool // it is an entry of an index
	Line                                    int
}

// Items reads a sitemap, an index or a plain list of URLs as a stream, gzipped
// or not, and yields each entry that has a URL. It reads past the faults that
// it can. After any other it yields an error, such as ErrNotSitemap or
// ErrTooLarge, and ends.
func Items(r io.Reader) iter.Seq2[Item, error] {
	return func(yield func(Item, error) bool) {
		err := readItems(r, func(item Item) bool { return yield(item, nil) })
		if err != nil && !errors.Is(err, io.EOF) {
			yield(Item{}, err)
		}
	}
}

func readItems(r io.Reader, yield func(Item) bool) error {
	in, err := openInput(r)
	if err != nil {
		return err
	}
	if isURLList(in.start()) {
		return readURLList(in.Reader, yield)
	}
	file, err := newReader(in, in.start(), func(*xmlscan.Fault) {})
	if err != nil {
		return err
	}
	for {
		entry, err := file.next()
		if err != nil {
			return err
		}
		if item := itemOf(entry); item.Loc != "" && (item.IsSitemap || entry.tag().Local == "url") && !yield(item) {
			return nil
		}
	}
}

func itemOf(entry node) Item {
	news := entry.news()
	publication := news.child("publication")
	return Item{
		Loc:         entry.child("loc").text(),
		LastMod:     entry.child("lastmod").text(),
		Published:   news.child("publication_date").text(),
		Title:       news.child("title").text(),
		Publication: publication.child("name").text(),
		Language:    publication.child("language").text(),
		HasNews:     news.exists(),
		IsSitemap:   entry.tag().Local == "sitemap",
		Line:        entry.tag().line,
	}
}

func readURLList(text *bufio.Reader, yield func(Item) bool) error {
	for number := 1; ; number++ {
		line, err := text.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) {
			return &xmlscan.Fault{Line: number, Message: "the line is too long to be a URL"}
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return err // without the line, which may be cut
		}
		if loc := strings.TrimSpace(string(line)); isWebAddress(loc) && !yield(Item{Loc: loc, Line: number}) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}
