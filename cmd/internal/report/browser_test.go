package report

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"

	"github.com/newsmap/newsmap/cmd/internal/audit"
	"github.com/newsmap/newsmap/cmd/internal/config"
	"github.com/newsmap/newsmap/sitemap"
)

// probed is what testdata/probe.html sees of a report at the width of a phone.
type probed struct {
	Title, Headline, ArabicDirection      string
	FoldOnScreen, FoldOpened, FoldInPrint bool
	Overflow                              int
}

func TestInBrowser(t *testing.T) {
	browser := findChromium(t)
	result := auditOf(60)
	result.Publication = hostileTexts[0]
	for i, text := range hostileTexts {
		result.Articles[3*i].Title = text
		result.Unseen = append(result.Unseen, text)
		result.Findings = append(result.Findings, audit.Finding{Code: sitemap.BadURL, URL: text, Message: text, Evidence: text, File: text})
	}
	page := htmlOf(t, FromAudit(result, config.Secrets{}, Options{Agency: strings.Repeat("Agency", 30)}))

	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/probe":
			http.ServeFile(w, r, "testdata/probe.html")
		case "/report":
			_, _ = w.Write([]byte(page))
		default:
			t.Errorf("the page asked for %s", r.URL)
		}
	}))
	defer server.Close()

	var got probed
	must(t, json.Unmarshal([]byte(render(t, browser, server.URL+"/probe").Find("#result").Text()), &got))
	want := probed{
		Title: "Google News audit: " + hostileTexts[0], Headline: hostileTexts[0], ArabicDirection: "rtl",
		FoldOpened: true, FoldInPrint: true,
	}
	if got != want {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func findChromium(t *testing.T) string {
	t.Helper()
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Skip("no Chromium on PATH")
	return ""
}

// render returns a page as it stands once its scripts have run.
func render(t *testing.T, browser, url string) *goquery.Document {
	t.Helper()
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--disable-sync", "--no-first-run",
		"--disable-background-networking", "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		"--user-data-dir=" + t.TempDir(), "--virtual-time-budget=5000", "--dump-dom", url,
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it will not start as root otherwise
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	var dom, log bytes.Buffer
	command := exec.CommandContext(ctx, browser, args...)
	command.Stdout, command.Stderr, command.WaitDelay = &dom, &log, 10*time.Second
	if err := command.Run(); err != nil {
		t.Fatalf("%v\n%s", err, &log)
	}
	doc, err := goquery.NewDocumentFromReader(&dom)
	must(t, err)
	return doc
}
