package check_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/check"
	"github.com/crawlsample/crawlsample/internal/standin"
)

func TestLookNamesTheSoftware(t *testing.T) {
	const (
		links = `<a href="/a">a</a><a href="/b">b</a><a href="/c">c</a>`
		app   = `<div id="root"></div><script src="/app.js"></script><a href="https://elsewhere.example/">x</a>`
	)
	for _, site := range []struct{ page, nodeInfo, want string }{
		{`<meta name="generator" content="Discourse 3.4.0 - https://github.com/discourse/discourse">` + app, "", "check discourse --base-url http://"},
		{`<meta name="generator" content="MediaWiki 1.39.5">`, "", "check mediawiki"},
		{`<meta name="author" content="Gitea - Git with a cup of tea">`, "", "check gitea"},
		{app, "lemmy", "check lemmy"},
		{app, "pixelfed", "runs pixelfed, which has no preset. Its page needs JavaScript"},
		{`<meta name="generator" content="WordPress 6"><script></script>` + links, "", "runs WordPress, which has no preset. Its page has 3 links"},
		{`<meta name="author" content="Ann">` + app, "", "does not say what software it runs. Its page needs JavaScript"},
	} {
		baseURL := standin.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body := "<html>" + site.page
			if r.URL.Path == "/.well-known/nodeinfo" && site.nodeInfo != "" {
				body = `{"links": [{"href": "http://127.0.0.1:1/nodeinfo/2.1"}]}`
			} else if r.URL.Path == "/nodeinfo/2.1" {
				body = `{"software": {"name": "` + site.nodeInfo + `"}}`
			}
			_, _ = io.WriteString(w, body)
		}))
		sight, err := check.Look(t.Context(), config.Site{BaseURL: baseURL}, standin.Options(""))
		if err != nil || !strings.Contains(sight.Advice(), site.want) {
			t.Errorf("%s: got %q and %v, want %q", site.page, sight.Advice(), err, site.want)
		}
	}
}

func TestLookKeepsTheFolderOfTheSoftware(t *testing.T) {
	const (
		discourse = `<meta name="generator" content="Discourse 3.4.0">`
		wiki      = `<meta name="generator" content="MediaWiki 1.39.5">`
		gitea     = `<meta name="author" content="Gitea - Git with a cup of tea">`
	)
	for _, site := range []struct{ path, page, want string }{
		{"/forum/t/hello/7", discourse + `<link rel="search" href="http://HOST/forum/opensearch.xml">`, "/forum"},
		{"/t/hello/7", discourse + `<link rel="search" href="http://HOST/opensearch.xml">`, ""},
		{"/wiki/Owl", wiki + `<link rel="EditURI" href="//HOST/w/api.php?action=rsd">`, "/w"},
		{"/git/explore/users", gitea + `<link rel="icon" href="/git/assets/img/favicon.svg">`, "/git"},
		{"/explore/users", gitea + `<link rel="icon" href="https://cdn.example/v1/assets/img/favicon.svg">`, ""},
		{"/latest", discourse + `<link rel="search" href="/$(id)/opensearch.xml">`, ""},
		{"/latest", discourse, ""},
	} {
		root := standin.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.WriteString(w, "<html>"+strings.ReplaceAll(site.page, "HOST", r.Host))
		}))
		sight, err := check.Look(t.Context(), config.Site{BaseURL: root + site.path}, standin.Options(""))
		if err != nil || sight.BaseURL != root+site.want {
			t.Errorf("%s: got %q and %v, want %q", site.page, sight.BaseURL, err, root+site.want)
		}
	}
}
