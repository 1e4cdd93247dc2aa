package sitemap

import (
	"bytes"
	"reflect"
	"strings"
	"testing"
	"unicode"
)

func addSitemaps(f *testing.F) {
	for _, text := range savedForms() {
		f.Add([]byte(text))
	}
	f.Add([]byte(richStart + richEntries))
	f.Add([]byte("https://a.test/\n"))
}

func FuzzCheck(f *testing.F) {
	addSitemaps(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		result := must(Check(bytes.NewReader(data), CheckOptions{Now: now}))
		for _, fault := range result.Faults {
			if strings.ContainsFunc(fault.URL+fault.Message+fault.Evidence, unicode.IsControl) {
				t.Errorf("a control character in %+v", fault)
			}
		}
		if items, err := allItems(data); len(result.Faults) == 0 && (err != nil || len(items) != result.Entries) {
			t.Errorf("a faultless file of %d entries gives %d items and %v", result.Entries, len(items), err)
		}
	})
}

func FuzzExtend(f *testing.F) {
	addSitemaps(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := ReadGeneral(data, nil); err != nil {
			return
		}
		files := extended([]File{{Data: data}}, articles(3))
		if again := extended(files, articles(3)); !reflect.DeepEqual(files, again) {
			t.Errorf("a second run turned\n%s\ninto\n%s", files[0].Data, again[0].Data)
		}
	})
}

func FuzzTitle(f *testing.F) {
	f.Add("Q&A <b>\r\n]]>\x00\xff")
	f.Fuzz(func(t *testing.T, title string) {
		entry := article(1)
		if entry.News.Title = title; entry.Validate() != nil {
			return
		}
		data := must(Build([]Entry{entry}, layout))[0].Data
		if got := must(allItems(data))[0].Title; got != cleanText(title) || wellFormed(data) != nil {
			t.Errorf("got %q, and %v", got, wellFormed(data))
		}
	})
}

func FuzzParseDate(f *testing.F) {
	f.Add("2026-11-18T09:20:30.45+01:00")
	f.Fuzz(func(t *testing.T, text string) {
		if date, err := ParseDate(text); err == nil && must(ParseDate(date.String())).Time.Unix() != date.Time.Unix() {
			t.Errorf("%q is written as %s", text, date)
		}
	})
}
