package github_test

import (
	"bytes"
	_ "embed"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/adaptertest"
	"github.com/crawlsample/crawlsample/internal/realserver"
	"github.com/crawlsample/crawlsample/internal/standin"
)

//go:embed testdata/client.mjs
var client string

func TestQueriesAndTheStandInFitThePublishedSchemas(t *testing.T) {
	api, queries := standin.GitHub(adaptertest.Small()), make(chan string, 3)
	site := open(t, standin.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if r.Method == http.MethodPost {
			queries <- string(body)
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		api.ServeHTTP(w, r)
	})), standin.Token)
	hub := standin.Read(t, site, adapters.Request{ID: "user0"})
	standin.Read(t, site, adapters.Request{Kind: adapters.KindList, ID: hub.Profile.ID, Ref: hub.Profile.Ref, Cursor: hub.Chunks[0].Next})
	standin.Read(t, site, lookupOfFirstPage(t, site))

	got := realserver.RunClient(t, client, "["+strings.Join([]string{<-queries, <-queries, <-queries}, ",")+"]", standin.Serve(t, api), standin.Token)
	if want := "2 128 5 96 100 28 100"; got != want {
		t.Errorf("Octokit found %s, want %s", got, want)
	}
}
