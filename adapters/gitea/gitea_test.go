package gitea_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/adaptertest"
	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/adapters/gitea"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/realserver"
	"github.com/crawlsample/crawlsample/internal/standin"
)

func open(t *testing.T, baseURL, token string) adapters.Site {
	return standin.Open(t, gitea.New, config.Site{BaseURL: baseURL}, token)
}

func subject(serve func(*adaptertest.Network) http.Handler, token *string) adaptertest.Subject {
	return adaptertest.Subject{
		Serve: serve, Garbage: true, Activity: true,
		Open: func(t *testing.T, _ *adaptertest.Network, baseURL string) adapters.Site {
			return open(t, baseURL, *token)
		},
		Closed: []adaptertest.State{adaptertest.Deleted, adaptertest.Hidden, adaptertest.OptedOut},
		Names: func(baseURL string, i int) []string {
			return []string{adaptertest.Handle(i), fmt.Sprintf("@USER%d", i), baseURL + "/" + adaptertest.Handle(i) + "?tab=followers"}
		},
	}
}

func TestConformance(t *testing.T) { adaptertest.Run(t, subject(standin.Gitea, new(standin.Token))) }

func TestRealGitea(t *testing.T) {
	var baseURL, token string
	adaptertest.Run(t, subject(func(n *adaptertest.Network) http.Handler {
		n.Accounts[adaptertest.Author].Posts = nil
		baseURL, token = realserver.Gitea(t, n, "write:user,write:repository,write:issue")
		return realserver.Proxy(baseURL)
	}, &token))

	hub := standin.Read(t, open(t, baseURL, ""), adapters.Request{ID: "user0"}).Profile
	list := adapters.Request{Kind: adapters.KindList, ID: hub.ID, Ref: hub.Ref}
	standin.Refuses(t, open(t, baseURL, ""), list, "needs a token", "$GITEA_TOKEN", "read:user")
	standin.Refuses(t, open(t, baseURL, strings.Repeat("0", 40)), list, "refuses the token")

	post(t, baseURL+"/api/v1/user/repos", token, `{"name":"birds"}`)
	post(t, baseURL+"/api/v1/repos/user0/birds/issues", token, `{"title":"Owls | moths"}`)
	post(t, baseURL+"/api/v1/repos/user0/birds/issues/1/comments", token, `{"body":"Agreed"}`)
	post(t, baseURL+"/api/v1/user/repos", token, `{"name":"secret","private":true}`)
	post(t, baseURL+"/api/v1/repos/user0/secret/issues", token, `{"title":"Not for others"}`)
	posts := map[string]bool{}
	for _, p := range standin.Read(t, open(t, baseURL, token), adapters.Request{Kind: adapters.KindPosts, ID: hub.ID}).Feed.Posts {
		posts[p.Text] = p.Reply
	}
	if got := fmt.Sprint(posts); got != "map[Agreed:true Owls | moths:false]" {
		t.Errorf("the posts, and whether they are replies: %s", got)
	}
}

func post(t *testing.T, address, token, body string) {
	t.Helper()
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, address, strings.NewReader(body))
	request.Header = http.Header{"Authorization": {"token " + token}, "Content-Type": {"application/json"}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if answer, _ := io.ReadAll(response.Body); response.StatusCode != http.StatusCreated {
		t.Fatalf("POST %s: %s %s", address, response.Status, answer)
	}
}

func TestRenamedUserKeepsItsID(t *testing.T) {
	site := open(t, standin.Serve(t, standin.Gitea(adaptertest.Small())), standin.Token)
	for _, stale := range []string{"old-name", "user5"} {
		if got := standin.Read(t, site, adapters.Request{ID: "id:3", Ref: stale}).Profile; got.ID != "id:3" || got.Ref != "user1" {
			t.Errorf("once named %s: got %+v", stale, got)
		}
	}
	if page := standin.Read(t, site, adapters.Request{Kind: adapters.KindList, ID: "id:3", Ref: "old-name"}); len(page.Chunks) != 1 {
		t.Errorf("the list under the old name: got %+v", page)
	}
}

