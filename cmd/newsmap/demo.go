package main

import (
	"context"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/newsmap/newsmap/cmd/internal/config"
	"github.com/newsmap/newsmap/cmd/internal/terminal"
	"github.com/newsmap/newsmap/crawl/crawltest"
)

func (a *app) demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "demo",
		Short:   "Run the main job against a built-in newsroom, with no network",
		Example: "  newsmap demo",
		Args:    cobra.NoArgs,
		RunE:    func(command *cobra.Command, _ []string) error { return a.demo(command.Context()) },
	}
}

func (a *app) demo(ctx context.Context) error {
	scratch, err := os.MkdirTemp("", "newsmap-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)

	const fresh, archive = 6, 2000
	newsroom := crawltest.New(crawltest.Options{Now: a.clock.now(), Fresh: fresh, Archive: archive, Style: crawltest.Styles()[0]})
	origin, err := newsroom.Listen()
	if err != nil {
		return err
	}
	defer newsroom.Close()
	out := config.Stdout
	if a.json {
		out = filepath.Join(scratch, "news-sitemap.xml")
	}
	site, err := demoSite(origin, scratch, "--out", out)
	if err != nil {
		return err
	}
	terminal.Linef(a.stderr, "crawling %s, a built-in newsroom with %d stories, at %s", newsroom.Name(), fresh+archive, origin)
	return a.printOutcomes(a.runSites(ctx, []config.Site{site}, false, nil), false)
}

// demoSite is the settings for a built-in site. Nothing of the user's configuration or state is read.
func demoSite(origin, scratch string, flags ...string) (config.Site, error) {
	empty := filepath.Join(scratch, "newsmap.toml")
	if err := os.WriteFile(empty, nil, 0o600); err != nil {
		return config.Site{}, err
	}
	set := pflag.NewFlagSet("demo", pflag.ContinueOnError)
	settings := config.AddFlags(set)
	if err := set.Parse(append(flags, "--config", empty, "--state", scratch, "--delay", "0s")); err != nil {
		return config.Site{}, err
	}
	return settings.ForURL(origin)
}
