package endurance

import (
	"fmt"
	"net/http"
	"os"
	"sync/atomic"
	"testing"
	"time"

	"github.com/crawlsample/crawlsample/internal/standin"
)

// inFlight is how many requests every side may have open.
const inFlight = 16

// tally sums the runs of one side.
type tally struct {
	pages     int64
	took, cpu time.Duration
}

func (t *tally) add(p *process, pages int64) {
	t.pages, t.took, t.cpu = t.pages+pages, t.took+p.took, t.cpu+p.cpu()
}

func (t *tally) perSecond() float64 { return float64(t.pages) / t.took.Seconds() }

func (t *tally) report(b *testing.B, side string) {
	b.ReportMetric(t.perSecond(), side+"-pages/s")
	b.ReportMetric(float64(t.cpu.Microseconds())/float64(t.pages), side+"-cpu-µs/page")
}

func BenchmarkJSONCrawl(b *testing.B) { besideRival(b, jsonSite, "bare", 30_000) }
func BenchmarkHTMLCrawl(b *testing.B) { besideRival(b, htmlSite, "colly", 10_000) }

// besideRival times whole processes in turn, each with an empty cache.
func besideRival(b *testing.B, describe func(url string) string, rival string, pages int) {
	site, served := newCircle(1_000_000), new(atomic.Int64)
	url := standin.Serve(b, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		served.Add(1)
		site.ServeHTTP(w, r)
	}))
	u := newUser(b)
	u.write("site.yaml", describe(url)+fmt.Sprintln("max_in_flight:", inFlight))
	var command, library, other tally
	measure := func(t *tally, p *process) {
		t.add(p, served.Swap(0))
		must(b, os.RemoveAll(u.path("crawl")))
	}
	for b.Loop() {
		measure(&command, u.run(estimate("crawl", pages)...).ends(0))
		measure(&other, u.runSide(rival, url, "crawl", pages, inFlight))
		measure(&library, u.runSide("library", url, "crawl", pages, inFlight))
	}
	command.report(b, "command")
	library.report(b, "library")
	other.report(b, rival)
	b.ReportMetric(100*command.perSecond()/other.perSecond(), "command-%")
	b.ReportMetric(100*library.perSecond()/other.perSecond(), "library-%")
}

// BenchmarkReplay asks a finished crawl a new question. Pages have 20 entries with fields.
func BenchmarkReplay(b *testing.B) {
	u := newUser(b)
	u.write("site.yaml", jsonSite(standin.Serve(b, newCircle(1_000_000))))
	for _, pages := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(pages), func(b *testing.B) {
			u.TB = b
			u.run("estimate", "site.yaml", "--dir", "crawl", "--budget", fmt.Sprint(pages)).ends(0)
			var command, library tally
			for b.Loop() {
				command.add(u.run(estimate("crawl", pages, "--offline")...).ends(0), int64(pages))
				library.add(u.runSide("library", "", "crawl", pages, 0), int64(pages))
			}
			command.report(b, "command")
			library.report(b, "library")
		})
	}
}

func BenchmarkHelp(b *testing.B) {
	u := newUser(b)
	var help tally
	for b.Loop() {
		help.add(u.run("--help").ends(0), 1)
	}
	b.ReportMetric(help.took.Seconds()*1000/float64(b.N), "ms")
	b.ReportMetric(help.cpu.Seconds()*1000/float64(b.N), "cpu-ms")
}

// BenchmarkGrowth crawls with a question and replays, at ten times the pages each time.
func BenchmarkGrowth(b *testing.B) {
	for _, accounts := range []int64{2_000_000, 40_000_000} {
		for _, pages := range []int{10_000, 100_000, 1_000_000} {
			b.Run(fmt.Sprintf("accounts=%d/pages=%d", accounts, pages), func(b *testing.B) {
				u := newUser(b)
				u.write("site.yaml", jsonSite(standin.Serve(b, newCircle(accounts))))
				for b.Loop() {
					must(b, os.RemoveAll(u.path("crawl")))
					for _, run := range []string{"crawl", "replay"} {
						p, megabytes := u.weigh(estimate("crawl", pages)...)
						b.ReportMetric(p.ends(0).cpu().Seconds(), run+"-cpu-s")
						b.ReportMetric(megabytes, run+"-MB")
					}
				}
			})
		}
	}
}
