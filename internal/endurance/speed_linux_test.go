package endurance

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/crawlsample/crawlsample/cache"
	"github.com/crawlsample/crawlsample/internal/standin"
	"github.com/crawlsample/crawlsample/report"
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

// BenchmarkGrowth crawls a site of 40 million accounts with a question, and replays.
func BenchmarkGrowth(b *testing.B) {
	url := standin.Serve(b, newCircle(40_000_000))
	for _, frame := range []string{"auto", "none"} {
		for _, pages := range []int{10_000, 100_000} {
			b.Run(fmt.Sprintf("frame=%s/pages=%d", frame, pages), func(b *testing.B) {
				u := newUser(b)
				u.write("site.yaml", indexedSite(url))
				for b.Loop() {
					must(b, os.RemoveAll(u.path("crawl")))
					for _, run := range []string{"crawl", "replay"} {
						p, megabytes := u.weigh(estimate("crawl", pages, "--frame", frame)...)
						b.ReportMetric(p.ends(0).cpu().Seconds(), run+"-cpu-s")
						b.ReportMetric(megabytes, run+"-MB")
						b.ReportMetric(float64(p.result().Estimates[0].Answered), "accounts")
					}
				}
			})
		}
	}
}

// BenchmarkQuestions asks each kind of question of crawls of the demo site, whose samples
// have about 100,000 accounts. The smaller site has to be read much further for those.
func BenchmarkQuestions(b *testing.B) {
	const posts = "--posts-budget=3000 --posts-since=2000-01-01 "
	for _, size := range []struct{ accounts, pages int }{{1_000_000, 7_200}, {150_000, 25_000}} {
		u := newUser(b)
		u.write("site.yaml", demoSite(b, new(weather), size.accounts))
		u.write("shares.csv", "field,value,share\nbot,true,0.1\nfollowers > 5,true,0.3\n")
		accounts := u.run(estimate("crawl", size.pages)...).result().Estimates[0].Answered
		for _, q := range [][2]string{
			{"share", "--fraction=bot"},
			{"quantiles", "--quantiles=followers --by=month(created)"},
			{"cross-table", "--by=year(created) --by=followers%10"},
			{"top", "--top=words(bio)"},
			{"rake", "--rake=shares.csv"},
			{"sheet", "--sheet=sheet.csv"},
			{"rows-csv", "--rows=rows.csv"},
			{"rows-parquet", "--rows=rows.parquet"},
			{"posts", posts + "--top=hashtags(posts)"},
			{"per-post", posts + "--per=post --fraction=reply --by=month(date)"},
			{"per-link", "--per=link --fraction=from.lang==to.lang --by=from.lang"},
		} {
			b.Run(fmt.Sprintf("pages=%d/%s", size.pages, q[0]), func(b *testing.B) {
				u.TB = b
				args := append([]string{"estimate", "site.yaml", "--dir=crawl", fmt.Sprint("--budget=", size.pages)}, strings.Fields(q[1])...)
				if !strings.Contains(q[1], "--fraction") {
					args = append(args, "--fraction=bot")
				}
				if strings.HasPrefix(q[1], posts) || q[0] == "per-link" {
					u.run(args...).ends(0) // These need pages of their own.
				}
				for b.Loop() {
					u.run(append(args, "--offline")...).ends(0)
				}
				b.ReportMetric(float64(accounts), "accounts")
			})
		}
	}
}

// BenchmarkStoredSample reads a sample from its folder, and estimates a share with no replay.
func BenchmarkStoredSample(b *testing.B) {
	u := newUser(b)
	u.write("site.yaml", indexedSite(standin.Serve(b, newCircle(40_000_000))))
	for _, pages := range []int{5_000, 100_000} {
		b.Run(fmt.Sprint(pages), func(b *testing.B) {
			u.TB = b
			u.run(estimate("crawl", pages)...).ends(0)
			run, err := report.LastRun(u.path("crawl"))
			must(b, err)
			for b.Loop() {
				sample, err := cache.ReadSample(u.path("crawl"), run.Samples.Listed)
				must(b, err)
				holds := make([]float64, len(sample.Accounts))
				for i, account := range sample.Accounts {
					if strings.Contains(account.Fields.Get("bio").Text, "PhD") {
						holds[i] = 1
					}
				}
				b.ReportMetric(sample.Share(holds).Value, "share")
				b.ReportMetric(float64(len(holds)), "accounts")
			}
		})
	}
}
