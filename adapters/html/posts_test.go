package html_test

import (
	"io"
	"net/http"
	"reflect"
	"testing"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/html"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/standin"
)

func TestPosts(t *testing.T) {
	pages := map[string]string{
		"/u/ann/posts": `<article><p class=body lang=en>Fish &amp; <b>chips</b></p><time datetime="2024-03-02T10:00:00Z">today</time><i class=re>re</i></article>
			<article><time datetime="2024-03-01">shared a link</time></article><a rel=next href="?page=2">older</a>`,
		"/u/ann/posts?page=2": `<article><p class=body>First</p></article>`,
		"/u/bob/posts":        `<meta name=robots content=noindex><article><p class=body>Mine</p></article>`,
	}
	baseURL := standin.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, "<html>"+pages[r.URL.RequestURI()])
	}))
	described, err := config.ParseSite("test.yaml", []byte("adapter: html\nbase_url: "+baseURL+`
profile: /u/{id}
posts: {url: "/u/{id}/posts", items: article, text: .body, date: time, lang: {selector: .body, attr: lang}, reply: .re}`))
	if err != nil {
		t.Fatal(err)
	}
	site, req := standin.Open(t, html.New, described, ""), adapters.Request{Kind: adapters.KindPosts, ID: "/u/ann"}
	day := time.Date(2024, 3, 1, 0, 0, 0, 0, time.UTC)
	for _, want := range []adapters.Feed{
		{Posts: []adapters.Post{{Text: "Fish & chips", Date: day.Add(34 * time.Hour), Lang: "en", Reply: true}}, Oldest: day, Next: "/u/ann/posts?page=2"},
		{Posts: []adapters.Post{{Text: "First"}}},
	} {
		got := standin.Read(t, site, req).Feed
		if req.Cursor = got.Next; !site.Traits().Posts || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
	req.ID = "/u/bob"
	if got := standin.Read(t, site, req); got.Profile.Wall != adapters.OptedOut || got.Feed.Posts != nil {
		t.Errorf("a page that asks not to be indexed gave %+v", got)
	}
}
