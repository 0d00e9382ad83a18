package mastodon_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/adaptertest"
	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/adapters/mastodon"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/standin"
)

func open(t *testing.T, baseURL, scope string) *mastodon.Site {
	t.Helper()
	options := standin.Options(standin.Token)
	options.AllowPrivate = true
	site, err := mastodon.New(config.Site{BaseURL: baseURL, Scope: scope, Rate: config.Unlimited}, options)
	if err != nil {
		t.Fatal(err)
	}
	return site
}

var closed = []adaptertest.State{adaptertest.Deleted, adaptertest.Suspended, adaptertest.Hidden, adaptertest.OptedOut}

func TestConformanceOnOneServer(t *testing.T) {
	adaptertest.Run(t, adaptertest.Subject{
		Serve:  func(n *adaptertest.Network) http.Handler { return standin.Mastodon{Network: n}.Handler() },
		Open:   func(t *testing.T, _ *adaptertest.Network, baseURL string) adapters.Site { return open(t, baseURL, "") },
		Closed: closed, Garbage: true,
		Names: func(baseURL string, i int) []string {
			name := adaptertest.Handle(i)
			return []string{name, "@" + strings.ToUpper(name) + "@" + strings.TrimPrefix(baseURL, "http://"), baseURL + "/@" + name + "/77", baseURL + "/users/" + name}
		},
	})
}

// spread puts the small network on three servers.
func spread(t *testing.T, n *adaptertest.Network) *standin.Fediverse {
	for i := range n.Accounts {
		n.Accounts[i].Host = i % 3
	}
	return standin.NewFediverse(t, n, 3, nil)
}

func TestConformanceOnThreeServers(t *testing.T) {
	var servers *standin.Fediverse
	adaptertest.Run(t, adaptertest.Subject{
		Open: func(t *testing.T, n *adaptertest.Network, _ string) adapters.Site {
			if servers == nil {
				servers = spread(t, n)
			}
			return open(t, servers.URL(0), "fediverse")
		},
		Closed: closed,
		Names: func(_ string, i int) []string {
			handle := adaptertest.Handle(i) + "@" + servers.Addresses[i%3]
			return []string{handle, servers.URL(i%3) + "/@" + adaptertest.Handle(i), servers.URL(0) + "/@" + handle}
		},
	})
}

func TestServerScopeContactsNoOther(t *testing.T) {
	n := adaptertest.Small()
	for i := range n.Accounts {
		n.Accounts[i].Host = i % 2
	}
	servers := standin.NewFediverse(t, n, 2, func(host int, api http.Handler) http.Handler {
		if host == 0 {
			return api
		}
		return http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("the other server got %s", r.URL) })
	})
	site := open(t, servers.URL(0), "server")
	for _, entry := range standin.Read(t, site, adapters.Request{Kind: adapters.KindList, ID: "user0"}).Chunks[0].Entries {
		remote := strings.Contains(entry.ID, "@")
		own := standin.Read(t, site, adapters.Request{ID: entry.ID}).Profile
		if remote != (entry.Wall == adapters.OutOfScope) || own.Wall != entry.Wall || remote && entry.Fields != "" {
			t.Fatalf("entry %+v, profile %+v", entry, own)
		}
	}
}

