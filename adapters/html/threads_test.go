package html_test

import (
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/html"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/standin"
)

func forumOf(t *testing.T, baseURL, keys string) (*html.Site, error) {
	described, err := config.ParseSite("test.yaml", []byte("adapter: html\nbase_url: "+baseURL+"\n"+keys))
	if err != nil {
		t.Fatal(err)
	}
	return html.New(described, standin.Options(""))
}

func TestThreadsOnAProfile(t *testing.T) {
	pages := map[string]string{
		"/u/ann":              `<a href="/viewtopic.php?f=2&t=7#p70"></a><a href="/viewtopic.php?t=7&start=20"></a><a href="/viewtopic.php?t=8"></a><a href="/u/bob"></a>`,
		"/viewtopic.php?t=7":  `<a href="/u/newest"></a><p class=by><a href="/u/ann"></a><a href="/u/bob"></a><a href="/u/ann"></a></p><a rel=next href="?t=7&start=20"></a>`,
		"/viewtopic.php?t=8":  `<meta name=robots content=noindex><p class=by><a href="/u/ann"></a></p>`,
		"/viewtopic.php?t=9":  `<meta http-equiv=refresh content="0; url=/login">`,
		"/viewtopic.php?t=10": `<meta http-equiv=refresh content="0; url=/viewtopic.php?t=7">`,
	}
	site, err := forumOf(t, standin.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, "<html>"+pages[r.URL.RequestURI()])
	})), "profile: /u/{id}\nthreads: {url: '/viewtopic.php?t={id}', people: .by}")
	if err != nil {
		t.Fatal(err)
	}
	const topic = adapters.ThreadPrefix + "/viewtopic.php?t="
	for id, want := range map[string][]string{"/u/ann": {topic + "7", topic + "8"}, topic + "7": {"/u/ann", "/u/bob"}} {
		var got []string
		for _, entry := range standin.Read(t, site, adapters.Request{ID: id}).Chunks[0].Entries {
			got = append(got, entry.ID)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s lists %v, want %v", id, got, want)
		}
	}
	for number, want := range map[string]adapters.Profile{"8": {Wall: adapters.OptedOut}, "9": {Wall: adapters.Hidden}, "10": {ID: topic + "7"}} {
		if got := standin.Read(t, site, adapters.Request{ID: topic + number}).Profile; got.ID != want.ID || got.Wall != want.Wall {
			t.Errorf("thread %s is %+v, want %+v", number, got, want)
		}
	}
}

func TestFaultsInThreadsAreNamed(t *testing.T) {
	for keys, want := range map[string]string{
		"threads: {url: '/t/{id}', people: .by}":                                                  "threads: needs profile",
		"profile: /u/{id}\nthreads: {url: '/t/{id}'}":                                             "and people",
		"profile: /u/{id}\nthreads: {url: /t, people: .by}":                                       "threads: url",
		"profile: /u/{id}\nlists: ['/a/{id}', '/b/{id}']\nthreads: {url: '/t/{id}', people: .by}": "one address",
	} {
		if _, err := forumOf(t, "http://127.0.0.1:1", keys); !adapters.IsBadInput(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", keys, err, want)
		}
	}
}