func TestLowerPageSize(t *testing.T) {
	api := standin.Gitea(adaptertest.Small())
	baseURL := standin.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.URL.RawQuery = strings.Replace(r.URL.RawQuery, "limit=50", "limit=20", 1)
		api.ServeHTTP(w, r)
	}))
	hub := adapters.Request{Kind: adapters.KindList, ID: "id:2", Ref: "user0"}
	standin.Refuses(t, open(t, baseURL, standin.Token), hub, "20 entries a page", "page_size")
	site := standin.Open(t, gitea.New, config.Site{BaseURL: baseURL, PageSize: 20}, standin.Token)
	if got := len(standin.Read(t, site, hub).Chunks[0].Entries); got != 20 || site.Traits().PageSize != 20 {
		t.Errorf("got %d entries and the traits %+v", got, site.Traits())
	}
}

func TestClosedServers(t *testing.T) {
	noRobots := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "User-agent: *\nDisallow: /api/\n") })
	for want, server := range map[string]http.Handler{
		"operator":          noRobots,
		"no Gitea API":      standin.Fixed(http.StatusNotFound, "<html>"),
		"refuses the token": standin.Fixed(http.StatusForbidden, `{"message":"token does not have at least one of required scope(s)"}`),
	} {
		standin.Refuses(t, open(t, standin.Serve(t, server), standin.Token), adapters.Request{ID: "ann"}, want)
	}
	site := open(t, standin.Serve(t, standin.Fixed(http.StatusNotFound, `{"message":"not found"}`)), standin.Token)
	standin.Refuses(t, site, adapters.Request{ID: "id:7"}, "does not list its users")
}

func TestDeletedUserOnAServerWithoutSearch(t *testing.T) {
	mux := http.NewServeMux()
	mux.Handle("/", standin.Gitea(adaptertest.Small()))
	mux.Handle("/api/v1/users/search", standin.Fixed(http.StatusNotFound, `{"message":"not found"}`))
	site := open(t, standin.Serve(t, mux), standin.Token)
	for _, kind := range []adapters.Kind{adapters.KindProfile, adapters.KindList, adapters.KindPosts} {
		if got := standin.Read(t, site, adapters.Request{Kind: kind, ID: "id:999", Ref: "deleted"}).Profile; got.Wall != adapters.Gone {
			t.Errorf("kind %d: got %+v, want it gone", kind, got)
		}
	}
	standin.Refuses(t, site, adapters.Request{ID: "id:3"}, "takes no numeric ids")
}

func TestTokenForPublicDataMeetsAPrivateUser(t *testing.T) {
	site := open(t, standin.Serve(t, standin.Fixed(http.StatusForbidden, `{"message":"token scope is limited to public users"}`)), standin.Token)
	if got := standin.Read(t, site, adapters.Request{ID: "ann"}).Profile; got.Wall != adapters.Hidden {
		t.Errorf("got %+v, want it hidden", got)
	}
}

func TestActivityOfForgejo(t *testing.T) {
	const feed = `[{"op_type":"create_issue","content":"[\"7\",\"Owls \\u0026 moths\"]"},
		{"op_type":"create_issue","content":"8|For members","repo":{"owner":{"visibility":"limited"}}}]`
	site := open(t, standin.Serve(t, standin.Fixed(http.StatusOK, feed)), standin.Token)
	posts := standin.Read(t, site, adapters.Request{Kind: adapters.KindPosts, ID: "id:3", Ref: "ann"}).Feed.Posts
	if len(posts) != 1 || posts[0].Text != "Owls & moths" {
		t.Errorf("got %+v, want the public title alone", posts)
	}
}

func Example() {
	site, err := gitea.New(config.Site{Start: config.List{"https://git.example/code/ann"}}, fetch.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Println(site.Base())
	// Output: https://git.example/code/api/v1
}