func TestRemoteCopiesAndTheToken(t *testing.T) {
	n := adaptertest.Small()
	n.Accounts[adaptertest.Author].Host = 1
	servers := standin.NewFediverse(t, n, 2, func(host int, api http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if signed := r.Header.Get("Authorization") != ""; signed != (host == 0) && r.URL.Path != "/robots.txt" {
				t.Errorf("server %d: %s came with a token: %v", host, r.URL, signed)
			}
			api.ServeHTTP(w, r)
		})
	})
	site := open(t, servers.URL(0), "fediverse")
	copied := standin.Read(t, site, adapters.Request{Kind: adapters.KindList, List: 1, ID: "user0"}).Chunks[0].Entries[0]
	if copied.Host != servers.Addresses[1] || copied.Counts != nil || copied.Ref != "" || copied.Fields.Get("followers").Type != adapters.Missing {
		t.Errorf("a copy must give neither counts nor its id: %+v", copied)
	}
	if own := standin.Read(t, site, adapters.Request{ID: copied.ID}).Profile; own.Counts[0] != len(n.Accounts[1].Followers) {
		t.Errorf("the home server's profile: %+v", own)
	}
	for id, want := range map[string]int{"": 129, copied.ID: 1} {
		if got := standin.Read(t, site, adapters.Request{Kind: adapters.KindTotals, ID: id}).Totals; got.Accounts != want {
			t.Errorf("the total for %q is %+v, want %d", id, got, want)
		}
	}
}

func TestOtherServersThatFail(t *testing.T) {
	base := standin.Serve(t, standin.Mastodon{Network: adaptertest.Small()}.Handler())
	impostor := `{"id":"1","acct":"user1","uri":"` + base + `/users/user1"}`
	for want, servers := range map[adapters.Wall][]http.Handler{
		adapters.Unreachable: {
			standin.Fixed(http.StatusBadGateway, ""), standin.Fixed(http.StatusNotFound, "<html>"),
			standin.Fixed(http.StatusOK, "<html>"), standin.Fixed(http.StatusOK, impostor),
		},
		adapters.Hidden: {standin.Fixed(http.StatusUnauthorized, `{"error":"This API requires an authenticated user"}`)},
		adapters.Gone:   {standin.Fixed(http.StatusNotFound, `{"error":"Record not found"}`)},
	} {
		for k, server := range servers {
			host := strings.TrimPrefix(standin.Serve(t, server), "http://")
			if got := standin.Read(t, open(t, base, "fediverse"), adapters.Request{ID: "ann@" + host}).Profile; got.Wall != want || got.Host != host {
				t.Errorf("server %d: got %+v, want %v on %s", k, got, want, host)
			}
		}
	}
}

func TestClosedBaseServer(t *testing.T) {
	members := standin.Serve(t, standin.Fixed(http.StatusUnauthorized, `{"error":"This API requires an authenticated user"}`))
	ann := adapters.Request{ID: "ann"}
	standin.Refuses(t, standin.Open(t, mastodon.New, config.Site{BaseURL: members}, ""), ann, "needs a token", "$MASTODON_TOKEN", "read:accounts")
	standin.Refuses(t, open(t, members, ""), ann, "refuses the token")
	standin.Refuses(t, open(t, standin.Serve(t, http.NotFoundHandler()), ""), ann, "no Mastodon API")

	// The variable may hold another server's token.
	byStart := standin.Open(t, mastodon.New, config.Site{Start: config.List{members + "/@ann"}}, standin.Token)
	standin.Refuses(t, byStart, ann, "needs a token", "token_env")
}

func TestOptOutsAndBios(t *testing.T) {
	for account, want := range map[string]string{
		`"note":"<p>No #<span>NoBots</span></p>"`:                                                         "opted_out",
		`"source":{"pleroma":{"discoverable":false}}`:                                                     "opted_out",
		`"note":"Hi","source":{"pleroma":{"discoverable":true}}`:                                          "Hi",
		`"note":"#noindex"`:                                                                               "opted_out",
		`"fields":[{"name":"Rules","value":"#<span>nobot</span>"}]`:                                       "opted_out",
		`"pleroma":{"hide_followers":false,"hide_follows":true}`:                                          "hidden",
		`"note":"<p>#<span>nobotany</span><br>A &amp; B</p><p>C</p>"`:                                     "#nobotany\nA & B\n\nC",
		`"note":"Hi","discoverable":false,"indexable":false,"hide_collections":null,"followers_count":-1`: "Hi",
	} {
		site := open(t, standin.Serve(t, standin.Fixed(http.StatusOK, `{"id":"1","acct":"ann",`+account+`}`)), "")
		profile := standin.Read(t, site, adapters.Request{ID: "ann"}).Profile
		if profile.Wall.String() != want && profile.Fields.Get("bio").Text != want {
			t.Errorf("%s: got %+v, want %q", account, profile, want)
		}
	}
}

