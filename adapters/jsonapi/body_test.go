package jsonapi_test

import (
	"encoding/json"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/adaptertest"
	"github.com/crawlsample/crawlsample/adapters/jsonapi"
	"github.com/crawlsample/crawlsample/internal/standin"
)

const graphQLKeys = `
profile: {url: /graphql, items: $.data.user, body: {query: "query($name: ID!) {user(name: $name) {id}}", variables: {name: "{id}"}}}
lookup: {url: /graphql, items: $.data.users, size: 20, body: {query: "query($names: [ID!]) {users(names: $names) {id}}", variables: {names: "{ids}"}}}
lists:
  friends:
    url: /graphql
    body: '{"query": "query($name: ID!, $after: String) {user(name: $name) {friends(after: $after)}}", "variables": {"name": "{id}", "after": "{cursor}"}}'
    items: $.data.user.friends
mutual: true
paging: {style: cursor, next: $.data.user.end, more: $.data.user.more}
fields: {bio: $.about}
walls: [{status: 200, path: "$.errors[*].type", is: NOT_FOUND, wall: gone}]
`

func graphQL(n *adaptertest.Network) http.Handler {
	type object = map[string]any
	mux := http.NewServeMux()
	mux.HandleFunc("POST /graphql", func(w http.ResponseWriter, r *http.Request) {
		var asked struct {
			Variables struct {
				Name, After string
				Names       []string
			}
		}
		_ = json.NewDecoder(r.Body).Decode(&asked)
		reply := object{}
		user := func(name string) object {
			i, ok := n.Find(name)
			if !ok || n.Accounts[i].State == adaptertest.Deleted {
				reply["errors"] = []object{{"type": "NOT_FOUND"}}
				return nil
			}
			all, friends := n.Neighbors(i), []string{}
			from, _ := strconv.Atoi(asked.Variables.After)
			for _, friend := range all[from:min(from+40, len(all))] {
				friends = append(friends, adaptertest.Handle(friend))
			}
			return object{"id": adaptertest.Handle(i), "about": n.Accounts[i].Bio, "friends": friends, "end": strconv.Itoa(from + 40), "more": from+40 < len(all)}
		}
		var users []object
		for _, name := range asked.Variables.Names {
			users = append(users, user(name))
		}
		if reply["data"] = (object{"users": users}); users == nil {
			reply["data"] = object{"user": user(asked.Variables.Name)}
		}
		_ = json.NewEncoder(w).Encode(reply)
	})
	return mux
}

func TestGraphQLConformance(t *testing.T) {
	adaptertest.Run(t, adaptertest.Subject{
		Serve: graphQL, Garbage: true, Closed: []adaptertest.State{adaptertest.Deleted},
		Open: func(t *testing.T, _ *adaptertest.Network, baseURL string) adapters.Site {
			return open(t, baseURL, graphQLKeys)
		},
	})
}

func TestAFailedQueryIsNoMissingAccount(t *testing.T) {
	failed := standin.Fixed(http.StatusOK, `{"data": {"user": null}, "errors": [{"message": "timeout"}]}`)
	site := open(t, standin.Serve(t, standin.After(failed, graphQL(adaptertest.Small()))), graphQLKeys)
	if got := standin.Read(t, site, adapters.Request{ID: "user1"}).Profile; got.ID != "user1" {
		t.Errorf("got %+v after a failed query", got)
	}
}

func TestIDsStayDataInABody(t *testing.T) {
	bodies := make(chan string, 1)
	baseURL := standin.Serve(t, standin.After(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); r.Method == http.MethodPost {
			bodies <- string(body)
		}
		_, _ = io.WriteString(w, "[]")
	})))
	site := open(t, baseURL, `
profile: {url: /user, body: {id: "{id:number}"}}
lists: {friends: {url: /friends, body: {of: ["{id}"], page: "{page}", note: "a {id}", none: null}}}
paging: page`)
	for id, want := range map[string]string{`x"},{"y`: `"x\"},{\"y"`, "{page}": `"{page}"`} {
		standin.Read(t, site, adapters.Request{Kind: adapters.KindList, ID: id})
		if got := <-bodies; got != `{"none":null,"note":"a {id}","of":[`+want+`],"page":1}` {
			t.Errorf("the id %s was sent as %s", id, got)
		}
	}
	if standin.Read(t, site, adapters.Request{ID: "9007199254740993"}); <-bodies != `{"id":9007199254740993}` {
		t.Error("a numeric id was not sent as it is")
	}
	if got := standin.Read(t, site, adapters.Request{ID: `1,"admin":true`}).Profile; got.Wall != adapters.Gone || len(bodies) > 0 {
		t.Errorf("an id that is no number gave %+v", got)
	}
}

func TestFaultsInABodyAreNamed(t *testing.T) {
	for keys, want := range map[string]string{
		`profile: {url: /u, body: {query: "{user(name: {id})}"}}`:                              "whole value",
		`profile: {url: /u, body: {name: {id}}}`:                                               "in quotes",
		`profile: {url: /u, body: {name: "{name}"}}`:                                           "{name} is not",
		`profile: {url: /u, body: "{nope"}`:                                                    "or JSON",
		`profile: {url: "/u/{id}", method: DELETE}`:                                            "only reads",
		"profile: /u/{id}\npaging: page\nlists: {a: {url: '/a/{id}', body: {at: '{cursor}'}}}": "not for the style page",
	} {
		if _, err := jsonapi.New(describe(t, "http://127.0.0.1:1", keys), standin.Options("")); !adapters.IsBadInput(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", keys, err, want)
		}
	}
}

func TestAWaitInTheBodyIsObeyed(t *testing.T) {
	const keys = "profile: /u/{id}\nwait: $.backoff\ntoo_fast: [{status: 400, path: $.error, is: slow}]\nwalls: [{status: 400, wall: gone}]"
	for status, body := range map[int]string{
		http.StatusOK: `{"id": "a", "backoff": 0.2}`, http.StatusBadRequest: `{"error": "slow", "backoff": 0.2}`, http.StatusTooManyRequests: `{"backoff": "0.2"}`,
	} {
		site := open(t, standin.Serve(t, standin.After(standin.Fixed(status, body), standin.Fixed(http.StatusOK, `{"id": "a"}`))), keys)
		began := time.Now()
		for range 2 {
			if got := standin.Read(t, site, adapters.Request{ID: "a"}).Profile; got.ID != "a" {
				t.Errorf("status %d: got %+v", status, got)
			}
		}
		if waited := time.Since(began); waited < 190*time.Millisecond {
			t.Errorf("status %d: the next request came after %v", status, waited)
		}
	}
}

func TestATotalThatIsWithheldIsNoFailure(t *testing.T) {
	const keys = "profile: /u/{id}\ntotal: {url: /stats, items: $.users}"
	for status, want := range map[int]int{http.StatusOK: 120, http.StatusForbidden: 0, http.StatusNotFound: 0} {
		site := open(t, standin.Serve(t, standin.Fixed(status, `{"users": 120}`)), keys)
		if got := standin.Read(t, site, adapters.Request{Kind: adapters.KindTotals}).Totals; !site.Traits().Totals || got.Accounts != want {
			t.Errorf("status %d: got %+v, want %d", status, got, want)
		}
	}
}
