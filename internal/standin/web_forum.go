package standin

import (
	"fmt"
	"html"
	"net/http"
	"strconv"
	"strings"

	"github.com/crawlsample/crawlsample/adapters/adaptertest"
)

// WebForum serves a forum that has no API. A member's page is /member/NAME, their posts
// are at /member/NAME/posts, and a thread is /topic/N. Every page also names the hub.
func WebForum(n *adaptertest.Network) http.Handler {
	const (
		frame    = `<html><title>Forum</title><nav>Moderator: <a href="/member/user0">user0</a></nav>`
		pageSize = 20
	)
	f, mux := newForum(n), http.NewServeMux()
	posts := func(w http.ResponseWriter, r *http.Request, ids []int) {
		at, text := number(r, "page", 1), new(strings.Builder)
		page, more := window(ids, (at-1)*pageSize, pageSize)
		for _, id := range page {
			m := f.message(id)
			fmt.Fprintf(text, `<article><a class="author" href="/member/%s"></a><a href="/topic/%d/post-%d?sid=%[3]d"></a><p>%s</p></article>`,
				adaptertest.Handle(m.Author), m.Thread, id, html.EscapeString(m.Text))
		}
		if more {
			fmt.Fprintf(text, `<a rel="next" href="?page=%d"></a>`, at+1)
		}
		webPage(frame+text.String())(w, r)
	}
	ofMember := func(route string, serve func(http.ResponseWriter, *http.Request, int)) {
		mux.HandleFunc("GET /member/{name}"+route, func(w http.ResponseWriter, r *http.Request) {
			if i, ok := n.Find(r.PathValue("name")); ok && n.Accounts[i].State == adaptertest.Open {
				serve(w, r, i)
			} else {
				http.NotFound(w, r)
			}
		})
	}
	ofMember("", func(w http.ResponseWriter, r *http.Request, i int) {
		webPage(frame+`<p class="about">`+html.EscapeString(n.Accounts[i].Bio)+`</p>`)(w, r)
	})
	ofMember("/posts", func(w http.ResponseWriter, r *http.Request, i int) { posts(w, r, f.byAuthor[i]) })
	mux.HandleFunc("GET /topic/{id}", func(w http.ResponseWriter, r *http.Request) {
		if thread, _ := strconv.Atoi(r.PathValue("id")); f.inThread[thread] != nil {
			posts(w, r, f.inThread[thread])
		} else {
			http.NotFound(w, r)
		}
	})
	return mux
}
