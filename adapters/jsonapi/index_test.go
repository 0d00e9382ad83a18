package jsonapi_test

import (
	"encoding/json"
	"net/http"
	"strconv"
	"sync/atomic"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/adaptertest"
	"github.com/crawlsample/crawlsample/adapters/jsonapi"
	"github.com/crawlsample/crawlsample/internal/standin"
	"github.com/crawlsample/crawlsample/poll"
)

// numberedAPI gives account i the id 3i+2, and lists at most 20 accounts at once.
// Its pages past the end are 404s, and "from" includes the id that it is given.
func numberedAPI(n *adaptertest.Network) http.Handler {
	user := func(i int) map[string]any { return map[string]any{"id": 3*i + 2, "listed": i%2 == 0} }
	send := func(w http.ResponseWriter, list []int) {
		users := []map[string]any{}
		for _, i := range list {
			users = append(users, user(i))
		}
		_ = json.NewEncoder(w).Encode(users)
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /users/{id}/{list...}", func(w http.ResponseWriter, r *http.Request) {
		switch id, _ := strconv.Atoi(r.PathValue("id")); {
		case id%3 != 2 || id/3 >= len(n.Accounts):
			http.NotFound(w, r)
		case r.PathValue("list") == "friends":
			send(w, n.Neighbors(id/3))
		default:
			_ = json.NewEncoder(w).Encode(user(id / 3))
		}
	})
	mux.HandleFunc("GET /users", func(w http.ResponseWriter, r *http.Request) {
		number := func(name string) int { value, _ := strconv.Atoi(r.FormValue(name)); return value }
		var list []int
		for _, i := range n.All() {
			if 3*i+2 > number("after") && 3*i+2 >= number("from") && (i%2 == 0 || r.FormValue("listed") == "") {
				list = append(list, i)
			}
		}
		skip := 20*max(0, number("page")-1) + number("offset")
		if skip >= len(list) && number("page") > 1 {
			http.NotFound(w, r)
			return
		}
		send(w, list[min(skip, len(list)):min(skip+20, len(list))])
	})
	return mux
}

const numbered = `profile: /users/{id}/
mutual: true
paging: none
lists: {friends: "/users/{id}/friends"}
fields: {listed: {path: $.listed, type: bool}}
index: `

func TestConformanceOfEachKindOfIndex(t *testing.T) {
	for index, kind := range map[string]adapters.IndexKind{
		`{url: /users, paging: page}`: adapters.CursorIndex,
		`{url: /users, paging: {style: page, size: 20, random: true}, full: true}`:                   adapters.PagedIndex,
		`{url: "/users?listed=1", paging: {style: offset, size: 20, random: true}, members: listed}`: adapters.PagedIndex,
		`{url: /users, paging: {style: offset, param: after, size: 50}, numeric: true}`:              adapters.KeyedIndex,
		`{url: /users, paging: {style: offset, param: from, size: 20}, numeric: true, full: true}`:   adapters.KeyedIndex,
	} {
		t.Run(index, func(t *testing.T) {
			t.Parallel()
			if got := open(t, "https://api.example", numbered+index).Traits().Index.Kind; got != kind {
				t.Errorf("the index is of kind %d, want %d", got, kind)
			}
			adaptertest.Run(t, adaptertest.Subject{
				Serve: numberedAPI, Garbage: true,
				Open: func(t *testing.T, _ *adaptertest.Network, baseURL string) adapters.Site {
					return open(t, baseURL, numbered+index)
				},
				Names: func(_ string, i int) []string { return []string{strconv.Itoa(3*i + 2)} },
			})
		})
	}
}

func TestAnIndexThatIgnoresItsParameterIsNotSampled(t *testing.T) {
	n := adaptertest.Small()
	api := numberedAPI(n)
	baseURL := standin.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if page, err := strconv.Atoi(r.FormValue("clamped")); err == nil {
			r.Form.Set("page", strconv.Itoa(min(page, 7)))
		}
		api.ServeHTTP(w, r)
	}))
	for _, index := range []string{
		`{url: /users, paging: {style: page, param: p, size: 20, random: true}}`,
		`{url: /users, paging: {style: page, param: clamped, size: 20, random: true}}`,
		`{url: /users, paging: {style: offset, param: since, size: 20}, numeric: true}`,
	} {
		result, err := poll.Estimate(t.Context(), open(t, baseURL, numbered+index), poll.Options{Starts: []string{"2"}})
		if err != nil {
			t.Fatal(err)
		}
		if size, walked := result.Estimates[0].Value, len(n.Population(0)); int(size) != walked {
			t.Errorf("%s gives the size %v, and a walk %d", index, size, walked)
		}
	}
}

func TestAnAbsentIndexIsSoonAWall(t *testing.T) {
	for name, server := range map[string]http.Handler{
		"404":        standin.Fixed(http.StatusNotFound, `{"error":"no"}`),
		"501":        standin.Fixed(http.StatusNotImplemented, ""),
		"for admins": standin.Fixed(http.StatusUnauthorized, `{"error":"no"}`),
		"a web page": standin.Fixed(http.StatusOK, "\n<!doctype html><title>App</title>"),
		"no list":    standin.Fixed(http.StatusOK, `{"error":"no"}`),
		"no ids":     standin.Fixed(http.StatusOK, `[{"name":"ann"}]`),
	} {
		var requests atomic.Int32
		site := open(t, standin.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			requests.Add(1)
			server.ServeHTTP(w, r)
		})), numbered+`{url: /users, paging: page}`)
		// One of the requests is for robots.txt.
		if page := standin.Read(t, site, adapters.Request{Kind: adapters.KindIndex}); page.Profile.Wall == adapters.NoWall || requests.Load() > 4 {
			t.Errorf("%s: got %+v from %d requests", name, page, requests.Load())
		}
	}
}

func TestAPassingFaultDoesNotCloseTheIndex(t *testing.T) {
	challenge := standin.Fixed(http.StatusOK, "<html>One moment")
	site := open(t, standin.Serve(t, standin.After(challenge, challenge, numberedAPI(adaptertest.Small()))), numbered+`{url: /users, paging: page}`)
	if page := standin.Read(t, site, adapters.Request{Kind: adapters.KindIndex}); len(page.Chunks) == 0 || len(page.Chunks[0].Entries) != 20 {
		t.Errorf("got %+v", page)
	}
}

func TestMembersMustNameAYesOrNoField(t *testing.T) {
	if _, err := jsonapi.New(describe(t, "https://api.example", numbered+`{url: /users, members: shown}`), standin.Options("")); !adapters.IsBadInput(err) {
		t.Errorf("got %v", err)
	}
}
