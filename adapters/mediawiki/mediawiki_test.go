package mediawiki_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/adaptertest"
	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/adapters/mediawiki"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/realserver"
	"github.com/crawlsample/crawlsample/internal/standin"
)

func open(t *testing.T, _ *adaptertest.Network, baseURL string) adapters.Site {
	return standin.Open(t, mediawiki.New, config.Site{BaseURL: baseURL}, "")
}

func subject(serve func(*adaptertest.Network) http.Handler) adaptertest.Subject {
	return adaptertest.Subject{
		Serve: serve, Open: open, Garbage: true, Closed: []adaptertest.State{adaptertest.Deleted},
		Names: func(baseURL string, i int) []string {
			title := strings.ReplaceAll(standin.Title(i), " ", "_")
			return []string{standin.Title(i), standin.Alias(i), baseURL + "/wiki/" + title + "#Diet", baseURL + "/index.php?title=" + title}
		},
	}
}

func TestConformance(t *testing.T) { adaptertest.Run(t, subject(standin.MediaWiki)) }

func TestConformanceOnTheRealMediaWiki(t *testing.T) {
	adaptertest.Run(t, subject(func(n *adaptertest.Network) http.Handler {
		wiki := realserver.Proxy(realserver.MediaWiki(t, n))
		// Low limits make the small network's lists and categories continue.
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			r.URL.RawQuery = strings.ReplaceAll(r.URL.RawQuery, "limit=max", "limit=20")
			wiki.ServeHTTP(w, r)
		})
	}))
}

func TestDoubleRedirectsAreNoLinks(t *testing.T) {
	const body = `{"batchcomplete":true,"query":{
		"redirects":[{"from":"A1","to":"A2"},{"from":"A2","to":"A"},{"from":"B1","to":"B"},{"from":"H1","to":"Help:H"}],
		"pages":[{"pageid":1,"title":"A"},{"pageid":2,"title":"B"},{"pageid":3,"title":"C"},{"title":"D","missing":true},{"pageid":5,"ns":12,"title":"Help:H"}]}}`
	site := open(t, nil, standin.Serve(t, standin.Fixed(http.StatusOK, body)))
	entries := standin.Read(t, site, adapters.Request{Kind: adapters.KindList, List: 1, ID: "id:9"}).Chunks[0].Entries
	if len(entries) != 2 || entries[0].ID != "id:2" || entries[1].ID != "id:3" {
		t.Errorf("got %+v, want B and C", entries)
	}
}

func TestLagIsWaitedOutAndCategoriesContinue(t *testing.T) {
	lag := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "0")
		fmt.Fprint(w, `{"error":{"code":"maxlag","info":"Waiting for a database server"}}`)
	})
	const page = `"query":{"pages":[{"pageid":7,"title":"Owl","categories":[{"title":"Kategorie:%s"}]}]}}`
	site := open(t, nil, standin.Serve(t, standin.After(lag,
		standin.Fixed(http.StatusOK, `{"continue":{"clcontinue":"7|B"},`+fmt.Sprintf(page, "A: one")),
		standin.Fixed(http.StatusOK, `{"batchcomplete":true,`+fmt.Sprintf(page, "B")))))
	if got := standin.Read(t, site, adapters.Request{ID: "Owl"}).Profile.Fields.Get("categories").List; !slices.Equal(got, []string{"A: one", "B"}) {
		t.Errorf("got %q", got)
	}
}

func TestClosedWikis(t *testing.T) {
	for want, server := range map[string]http.Handler{
		"private wiki":    standin.Fixed(http.StatusOK, `{"error":{"code":"readapidenied","info":"You need read permission to use this module."}}`),
		"Special:Version": http.NotFoundHandler(),
	} {
		standin.Refuses(t, open(t, nil, standin.Serve(t, server)), adapters.Request{ID: "Owl"}, want)
	}
}