func TestOnlyTheHomeServerKnowsOfHiddenLists(t *testing.T) {
	const list = `[{"id":"2","acct":"bo@other.test","note":"Hi","hide_collections":true,"source":{"pleroma":{"discoverable":false}}},{"id":"3","acct":"cy@other.test","note":"#nobot"}]`
	site := open(t, standin.Serve(t, standin.Fixed(http.StatusOK, list)), "fediverse")
	copies := standin.Read(t, site, adapters.Request{Kind: adapters.KindList, ID: "ann", Ref: "1"}).Chunks[0].Entries
	if copies[0].Wall != adapters.NoWall || copies[0].Fields.Get("bio").Text != "Hi" || copies[1].Wall != adapters.OptedOut {
		t.Errorf("got %+v, want an open copy and one that opted out", copies)
	}
}

func TestHostThatTurnsEveryoneAwayIsAskedTwice(t *testing.T) {
	base := standin.Serve(t, standin.Mastodon{Network: adaptertest.Small()}.Handler())
	for want, server := range map[adapters.Wall]http.Handler{
		adapters.Unreachable: standin.Fixed(http.StatusNotFound, `{"error":{"code":"UNKNOWN_API_ENDPOINT"}}`),
		adapters.Hidden:      standin.Fixed(http.StatusUnauthorized, `{"error":"This API requires an authenticated user"}`),
	} {
		tooOften := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/robots.txt" {
				t.Errorf("%v: the server was also asked for %s", want, r.URL)
			}
			http.NotFound(w, r)
		})
		turns := []http.Handler{server, server, tooOften}
		if want == adapters.Unreachable { // twice for Mastodon's API, and twice for Misskey's
			turns = append([]http.Handler{server, server}, turns...)
		}
		host := strings.TrimPrefix(standin.Serve(t, standin.After(turns...)), "http://")
		site := open(t, base, "fediverse")
		for i := range 20 {
			if got := standin.Read(t, site, adapters.Request{ID: adaptertest.Handle(i) + "@" + host}).Profile; got.Wall != want || got.Host != host {
				t.Errorf("got %+v, want %v on %s", got, want, host)
			}
		}
	}
}

func TestHiddenCountIsMissing(t *testing.T) {
	site := open(t, standin.Serve(t, standin.Fixed(http.StatusOK, `{"id":"1","acct":"ann","followers_count":-1,"following_count":3}`)), "")
	fields := standin.Read(t, site, adapters.Request{ID: "ann"}).Profile.Fields
	if fields.Get("followers").Type != adapters.Missing || fields.Get("following").Number != 3 {
		t.Errorf("followers is %+v, and following %+v", fields.Get("followers"), fields.Get("following"))
	}
}

func TestOnlyPublicPostsAreRead(t *testing.T) {
	const feed = `[{"content":"a","visibility":"unlisted"},{"content":"b","visibility":"public"},{"content":"c","visibility":"local"}]`
	site := open(t, standin.Serve(t, standin.Fixed(http.StatusOK, feed)), "")
	if posts := standin.Read(t, site, adapters.Request{Kind: adapters.KindPosts, ID: "ann", Ref: "1"}).Feed.Posts; len(posts) != 1 || posts[0].Text != "b" {
		t.Errorf("got %+v", posts)
	}
}

func Example() {
	site, err := mastodon.New(config.Site{Start: config.List{"@ann@social.example"}}, fetch.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Println(site.Base(), site.Variant(), site.Limits()[0].Rate)
	// Output: https://social.example server 300/5m
}
