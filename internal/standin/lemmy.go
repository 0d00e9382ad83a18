package standin

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/crawlsample/crawlsample/adapters/adaptertest"
)

type lemmy struct{ forum }

// Lemmy serves the API of Lemmy 0.19. Each of the network's posts is a comment, and
// each thread a post by the first to comment.
func Lemmy(n *adaptertest.Network) http.Handler {
	l, mux := lemmy{newForum(n)}, http.NewServeMux()
	mux.Handle("GET /api/v3/site", Fixed(http.StatusOK, `{"version": "0.19.20"}`))
	mux.Handle("GET /{$}", webPage(`<html><head><title>Lemmy</title><script src="/static/js/client.js"></script>`))
	mux.HandleFunc("GET /.well-known/nodeinfo", func(w http.ResponseWriter, r *http.Request) {
		reply(w, http.StatusOK, object{"links": []object{{"href": "http://" + r.Host + "/nodeinfo/2.1"}}})
	})
	mux.Handle("GET /nodeinfo/2.1", Fixed(http.StatusOK, `{"software": {"name": "lemmy", "version": "0.19.20"}}`))
	handle := func(route, missing string, answer func(*http.Request) object) {
		mux.HandleFunc("GET /api/v3/"+route, func(w http.ResponseWriter, r *http.Request) {
			if number(r, "limit", 10) > 50 || number(r, "page", 1) > 100 {
				reply(w, http.StatusBadRequest, object{"error": map[bool]string{false: "unknown", true: missing}[route == "comment/list"]})
			} else if found := answer(r); found != nil {
				reply(w, http.StatusOK, found)
			} else {
				reply(w, http.StatusBadRequest, object{"error": missing})
			}
		})
	}
	handle("user", "couldnt_find_person", l.person)
	handle("post", "couldnt_find_post", func(r *http.Request) object {
		if thread := number(r, "id", 0); l.inThread[thread] != nil {
			return object{"post_view": l.post(thread)}
		}
		return nil
	})
	handle("comment", "couldnt_find_comment", func(r *http.Request) object {
		if id := number(r, "id", 0); id >= 1 && id <= len(l.messages) {
			return object{"comment_view": l.comment(id)}
		}
		return nil
	})
	handle("comment/list", "couldnt_get_comments", func(r *http.Request) object {
		ids := l.inThread[number(r, "post_id", 0)]
		for id := len(l.messages); r.FormValue("post_id") == "" && id > 0; id-- {
			ids = append(ids, id)
		}
		if r.FormValue("post_id") != "" && r.FormValue("sort") != "Old" {
			ids = slices.Clone(ids)
			slices.Reverse(ids)
		}
		return object{"comments": each(l.page(r, ids), l.comment)}
	})
	return mux
}

// Lemmy1 serves what Lemmy 1.0 keeps of that API: it has no route to a person or to one comment.
func Lemmy1(n *adaptertest.Network) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", Lemmy(n))
	mux.Handle("/api/v3/user", Fixed(http.StatusNotFound, ""))
	mux.Handle("/api/v3/comment", Fixed(http.StatusNotFound, ""))
	return mux
}

func (lemmy) page(r *http.Request, ids []int) []int {
	limit := number(r, "limit", 10)
	page, _ := window(ids, (number(r, "page", 1)-1)*limit, limit)
	return page
}

func (l lemmy) person(r *http.Request) object {
	i, ok := l.Find(r.FormValue("username"))
	if id := number(r, "person_id", 0); id > 0 {
		i, ok = id-1, id <= len(l.Accounts)
	}
	if !ok || l.Accounts[i].State == adaptertest.Deleted {
		return nil
	}
	account, begun := &l.Accounts[i], slices.DeleteFunc(slices.Clone(l.byAuthor[i]), func(id int) bool { return l.message(id).Reply })
	return object{
		"person_view": object{"counts": object{"comment_count": len(account.Posts), "post_count": len(begun)}, "person": object{
			"id": i + 1, "name": adaptertest.Handle(i), "bio": account.Bio, "published": account.Created, "bot_account": account.Bot, "local": true,
			"actor_id": "https://lemmy.example/u/" + adaptertest.Handle(i), "banned": account.State == adaptertest.Suspended, "deleted": false,
		}},
		"posts":    each(l.page(r, begun), func(id int) object { return l.post(l.message(id).Thread) }),
		"comments": each(l.page(r, l.byAuthor[i]), l.comment),
	}
}

func (l lemmy) post(thread int) object {
	return object{
		"post":      object{"id": thread, "creator_id": l.message(l.inThread[thread][0]).Author + 1, "deleted": false, "removed": false},
		"community": object{"deleted": false, "removed": false, "hidden": false},
	}
}

func (l lemmy) comment(id int) object {
	m, path := l.message(id), fmt.Sprint("0.", id)
	if m.Reply {
		path = fmt.Sprintf("0.%d.%d", l.inThread[m.Thread][0], id)
	}
	if l.isDeleted(id) {
		m.Text = ""
	}
	view := l.post(m.Thread)
	view["comment"] = object{"id": id, "creator_id": m.Author + 1, "content": m.Text, "published": m.Date, "path": path, "deleted": l.isDeleted(id), "removed": false}
	return view
}
