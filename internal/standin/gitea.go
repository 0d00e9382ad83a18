package standin

import (
	"net/http"
	"strconv"

	"github.com/crawlsample/crawlsample/adapters/adaptertest"
)

type gitea struct{ *adaptertest.Network }

// Gitea serves Gitea's API to a user who is no admin. Hidden accounts are
// private, and those that opted out are visible to signed-in users only.
func Gitea(n *adaptertest.Network) http.Handler {
	g, mux := gitea{n}, http.NewServeMux()
	mux.Handle("GET /api/v1/version", Fixed(http.StatusOK, `{"version": "1.24.0"}`))
	mux.HandleFunc("GET /api/v1/users/search", g.search)
	mux.HandleFunc("GET /api/v1/users/{login}", g.about(func(w http.ResponseWriter, _ *http.Request, i int) {
		reply(w, http.StatusOK, g.user(i))
	}))
	mux.HandleFunc("GET /api/v1/users/{login}/followers", g.about(func(w http.ResponseWriter, r *http.Request, i int) {
		reply(w, http.StatusOK, each(counted(w, r, g.visible(g.Accounts[i].Followers...)), g.user))
	}))
	mux.HandleFunc("GET /api/v1/users/{login}/following", g.about(func(w http.ResponseWriter, r *http.Request, i int) {
		reply(w, http.StatusOK, each(counted(w, r, g.visible(g.Accounts[i].Following...)), g.user))
	}))
	mux.HandleFunc("GET /api/v1/users/{login}/activities/feeds", g.about(func(w http.ResponseWriter, r *http.Request, i int) {
		reply(w, http.StatusOK, each(counted(w, r, ownPosts(&g.Accounts[i])), func(post adaptertest.Post) object {
			return object{"op_type": "comment_issue", "content": "1|" + post.Text, "created": post.Date, "act_user": g.user(i)}
		}))
	}))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !accepted(r.Header.Get("Authorization")) && r.URL.Path != "/robots.txt" {
			reply(w, http.StatusUnauthorized, object{"message": "token is required"})
			return
		}
		mux.ServeHTTP(w, r)
	})
}

func (g gitea) visible(list ...int) []int {
	return g.Without(list, adaptertest.Deleted, adaptertest.Hidden)
}

func (g gitea) about(serve func(http.ResponseWriter, *http.Request, int)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		i, ok := g.Find(r.PathValue("login"))
		if !ok || len(g.visible(i)) == 0 {
			reply(w, http.StatusNotFound, object{"message": "user redirect does not exist"})
			return
		}
		serve(w, r, i)
	}
}

func (g gitea) user(i int) object {
	account, visibility := &g.Accounts[i], "public"
	if account.State == adaptertest.OptedOut {
		visibility = "limited"
	}
	return object{
		"id": i + 2, "login": adaptertest.Handle(i), "full_name": "", "email": adaptertest.Email, "location": "",
		"description": account.Bio, "created": account.Created, "visibility": visibility,
		"followers_count": len(account.Followers) + account.Phantoms, "following_count": len(account.Following),
	}
}

// counted cuts the page that a request names, and states the list's length.
func counted[T any](w http.ResponseWriter, r *http.Request, list []T) []T {
	w.Header().Set("X-Total-Count", strconv.Itoa(len(list)))
	size := min(number(r, "limit", 30), 50)
	page, _ := window(list, (number(r, "page", 1)-1)*size, size)
	return page
}

func (g gitea) search(w http.ResponseWriter, r *http.Request) {
	found := g.All()
	if id := number(r, "uid", 0); id > 1 {
		found, _ = window(found, id-2, 1)
	}
	reply(w, http.StatusOK, object{"ok": true, "data": each(counted(w, r, g.visible(found...)), g.user)})
}
