package html_test

import (
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gocolly/colly/v2"

	"github.com/crawlsample/crawlsample/cache"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/crawler"
)

// BenchmarkHTMLCrawl sets a walk with its crawl folder beside a plain colly
// crawler with its disk cache. Both read 5,000 pages of 8 kB with 20 links.
func BenchmarkHTMLCrawl(b *testing.B) {
	const accounts, pages, inFlight = 1_000_000, 5000, 8
	prose := strings.Repeat(`<div class="post"><p>Some <b>words</b> on birds, and then some more words to fill a line of text.</p></div>`, 70)
	var served atomic.Int64
	base := serve(b, func(w http.ResponseWriter, r *http.Request) {
		served.Add(1)
		n, _ := strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/u/"))
		page := []byte(`<html><title>Someone</title><p class="vote">yes</p><ul class="friends">`)
		for k := range 20 {
			// Each link is returned, since the map is its own inverse.
			page = fmt.Appendf(page, `<li><a href="/u/%d">friend</a>`, ((k*k*k*7919+k)%accounts+accounts-n)%accounts)
		}
		_, _ = w.Write(page)
		_, _ = io.WriteString(w, "</ul>"+prose)
	})
	walk := func() {
		folder, err := cache.Open(b.TempDir(), config.Identity{})
		if err != nil {
			b.Fatal(err)
		}
		defer folder.Close()
		site, _ := folder.Wrap(open(b, base, fmt.Sprintf("links: ul.friends a\nfields: {vote: .vote}\nmax_in_flight: %d", inFlight)), cache.Options{})
		crawl, _ := crawler.New(site, crawler.Options{Starts: []string{"/u/1"}, Seed: 1, Budget: pages})
		defer crawl.Close()
		if _, err := crawl.Run(b.Context(), crawler.Limit{}); err != nil {
			b.Fatal(err)
		}
	}
	plain := func() {
		c := colly.NewCollector(colly.CacheDir(b.TempDir()), colly.Async())
		c.WithTransport(&http.Transport{MaxIdleConnsPerHost: inFlight})
		_ = c.Limit(&colly.LimitRule{DomainGlob: "*", Parallelism: inFlight})
		var queued, votes atomic.Int64
		c.OnHTML(".vote", func(e *colly.HTMLElement) { votes.Add(int64(len(e.Text))) })
		c.OnHTML("ul.friends a", func(e *colly.HTMLElement) {
			if link := e.Request.AbsoluteURL(e.Attr("href")); queued.Load() < pages && c.Visit(link) == nil {
				queued.Add(1)
			}
		})
		_ = c.Visit(base + "/u/1")
		c.Wait()
	}
	perSecond := func(work func()) float64 {
		began, before := time.Now(), served.Load()
		work()
		return float64(served.Load()-before) / time.Since(began).Seconds()
	}
	var ours, theirs float64
	for b.Loop() {
		ours += perSecond(walk)
		theirs += perSecond(plain)
	}
	b.ReportMetric(ours/float64(b.N), "crawl-req/s")
	b.ReportMetric(theirs/float64(b.N), "colly-req/s")
	b.ReportMetric(100*ours/theirs, "%-of-colly")
}
