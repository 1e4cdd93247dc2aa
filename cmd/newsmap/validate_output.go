package main

import (
	"bufio"

	"github.com/newsmap/newsmap/cmd/internal/audit"
	"github.com/newsmap/newsmap/cmd/internal/terminal"
)

func (a *app) printValidation(v *audit.Validation, all bool) error {
	a.exit = findingsExit(v.Findings, v.Complete())
	if a.json {
		return terminal.JSON(a.stdout, v, true)
	}
	out := bufio.NewWriter(a.stdout)
	printFindings(out, v.Findings, len(v.Files) > 1, all)
	urls, news := 0, 0
	for _, file := range v.Files {
		if !file.IsIndex {
			urls, news = urls+file.Entries, news+file.News
		}
	}
	terminal.Linef(out, "%s: %s in %s, %d with news tags", v.Files[0].Name, terminal.Plural(urls, "URL"), terminal.Plural(len(v.Files), "file"), news)
	printVerdict(out, a.exit, v.Findings)
	return out.Flush()
}
