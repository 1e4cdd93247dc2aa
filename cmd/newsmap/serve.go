package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/newsmap/newsmap/cmd/internal/config"
	"github.com/newsmap/newsmap/cmd/internal/job"
	"github.com/newsmap/newsmap/cmd/internal/serve"
)

type serveFlags struct {
	siteFlags
	sitemaps, admin listenFlag
}

func (a *app) serveCommand() *cobra.Command {
	flags := serveFlags{
		sitemaps: listenFlag{name: "listen", address: "127.0.0.1:8080"},
		admin:    listenFlag{name: "admin-listen", address: "127.0.0.1:8081"},
	}
	command := &cobra.Command{
		Use:   "serve",
		Short: "Keep every configured site fresh, and serve the sitemaps",
		Long: `Run every site of newsmap.toml on its interval, and serve each sitemap at
/ID/news-sitemap.xml. A second listener has a status page, /metrics and /healthz.
SIGHUP reloads the configuration.`,
		Example: `  newsmap serve
  newsmap serve --config clients.toml --listen 0.0.0.0:8080`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return a.serve(command.Context(), &flags) },
	}
	flags.add(command.Flags())
	command.Flags().Var(&flags.sitemaps, flags.sitemaps.name, "where to serve the sitemaps: HOST:PORT, or a port on loopback")
	command.Flags().Var(&flags.admin, flags.admin.name, "where to serve the status page, /metrics and /healthz")
	return command
}

func (a *app) serve(ctx context.Context, flags *serveFlags) error {
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	defer signal.Stop(hangups)
	fetcher := newFetcher()
	defer fetcher.Close()

	log := &serveLog{app: a}
	server, err := serve.New(serve.Options{
		Runner:  &job.Runner{Fetcher: fetcher, Now: a.clock.now, Force: flags.force},
		Load:    func() ([]config.Site, error) { return flags.sites(nil) },
		Reloads: hangups, Ran: log.ran, Reloaded: log.reloaded, Version: version(),
	})
	if err != nil {
		return err
	}
	sitemaps, err := flags.sitemaps.listen()
	if err != nil {
		return err
	}
	defer sitemaps.Close()
	admin, err := flags.admin.listen()
	if err != nil {
		return err
	}
	defer admin.Close()

	log.linef("serving sitemaps on http://%s", sitemaps.Addr())
	log.linef("serving status, metrics and health on http://%s", admin.Addr())
	if err := server.Run(ctx, sitemaps, admin); err != nil {
		return err
	}
	log.linef("stopped")
	return nil
}
