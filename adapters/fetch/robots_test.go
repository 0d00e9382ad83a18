package fetch_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/config"
)

func text(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) }
}

func TestRobotsOnEveryHop(t *testing.T) {
	inWorld(t, bounce, func(w *world) {
		w.robots = text("User-agent: *\nDisallow: /private")
		c := w.plain()
		w.crawl(c, 20, 20, numbered)
		for _, address := range []string{home + "/private", via(home, "/private"), via(home, "http://other.test/private")} {
			if err := w.get(c, address); fetch.WallOf(err) != adapters.OptedOut {
				w.Errorf("%s: %v", address, err)
			}
		}
		if w.count(&w.requests, "test/private") > 0 || w.count(&w.requests, "robots.txt") != 2 {
			w.Errorf("requests: %q", w.requests)
		}
		w.mustGet(w.client(config.Site{}, fetch.Policy{SkipRobots: true}, fetch.Options{}), home+"/private")

		w.robots = text("")
		time.Sleep(25 * time.Hour)
		w.mustGet(c, home+"/private")
		w.checkCount()
	})
}

func TestRobotsStatuses(t *testing.T) {
	for name, c := range map[string]struct {
		robots http.HandlerFunc
		want   string
	}{
		"401": {answer(401), ""}, "403": {answer(403), ""}, "endless redirects": {answer(302, "Location", "/robots.txt"), ""},
		"redirect to a private address": {answer(302, "Location", "http://10.0.0.1/"), ""},
		"500":                           {answer(500), "robots.txt"}, "501": {answer(501), "robots.txt"}, "429": {answer(429), "429"},
		"reset":      {faults["reset"], "robots.txt"},
		"redirected": {answer(301, "Location", "http://other.test/rules"), "disallows"},
	} {
		inWorld(t, text("ok\nUser-agent: *\nDisallow: /"), func(w *world) {
			w.robots = c.robots
			err := w.get(w.plain(), home+"/page")
			if fetched := w.count(&w.requests, "/page") > 0; fetched != (c.want == "") || !fetched && !strings.Contains(fmt.Sprint(err), c.want) {
				w.Errorf("%s: fetched %t, %v", name, fetched, err)
			}
		})
	}
}

func TestCrawlDelay(t *testing.T) {
	inWorld(t, ok, func(w *world) {
		w.robots = text("User-agent: *\nCrawl-delay: 2.5")
		start := time.Now()
		if w.crawl(w.plain(), 10, 10, numbered); time.Since(start).Truncate(time.Second) != 25*time.Second {
			w.Errorf("took %v", time.Since(start))
		}
	})
}
