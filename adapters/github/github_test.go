package github_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/adaptertest"
	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/adapters/github"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/standin"
)

func open(t *testing.T, baseURL, token string) *github.Site {
	return standin.Open(t, github.New, config.Site{BaseURL: baseURL}, token)
}

func TestConformance(t *testing.T) {
	for name, token := range map[string]string{"rest": "", "graphql": standin.Token} {
		t.Run(name, func(t *testing.T) {
			adaptertest.Run(t, adaptertest.Subject{
				Serve: standin.GitHub, Garbage: true, Activity: true,
				Open: func(t *testing.T, _ *adaptertest.Network, baseURL string) adapters.Site {
					return open(t, baseURL, token)
				},
				Closed: []adaptertest.State{adaptertest.Deleted, adaptertest.Hidden},
				Names: func(_ string, i int) []string {
					return []string{adaptertest.Handle(i), fmt.Sprintf("@User%d", i), "https://github.com/" + adaptertest.Handle(i) + "/birds"}
				},
			})
		})
	}
}

func TestOneQueryBringsBothLists(t *testing.T) {
	site := open(t, standin.Serve(t, standin.GitHub(adaptertest.Small())), standin.Token)
	page := standin.Read(t, site, adapters.Request{ID: "id:1", Ref: "user0"})
	if len(page.Chunks) != 2 || len(page.Chunks[0].Entries) != 100 || page.Chunks[0].Next == "" || page.Chunks[1].Next != "" {
		t.Errorf("got %+v", page)
	}
}

func TestLoginThatPassedToAnother(t *testing.T) {
	site := open(t, standin.Serve(t, standin.GitHub(adaptertest.Small())), standin.Token)
	if got := standin.Read(t, site, adapters.Request{ID: "id:1", Ref: "user5"}).Profile; got.ID != "id:1" || got.Ref != "user0" {
		t.Errorf("the profile: got %+v", got)
	}
	if got := standin.Read(t, site, adapters.Request{Kind: adapters.KindList, ID: "id:1", Ref: "user5"}).Chunks[0]; len(got.Entries) != 100 {
		t.Errorf("the list has %d entries, want the hub's 100", len(got.Entries))
	}
}

func TestLimitsAndErrorsAreWaitedOut(t *testing.T) {
	const partial = `{"data":{"user":{"databaseId":3,"login":"user1","followers":{"nodes":[]},"following":{"nodes":[]}}},"errors":[{"message":"Something went wrong"}]}`
	for name, reply := range map[string]struct {
		status int
		body   string
	}{
		"primary":        {http.StatusForbidden, `{"message":"API rate limit exceeded for 192.0.2.1."}`},
		"secondary":      {http.StatusForbidden, `{"message":"You have exceeded a secondary rate limit."}`},
		"RATE_LIMITED":   {http.StatusOK, `{"errors":[{"type":"RATE_LIMITED","message":"Wait"}]}`},
		"RATE_LIMIT":     {http.StatusOK, `{"errors":[{"type":"RATE_LIMIT","message":"Wait"}]}`},
		"a part of data": {http.StatusOK, partial},
		"no user":        {http.StatusOK, `{"data":{"user":null}}`},
	} {
		first := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Retry-After", "0")
			standin.Fixed(reply.status, reply.body).ServeHTTP(w, r)
		})
		site := open(t, standin.Serve(t, standin.After(first, standin.GitHub(adaptertest.Small()))), standin.Token)
		if page := standin.Read(t, site, adapters.Request{ID: "user1"}); len(page.Chunks) != 2 || len(page.Chunks[0].Entries) == 0 {
			t.Errorf("%s: got %+v, want the second reply", name, page)
		}
	}
}

func TestWithheldEntryIsSkipped(t *testing.T) {
	const body = `{"data":{"user":{"databaseId":3,"followers":{"totalCount":2,"nodes":[null,{"databaseId":5,"login":"bo"}]}}},
		"errors":[{"type":"NOT_FOUND","path":["user","followers","nodes",0]}]}`
	site := open(t, standin.Serve(t, standin.Fixed(http.StatusOK, body)), standin.Token)
	page := standin.Read(t, site, adapters.Request{Kind: adapters.KindList, ID: "id:3", Ref: "ann"})
	if entries := page.Chunks[0].Entries; len(entries) != 1 || entries[0].ID != "id:5" {
		t.Errorf("got %+v", page)
	}
}

func TestRefusedToken(t *testing.T) {
	const secret = "ghp_expired_token"
	site := open(t, standin.Serve(t, standin.GitHub(adaptertest.Small())), secret)
	standin.Refuses(t, site, adapters.Request{ID: "user1"}, "refuses the token in $GITHUB_TOKEN", "Bad credentials")

	echo := standin.Fixed(http.StatusUnauthorized, `{"message":"Bad token `+secret+`"}`)
	if _, err := open(t, standin.Serve(t, echo), secret).Read(t.Context(), adapters.Request{ID: "user1"}); err == nil || strings.Contains(err.Error(), secret) {
		t.Errorf("got %v, want an error without the token", err)
	}
}

