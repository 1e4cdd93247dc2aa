package serve

import (
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/newsmap/newsmap/cmd/internal/job"
)

// A collector reads the sites' statuses at each scrape. It keeps no series, so none outlives its site.
type collector struct {
	scheduler *scheduler

	listed, lastSuccess, newest, nextRun, running, duration *prometheus.Desc
	condition, runs, requests                               *prometheus.Desc
}

func newCollector(s *scheduler) *collector {
	describe := func(name, help string, labels ...string) *prometheus.Desc {
		return prometheus.NewDesc("newsmap_site_"+name, help, append([]string{"site"}, labels...), nil)
	}
	return &collector{
		scheduler:   s,
		listed:      describe("articles_listed", "Articles in the sitemap."),
		lastSuccess: describe("last_success_timestamp_seconds", "When a run last read the site and delivered its sitemap; 0 if none has."),
		newest:      describe("newest_article_timestamp_seconds", "When the newest article ever listed was published; 0 if none was."),
		nextRun:     describe("next_run_timestamp_seconds", "When the next run is due, or the one under way was."),
		running:     describe("running", "1 while a run is under way."),
		duration:    describe("last_run_duration_seconds", "How long the last run took."),
		condition:   describe("condition", "1 for the site's present condition, and 0 for the others.", "condition"),
		runs:        describe("runs_total", "Runs, by how they ended.", "status"),
		requests:    describe("requests_total", "Requests sent while crawling."),
	}
}

// Describe implements prometheus.Collector.
func (c *collector) Describe(out chan<- *prometheus.Desc) {
	prometheus.DescribeByCollect(c, out)
}

// Collect implements prometheus.Collector.
func (c *collector) Collect(out chan<- prometheus.Metric) {
	for _, s := range c.scheduler.statuses() {
		send := func(desc *prometheus.Desc, kind prometheus.ValueType, value float64, labels ...string) {
			out <- prometheus.MustNewConstMetric(desc, kind, value, append([]string{s.site.ID}, labels...)...)
		}
		const gauge, counter = prometheus.GaugeValue, prometheus.CounterValue
		send(c.listed, gauge, float64(s.health.Listed))
		send(c.lastSuccess, gauge, timestamp(s.health.LastSuccess))
		send(c.newest, gauge, timestamp(s.health.Pace.Newest))
		send(c.nextRun, gauge, timestamp(s.due))
		send(c.running, gauge, oneIf(s.running))
		send(c.duration, gauge, s.elapsed.Seconds())
		for _, condition := range []job.Condition{job.Healthy, job.Failing, job.Silent} {
			send(c.condition, gauge, oneIf(s.health.Condition == condition), string(condition))
		}
		send(c.runs, counter, float64(s.counts.ok), string(job.OK))
		send(c.runs, counter, float64(s.counts.incomplete), string(job.Incomplete))
		send(c.runs, counter, float64(s.counts.failed), string(job.Failed))
		send(c.requests, counter, float64(s.counts.requests))
	}
}

func (s *Server) metricsHandler() http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(
		newCollector(s.scheduler),
		prometheus.NewGaugeFunc(
			prometheus.GaugeOpts{Name: "newsmap_config_last_reload_successful", Help: "0 while the last reload stands refused."},
			func() float64 { return oneIf(s.refusal.Load() == nil) }),
		prometheus.NewGaugeFunc(
			prometheus.GaugeOpts{Name: "newsmap_build_info", Help: "Always 1.", ConstLabels: prometheus.Labels{"version": s.opts.Version}},
			func() float64 { return 1 }),
		collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
	)
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
}

func timestamp(t time.Time) float64 {
	if t.IsZero() {
		return 0
	}
	return float64(t.Unix())
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
