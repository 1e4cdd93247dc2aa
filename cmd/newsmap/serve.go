package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/newsmap/newsmap/cmd/internal/config"
	"github.com/newsmap/newsmap/cmd/internal/job"
	"github.com/newsmap/newsmap/cmd/internal/serve"
)

type serveFlags struct {
	generateFlags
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
	flags.settings = config.AddFlags(command.Flags())
	command.Flags().Var(&flags.sitemaps, flags.sitemaps.name, "where to serve the sitemaps: HOST:PORT, or a port on loopback")
	command.Flags().Var(&flags.admin, flags.admin.name, "where to serve the status page, /metrics and /healthz")
	command.Flags().StringArrayVar(&flags.ids, "site", nil, "serve only the site with this `id` (repeatable)")
	command.Flags().Var(&flags.shard, "shard", "serve only share I of N of the sites, counted from 0")
	command.Flags().BoolVar(&flags.force, "force", false, "replace sitemaps that newsmap did not write")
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

// listenFlag is an address to listen on.
type listenFlag struct{ name, address string }

func (f *listenFlag) Set(text string) error {
	text = strings.TrimSpace(text)
	if !strings.Contains(text, ":") {
		text = "127.0.0.1:" + text
	}
	_, port, err := net.SplitHostPort(text)
	if _, portErr := strconv.ParseUint(port, 10, 16); err != nil || portErr != nil {
		return errors.New("want HOST:PORT or a port, such as 0.0.0.0:8080 or 8080")
	}
	f.address = text
	return nil
}

func (f *listenFlag) String() string { return f.address }
func (f *listenFlag) Type() string   { return "address" }

func (f *listenFlag) listen() (net.Listener, error) {
	listener, err := net.Listen("tcp", f.address)
	if failed, ok := errors.AsType[*net.OpError](err); ok {
		return nil, &listenError{flag: f, cause: failed.Err}
	}
	return listener, err
}

type listenError struct {
	flag  *listenFlag
	cause error
}

func (e *listenError) Error() string {
	return fmt.Sprintf("cannot listen on %s: %v", e.flag.address, e.cause)
}

func (e *listenError) Hint() string {
	return fmt.Sprintf("give --%s another address; port 0 picks a free one", e.flag.name)
}
