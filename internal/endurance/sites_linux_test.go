package endurance

import (
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/crawlsample/crawlsample/adapters/adaptertest"
	"github.com/crawlsample/crawlsample/demo"
	"github.com/crawlsample/crawlsample/internal/standin"
)

// weather stands before a site's servers, and can be changed while they run.
type weather struct {
	current atomic.Pointer[func(http.ResponseWriter, *http.Request, http.Handler)]
}

func (w *weather) set(serve func(w http.ResponseWriter, r *http.Request, site http.Handler)) {
	w.current.Store(&serve)
}

func (w *weather) calm() { w.current.Store(nil) }

func (w *weather) before(site http.Handler) http.Handler {
	return http.HandlerFunc(func(to http.ResponseWriter, r *http.Request) {
		if serve := w.current.Load(); serve != nil {
			(*serve)(to, r, site)
		} else {
			site.ServeHTTP(to, r)
		}
	})
}

func (w *weather) serve(t testing.TB, site http.Handler) string {
	return standin.Serve(t, w.before(site))
}

// record gives the reply that a site would send.
func record(site http.Handler, r *http.Request) *httptest.ResponseRecorder {
	reply := httptest.NewRecorder()
	site.ServeHTTP(reply, r)
	return reply
}

func network(hosts ...int) *adaptertest.Network {
	return adaptertest.Generate(adaptertest.Shape{Hosts: hosts, Holders: []float64{0.3, 0.2, 0.4}[:len(hosts)], Follows: 6, Local: 0.5, Seed: 1})
}

func preset(name, url, start string) string {
	return "adapter: " + name + "\nbase_url: " + url + "\nstart: " + start + "\nrate: unlimited\n"
}

func demoSite(t testing.TB, w *weather, accounts int) string {
	n := demo.Generate(demo.Options{Accounts: accounts, Seed: 1})
	server, err := n.Serve(0)
	must(t, err)
	must(t, server.Close())
	server.URL = w.serve(t, n.Handler())
	return server.SiteFile()
}

const withToken = "token_env: TOKEN\n"

// sites start a server for each adapter, and give its site file.
var sites = map[string]func(testing.TB, *weather) string{
	"json": func(t testing.TB, w *weather) string { return jsonSite(w.serve(t, newCircle(100_000))) },
	"html": func(t testing.TB, w *weather) string { return htmlSite(w.serve(t, newCircle(100_000))) },
	"demo": func(t testing.TB, w *weather) string { return demoSite(t, w, 20_000) },
	"bluesky": func(t testing.TB, w *weather) string {
		return preset("bluesky", w.serve(t, standin.Bluesky(network(5000))), "user0.test")
	},
	"mastodon": func(t testing.TB, w *weather) string {
		f := standin.NewFediverse(t, network(5000), 1, func(_ int, api http.Handler) http.Handler { return w.before(api) })
		return preset("mastodon", f.URL(0), "user0")
	},
	"fediverse": func(t testing.TB, w *weather) string {
		f := standin.NewFediverse(t, network(2000, 2000, 1000), 3, func(_ int, api http.Handler) http.Handler { return w.before(api) })
		return preset("mastodon", f.URL(0), "user0") + "scope: fediverse\n"
	},
	"github": func(t testing.TB, w *weather) string {
		return preset("github", w.serve(t, standin.GitHub(network(5000))), "user0")
	},
	"github-graphql": func(t testing.TB, w *weather) string {
		return preset("github", w.serve(t, standin.GitHub(network(5000))), "user0") + withToken
	},
	"gitea": func(t testing.TB, w *weather) string {
		return preset("gitea", w.serve(t, standin.Gitea(network(5000))), "user0") + withToken
	},
	"mediawiki": func(t testing.TB, w *weather) string {
		return preset("mediawiki", w.serve(t, standin.MediaWiki(network(5000))), standin.Title(0))
	},
}

// visit is a user with one of the sites in site.yaml.
type visit struct {
	*user
	*weather
	site string
}

func newVisit(t testing.TB, site string, moreKeys string) *visit {
	v := &visit{user: newUser(t), weather: new(weather), site: site}
	v.env = []string{"TOKEN=" + standin.Token}
	v.write("site.yaml", sites[site](t, v.weather)+moreKeys)
	return v
}

func (v *visit) command(dir string, budget int, more ...string) []string {
	args := estimate(dir, budget, more...)
	switch v.site {
	case "mediawiki":
		args[4] = `"PhD" in categories`
	case "fediverse":
		args = append(args, "--allow-private")
	case "demo":
		args = append(args, "--fraction", `mentions(posts, "`+demo.CommonTag+`")`, "--posts-budget", "40", "--posts-since", "2000-01-01")
	}
	return args
}

func (v *visit) estimate(dir string, budget int, more ...string) *process {
	v.Helper()
	return v.run(v.command(dir, budget, more...)...)
}

// onSites runs a test for the named sites, or for all.
func onSites(t *testing.T, test func(t *testing.T, site string), names ...string) {
	t.Parallel()
	for name := range sites {
		if len(names) == 0 || slices.Contains(names, name) {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				test(t, name)
			})
		}
	}
}

// scaled is the size of a check in the quick part, or in the long one.
func scaled[T any](quick, long T) T {
	if os.Getenv("CRAWLSAMPLE_LONG") == "1" {
		return long
	}
	return quick
}
