package onboard

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/newsmap/newsmap/cmd/internal/config"
)

// A study's budget, unless flags give another. At the default delay the requests take under three and a half minutes.
const (
	DefaultRequests = 200
	DefaultTime     = 4 * time.Minute
)

// Flags are the settings of a new site. They keep what was typed, to write it into the [[site]].
type Flags struct {
	set      *pflag.FlagSet
	settings *config.Flags
	typed    map[string][]string
}

// AddFlags registers --config and every setting.
func AddFlags(set *pflag.FlagSet) *Flags {
	f := &Flags{set: set, settings: config.AddFlags(set), typed: map[string][]string{}}
	set.VisitAll(func(flag *pflag.Flag) { flag.Value = recorder{flag.Value, flag.Name, f.typed} })
	requests, limit := set.Lookup("max-requests"), set.Lookup("max-time")
	requests.Usage, requests.DefValue = "the most requests that the study makes", strconv.Itoa(DefaultRequests)
	limit.Usage, limit.DefValue = "the longest that the study may take", strings.TrimSuffix(DefaultTime.String(), "0s")
	return f
}

type recorder struct {
	pflag.Value
	name  string
	typed map[string][]string
}

func (r recorder) Set(text string) error {
	r.typed[r.name] = append(r.typed[r.name], strings.TrimSpace(text))
	return r.Value.Set(text)
}

// Request is a site to study, and the file that it is to join.
type Request struct {
	Site   config.Site
	Config string
	typed  map[string][]string
	// defaultLanguage is the one at the top of the file, which the site may not share.
	defaultLanguage string
}

func (r *Request) given(name string) bool { return len(r.typed[name]) > 0 }

// Request combines a URL with the flags and the file. Every error is a [*config.Error].
func (f *Flags) Request(typedURL string) (*Request, error) {
	site, err := f.settings.ForNewSite(typedURL)
	if err == nil && !site.FromFile && f.isTaken(site.ID) {
		site, err = f.withFreeID(typedURL, site.ID)
	}
	if err != nil {
		return nil, err
	}
	if site.Out == config.Stdout && !site.FromFile {
		return nil, flagError("out", "a [[site]] needs a file, not standard output")
	}
	r := &Request{Site: site, Config: f.settings.Path(), typed: f.typed}
	if !r.given("max-requests") {
		r.Site.MaxRequests = min(site.MaxRequests, DefaultRequests)
	}
	if !r.given("max-time") {
		r.Site.MaxTime = min(site.MaxTime, DefaultTime)
	}
	if !r.given("language") && !site.FromFile {
		r.defaultLanguage, r.Site.Language = site.Language, ""
	}
	return r, nil
}

// withFreeID numbers a default id that another site has. One that was typed is the user's to change.
func (f *Flags) withFreeID(typedURL, taken string) (config.Site, error) {
	const longestStem = 90
	if len(f.typed["id"]) > 0 {
		return config.Site{}, flagError("id", fmt.Sprintf("another site of %s has the id %q", f.settings.Path(), taken))
	}
	id := taken
	for n := 2; f.isTaken(id); n++ {
		id = fmt.Sprintf("%.*s-%d", longestStem, taken, n)
	}
	if err := f.set.Set("id", id); err != nil {
		return config.Site{}, flagError("id", err.Error())
	}
	return f.settings.ForNewSite(typedURL)
}

// isTaken reports whether a [[site]] has this id, even one that cannot run for want of a variable.
func (f *Flags) isTaken(id string) bool {
	_, err := f.settings.Sites([]string{id}, config.Shard{})
	bad, failed := errors.AsType[*config.Error](err)
	return !failed || !slices.ContainsFunc(bad.Faults, func(fault config.Fault) bool {
		noSiteAtAll := fault.Key == "" && fault.Line == 0
		return noSiteAtAll || fault.Key == "--site"
	})
}

func flagError(name, message string) error {
	return &config.Error{Faults: []config.Fault{{Key: "--" + name, Message: message}}}
}