func TestAddressOfTheAPI(t *testing.T) {
	for start, want := range map[string]string{
		"https://wiki.example/wiki/Owl":              "https://wiki.example/w/api.php",
		"https://wiki.example/m/index.php/Owl/Diet":  "https://wiki.example/m/api.php",
		"https://wiki.example/m/index.php?title=Owl": "https://wiki.example/m/api.php",
	} {
		if got := standin.Open(t, mediawiki.New, config.Site{Start: config.List{start}}, "").Base().String(); got != want {
			t.Errorf("%s: got %s, want %s", start, got, want)
		}
	}
	for want, site := range map[string]config.Site{"name the wiki": {Start: config.List{"Owl"}}, "contact": {BaseURL: "https://de.wikipedia.org"}} {
		if _, err := mediawiki.New(site, fetch.Options{}); !adapters.IsBadInput(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", site, err, want)
		}
	}
}

func TestByteOrderMarksAroundAReply(t *testing.T) {
	const body = `{"batchcomplete":true,"query":{"pages":[{"pageid":7,"title":"Owl"}]}}`
	for _, marked := range []string{"\uFEFF" + body, body + "\uFEFF", "\uFEFF\n\uFEFF" + body} {
		site := open(t, nil, standin.Serve(t, standin.Fixed(http.StatusOK, marked)))
		if got := standin.Read(t, site, adapters.Request{ID: "Owl"}).Profile; got.ID != "id:7" {
			t.Errorf("%q gives %+v", marked, got)
		}
	}
}

func TestAWikiThatDoesNotServeItsIndexCanStillBeWalked(t *testing.T) {
	site := open(t, nil, standin.Serve(t, standin.Fixed(http.StatusNotFound, `{"error":"not found"}`)))
	for _, kind := range []adapters.Kind{adapters.KindIndex, adapters.KindTotals} {
		if page := standin.Read(t, site, adapters.Request{Kind: kind, Keys: adapters.Span{To: 1000}}); page.Profile.Wall == adapters.NoWall {
			t.Errorf("kind %d: got %+v, want a wall", kind, page)
		}
	}
	standin.Refuses(t, site, adapters.Request{ID: "Owl"}, "no wiki API")
}

func TestContactsThatWikimediaTakes(t *testing.T) {
	for contact, taken := range map[string]bool{
		"Ann <ann@example.org>": true, "https://example.org/ann": true, "wikipedia:de; User:Ann": true,
		"Ann Smith": false, "@ann": false, "example.org/ann": false,
	} {
		if _, err := mediawiki.New(config.Site{BaseURL: "https://de.wikipedia.org", Contact: contact}, fetch.Options{}); (err == nil) != taken {
			t.Errorf("%q: got %v", contact, err)
		}
	}
}

func Example() {
	site, err := mediawiki.New(config.Site{Start: config.List{"https://en.wikipedia.org/wiki/Owl"}, Contact: "you@example.org"}, fetch.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Println(site.Base(), site.Limits()[0].Rate)
	// Output: https://en.wikipedia.org/w/api.php 200/m
}

func TestTheWikisCountIsNoTotalWhereOtherNamespacesHaveContent(t *testing.T) {
	for content, want := range map[bool]int{false: 400, true: 0} {
		reply := fmt.Sprintf(`{"batchcomplete":true,"query":{"statistics":{"pages":900,"articles":400},
			"namespaces":{"0":{"id":0,"content":true},"6":{"id":6,"content":%t}}}}`, content)
		site := standin.Open(t, mediawiki.New, config.Site{BaseURL: standin.Serve(t, standin.Fixed(http.StatusOK, reply))}, "")
		if got := standin.Read(t, site, adapters.Request{Kind: adapters.KindTotals}).Totals.Accounts; got != want {
			t.Errorf("got %d articles, want %d", got, want)
		}
	}
}

func TestRandomPagesThatIgnoreTheirStartAreNoIndex(t *testing.T) {
	const reply = `{"batchcomplete":true,"continue":{"grncontinue":"0.731|0.802|17|0"},"query":{"pages":[{"pageid":7,"ns":0,"title":"Owl"}]}}`
	site := standin.Open(t, mediawiki.New, config.Site{BaseURL: standin.Serve(t, standin.Fixed(http.StatusOK, reply))}, "")
	if page := standin.Read(t, site, adapters.Request{Kind: adapters.KindIndex, Keys: adapters.Span{To: adapters.ShuffledKeys}}); page.Profile.Wall == adapters.NoWall {
		t.Errorf("got %+v, want a wall", page)
	}
}
