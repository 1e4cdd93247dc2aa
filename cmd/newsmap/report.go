package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/newsmap/newsmap/cmd/internal/audit"
	"github.com/newsmap/newsmap/cmd/internal/config"
	"github.com/newsmap/newsmap/cmd/internal/job"
	"github.com/newsmap/newsmap/cmd/internal/report"
	"github.com/newsmap/newsmap/cmd/internal/terminal"
)

// reportFlags are --report and --agency. The zero value asks for no report.
type reportFlags struct {
	files   reportFiles
	options report.Options
	// perSite adds each site's id to the names.
	perSite bool
}

func (f *reportFlags) add(flags *pflag.FlagSet) {
	flags.Var(&f.files, "report", "write a report to this .html or .csv `file` (repeatable)")
	addAgencyFlag(flags, &f.options.Agency)
}

func addAgencyFlag(flags *pflag.FlagSet, agency *string) {
	flags.StringVar(agency, "agency", "", "the `name` that a report gives as its author")
}

type reportFiles []report.File

func (r *reportFiles) Set(typed string) error {
	file, err := report.ParseFile(typed)
	if err == nil && !slices.Contains(*r, file) {
		*r = append(*r, file)
	}
	return err
}

func (r *reportFiles) String() string { return "" }
func (r *reportFiles) Type() string   { return "file" }

func (f *reportFlags) filesOf(site config.Site) []report.File {
	files := slices.Clone(f.files)
	if f.perSite {
		for i, file := range files {
			files[i] = file.Of(site.ID)
		}
	}
	return files
}

// check finds out, before any site is troubled, whether the reports can be
// written. They may replace no sitemap: neither a site's own nor one of others.
func (f *reportFlags) check(sites []config.Site, others ...string) error {
	if len(f.files) == 0 || len(sites) == 0 {
		return nil
	}
	sitemaps := map[string]bool{}
	for _, site := range sites {
		others = append(others, site.Out, site.Extend)
	}
	for _, path := range others {
		sitemaps[fileKey(path)] = true
	}
	for _, site := range sites {
		for _, file := range f.filesOf(site) {
			if sitemaps[fileKey(string(file))] {
				return usageError{overSitemap(file)}
			}
		}
	}
	// The files of all sites share their folders, so one site's will tell.
	for _, file := range f.filesOf(sites[0]) {
		if err := file.CheckWritable(); err != nil {
			return usageError{err}
		}
	}
	return nil
}

func overSitemap(file report.File) error {
	return fmt.Errorf("the report %s would replace a sitemap; give it another name", file)
}

// fileKey is equal for two paths to one file, as far as links and the case of letters go.
func fileKey(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if actual, err := filepath.EvalSymlinks(path); err == nil {
		path = actual
	} else if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		path = filepath.Join(folder, filepath.Base(path))
	}
	return strings.ToLower(path)
}

// write builds a site's report only if one is wanted, and returns the files that it went to.
func (f *reportFlags) write(site config.Site, build func(report.Options) *report.Report) (written []report.File, err error) {
	if len(f.files) == 0 {
		return nil, nil
	}
	content := build(f.options)
	for _, file := range f.filesOf(site) {
		// A link may have led nowhere until the sitemap was written.
		fault := overSitemap(file)
		if fileKey(string(file)) != fileKey(site.Out) {
			fault = file.Write(content)
		}
		if fault == nil {
			written = append(written, file)
		}
		err = errors.Join(err, fault)
	}
	return written, err
}

// writeRun reports on a run. The sitemap is in place by now, so a report that fails only makes the run incomplete.
func (f *reportFlags) writeRun(outcome *job.Outcome, now time.Time) []report.File {
	written, err := f.write(outcome.Site, func(opts report.Options) *report.Report { return report.FromRun(*outcome, now, opts) })
	switch {
	case err != nil && outcome.Status == job.OK:
		outcome.Status, outcome.Err = job.Incomplete, err
	case err != nil:
		outcome.Warnings = append(outcome.Warnings, err.Error())
	}
	return written
}

// writeAudit reports on an audit.
func (f *reportFlags) writeAudit(site config.Site, result *audit.Result) ([]report.File, error) {
	return f.write(site, func(opts report.Options) *report.Report { return report.FromAudit(result, site.Secrets, opts) })
}

func (a *app) printReports(written []report.File) {
	const namedAtMost = 4
	if len(written) > namedAtMost {
		terminal.Linef(a.stderr, "wrote %d reports, such as %s", len(written), string(written[0]))
		return
	}
	for _, file := range written {
		terminal.Linef(a.stderr, "wrote the report %s", string(file))
	}
}
