package config

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

var heraldBlock = SiteBlock{
	URL:     "https://herald.example/",
	Comment: "The Herald\n\nCheck the name.",
	Keys: []Key{
		{Name: "publication", Values: []string{"Zprávy"}, Comment: "From og:site_name."},
		{Name: "section", Values: []string{"/news/"}},
		{Name: "max-requests", Values: []string{"500"}},
		{Name: "publish", Values: []string{"sftp://u:${PASSWORD}@host/"}, CommentedOut: true, Variables: true},
	},
}

const heraldText = `# The Herald
#
# Check the name.
[[site]]
url = "https://herald.example/"
# From og:site_name.
publication = "Zprávy"
section = ["/news/"]
max-requests = 500
# publish = "sftp://u:${PASSWORD}@host/"
`

func mustAppend(t *testing.T, path string, block SiteBlock, wantAdded bool) string {
	t.Helper()
	if added, err := AppendSite(path, block); err != nil || added != wantAdded {
		t.Fatalf("added is %t, want %t: %v", added, wantAdded, err)
	}
	return contentOf(t, path)
}

func contentOf(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestAppendCreatesTheFileAndAddsOnce(t *testing.T) {
	inFolder(t, "")
	wantEqual(t, "new file", mustAppend(t, "etc/n.toml", heraldBlock, true), heraldText)
	wantEqual(t, "second time", mustAppend(t, "etc/n.toml", SiteBlock{URL: "http://WWW.herald.example"}, false), heraldText)
	mustAppend(t, "etc/n.toml", SiteBlock{URL: "herald.example/sport/"}, true)
}

func TestAppendKeepsTheFileAsItWasSaved(t *testing.T) {
	old := "[[site]]  # ours\n  url='a.example'\nheader='X-Key: ${UNSET}'"
	whole := old + "\n\n" + heraldText
	crlf := strings.NewReplacer("\n", "\r\n").Replace
	for before, after := range map[string]string{
		old:                  whole,
		old + "\n":           whole,
		old + "\n\n":         whole,
		"\ufeff" + crlf(old): "\ufeff" + crlf(whole),
		toUTF16(t, unicode.LittleEndian, crlf(old)): toUTF16(t, unicode.LittleEndian, crlf(whole)),
		toUTF16(t, unicode.BigEndian, old):          toUTF16(t, unicode.BigEndian, whole),
	} {
		inFolder(t, before)
		wantEqual(t, "file", mustAppend(t, defaultConfig, heraldBlock, true), after)
		if info, err := os.Stat(defaultConfig); err != nil || runtime.GOOS != "windows" && info.Mode() != 0o600 {
			t.Errorf("the mode changed: %v, %v", info, err)
		}
	}
}

func TestAppendNeverLeavesAFileThatDoesNotLoad(t *testing.T) {
	for _, test := range []struct {
		before string
		block  SiteBlock
		want   string
	}{
		{"delay = 2", heraldBlock, ":1: delay: "},
		{"[[site]]\nurl='a.example'\nid='herald.example'", heraldBlock, "has the same id"},
		{"[[site]]\nurl='a.example'\nout='-'", heraldBlock, "several sites"},
		{"#", SiteBlock{URL: "a.example", Keys: []Key{{Name: "timezone", Values: []string{"IST"}}}}, "ambiguous"},
		{"#", SiteBlock{URL: "mailto:x"}, "url: "},
		{"window = '3d'", SiteBlock{URL: "a.example", Keys: []Key{{Name: "publish", Values: []string{"s3://b/"}}}}, "preview"},
	} {
		inFolder(t, test.before)
		added, err := AppendSite(defaultConfig, test.block)
		wantFaults(t, err, test.want)
		wantEqual(t, "added", added, false)
		wantEqual(t, "file", contentOf(t, defaultConfig), test.before)
	}
}

func TestSitesAddedAtOnceAllArrive(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot lock a folder")
	}
	inFolder(t, "")
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() {
			if _, err := AppendSite(defaultConfig, SiteBlock{URL: fmt.Sprintf("paper%d.example", i)}); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	wantEqual(t, "sites", len(allSites(t)), 8)
}

func FuzzSiteTextStaysText(f *testing.F) {
	f.Add("Herald\"\npublish = \"ftp://u@h.example/\"\r[[site]]\x00\x7f\xff")
	f.Add(`${HOME} $${HOME} C:\new\ “quoted”` + "\u2028\u202e")
	f.Fuzz(func(t *testing.T, text string) {
		block := SiteBlock{URL: "a.example", Comment: text, Keys: []Key{
			{Name: "publication", Values: []string{text}, Comment: text},
			{Name: "section", Values: []string{text, text}, CommentedOut: true},
		}}
		l := newLoading(parseFile("n.toml", "n.toml", []byte(block.text())))
		sites, err := l.finish(l.drafts)
		if err != nil || len(sites) != 1 || len(l.file.sites[0].keys) != 2 {
			t.Fatalf("%v in:\n%s", err, block.text())
		}
		wantEqual(t, "publication", sites[0].Publication, plainSpaces(strings.TrimFunc(oneLine(text), isBlank)))
	})
}