func TestEnterprisePaths(t *testing.T) {
	api, mux := standin.GitHub(adaptertest.Small()), http.NewServeMux()
	mux.Handle("/api/v3/", http.StripPrefix("/api/v3", api))
	mux.Handle("/api/graphql", http.StripPrefix("/api", api))
	site := open(t, standin.Serve(t, mux)+"/api/v3", standin.Token)
	if page := standin.Read(t, site, adapters.Request{Kind: adapters.KindList, ID: "id:3"}); len(page.Chunks) != 1 {
		t.Errorf("got %+v", page)
	}
}

func TestHeavyQueriesAreSplit(t *testing.T) {
	for name, refusal := range map[string]http.Handler{
		"resource limit":   standin.Fixed(http.StatusOK, `{"data":{"user":null},"errors":[{"type":"RESOURCE_LIMITS_EXCEEDED","path":["user","followers"]}]}`),
		"timeout":          standin.Fixed(http.StatusBadGateway, ""),
		"timeout in words": standin.Fixed(http.StatusOK, `{"errors":[{"message":"Something went wrong. This may be the result of a timeout."}]}`),
	} {
		api, heavy := standin.GitHub(adaptertest.Small()), new(atomic.Int64)
		site := open(t, standin.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			if r.Body = io.NopCloser(bytes.NewReader(body)); bytes.Contains(body, []byte("first: 100")) {
				heavy.Add(1)
				refusal.ServeHTTP(w, r)
			} else {
				api.ServeHTTP(w, r)
			}
		})), standin.Token)
		calm := open(t, standin.Serve(t, api), standin.Token)
		for _, req := range []adapters.Request{{ID: "user0"}, {Kind: adapters.KindList, ID: "id:1", Ref: "user0"}} {
			if got, want := standin.Read(t, site, req), standin.Read(t, calm, req); !reflect.DeepEqual(got, want) {
				t.Errorf("%s: the parts of %+v give %+v, want %+v", name, req, got, want)
			}
			if sent := heavy.Swap(0); sent != 1 {
				t.Errorf("%s: the heavy query was sent %d times", name, sent)
			}
		}
	}
}

func TestOneForbiddenUserIsAWall(t *testing.T) {
	mux := http.NewServeMux()
	mux.Handle("/", standin.GitHub(adaptertest.Small()))
	mux.Handle("/users/user7", standin.Fixed(http.StatusForbidden, `{"message":"Forbidden"}`))
	mux.Handle("/users/user8", standin.Fixed(http.StatusForbidden, `{"message":"Sorry. Your account was suspended"}`))
	site := open(t, standin.Serve(t, mux), "")
	standin.Read(t, site, adapters.Request{ID: "user0"})
	if got := standin.Read(t, site, adapters.Request{ID: "user7"}).Profile; got.Wall != adapters.Hidden {
		t.Errorf("got %+v, want it hidden", got)
	}
	standin.Refuses(t, site, adapters.Request{ID: "user8"}, "suspended")
}

func TestListedUserWithoutCountsIsPrivate(t *testing.T) {
	const body = `{"data":{"user":{"databaseId":3,"followers":{"totalCount":1,
		"nodes":[{"databaseId":5,"login":"bo","followers":{"totalCount":0},"following":{"totalCount":0}}]}}}}`
	site := open(t, standin.Serve(t, standin.Fixed(http.StatusOK, body)), standin.Token)
	if got := standin.Read(t, site, adapters.Request{Kind: adapters.KindList, ID: "id:3", Ref: "ann"}).Chunks[0].Entries[0]; got.Wall != adapters.Hidden || got.Fields != "" {
		t.Errorf("got %+v, want it hidden", got)
	}
}

func TestFaultsOfTheTokenOrVersionAreNoWalls(t *testing.T) {
	const forbidden = `{"data":{"user":null},"errors":[{"type":"FORBIDDEN","path":["user"],"message":"Resource not accessible by integration"}]}`
	standin.Refuses(t, open(t, standin.Serve(t, standin.Fixed(http.StatusOK, forbidden)), standin.Token), adapters.Request{ID: "ann"}, "refuses the token")

	retired := open(t, standin.Serve(t, standin.Fixed(http.StatusGone, `{"message":"Gone"}`)), "")
	if page, err := retired.Read(t.Context(), adapters.Request{ID: "ann"}); err == nil || !strings.Contains(err.Error(), "update crawlsample") {
		t.Errorf("got %+v and %v, want advice to update", page, err)
	}
}

func TestEachHostHasItsOwnToken(t *testing.T) {
	for baseURL, want := range map[string]string{"": "GITHUB_TOKEN", "https://github.example/api/v3": "GITHUB_ENTERPRISE_TOKEN"} {
		read := func(variable string) string {
			if variable != want {
				t.Errorf("%q reads $%s, want $%s", baseURL, variable, want)
			}
			return standin.Token
		}
		if site, err := github.New(config.Site{BaseURL: baseURL}, fetch.Options{Getenv: read}); err != nil || site.Variant() != "graphql" {
			t.Errorf("%q has no token: %v", baseURL, err)
		}
	}
}

func Example() {
	site, err := github.New(config.Site{}, fetch.Options{Getenv: func(string) string { return "" }})
	if err != nil {
		panic(err)
	}
	fmt.Println(site.Variant(), site.Limits()[0].Rate, site.Traits().RandomPages)
	// Output: rest 60/h true
}
