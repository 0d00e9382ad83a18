package standin

import (
	"html"
	"net/http"
	"strconv"
	"strings"

	"github.com/crawlsample/crawlsample/adapters/adaptertest"
)

type discourse struct{ forum }

// Discourse serves a Discourse forum to a visitor who has not signed in.
func Discourse(n *adaptertest.Network) http.Handler {
	d, mux := discourse{newForum(n)}, http.NewServeMux()
	mux.Handle("GET /site/basic-info.json", Fixed(http.StatusOK, `{"title": "Forum"}`))
	mux.Handle("GET /{$}", webPage(`<html><head><meta name="generator" content="Discourse 3.5.0 - https://github.com/discourse/discourse">`))
	mux.Handle("GET /robots.txt", webPage("User-agent: *\nDisallow: /admin/\nDisallow: /search\nDisallow: /my\nDisallow: /g\nDisallow: /t/*/*.rss\nDisallow: /*?*api_key*\n"))
	mux.HandleFunc("GET /about.json", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, object{"about": object{"stats": object{"users_count": len(n.Without(n.All(), adaptertest.Deleted, adaptertest.Suspended))}}})
	})
	mux.HandleFunc("GET /u/{name}", d.user)
	mux.HandleFunc("GET /user_actions.json", d.actions)
	mux.HandleFunc("GET /t/{id}/posts.json", d.posts)
	return mux
}

func (discourse) notFound(w http.ResponseWriter) {
	reply(w, http.StatusNotFound, object{"errors": []string{"Not found."}, "error_type": "not_found"})
}

func (d discourse) user(w http.ResponseWriter, r *http.Request) {
	i, ok := d.Find(strings.TrimSuffix(r.PathValue("name"), ".json"))
	if !ok || d.Accounts[i].State == adaptertest.Deleted {
		d.notFound(w)
		return
	}
	account, user := &d.Accounts[i], object{"id": i + 1, "username": adaptertest.Handle(i), "name": nil}
	if account.State == adaptertest.Hidden {
		user["profile_hidden"] = true
	} else {
		user["bio_cooked"], user["created_at"], user["trust_level"] = "<p>"+html.EscapeString(account.Bio)+"</p>", account.Created, 1
	}
	if account.State == adaptertest.Suspended {
		user["suspended_till"] = "3024-01-01T00:00:00.000Z"
	}
	if len(account.Posts) > 0 {
		user["last_posted_at"] = account.Posts[0].Date
	}
	w.Header().Set("X-Robots-Tag", "noindex")
	reply(w, http.StatusOK, object{"user": user})
}

func (d discourse) actions(w http.ResponseWriter, r *http.Request) {
	i, ok := d.Find(r.FormValue("username"))
	if !ok || d.Accounts[i].State == adaptertest.Deleted || d.Accounts[i].State == adaptertest.Hidden {
		d.notFound(w)
		return
	}
	page, _ := window(d.byAuthor[i], number(r, "offset", 0), number(r, "limit", 30))
	reply(w, http.StatusOK, object{"user_actions": each(page, func(id int) object {
		m := d.message(id)
		// The action of beginning a topic is joined to no post.
		action := object{"action_type": 4, "post_type": nil, "hidden": nil, "topic_id": m.Thread, "excerpt": html.EscapeString(m.Text), "created_at": m.Date}
		if m.Reply {
			action["action_type"], action["post_type"], action["hidden"] = 5, 1, false
		}
		return action
	})})
}

func (d discourse) posts(w http.ResponseWriter, r *http.Request) {
	topic, _ := strconv.Atoi(r.PathValue("id"))
	if d.inThread[topic] == nil {
		d.notFound(w)
		return
	}
	postNumber := number(r, "post_number", 0)
	if postNumber > 0 && r.FormValue("asc") != "true" {
		http.Error(w, "Discourse would give the posts before that one, which the stand-in does not.", http.StatusNotImplemented)
		return
	}
	page, _ := window(d.inThread[topic], postNumber, 20)
	reply(w, http.StatusOK, object{"id": topic, "post_stream": object{"posts": each(page, func(id int) object {
		postNumber++
		post := object{"id": id, "post_number": postNumber, "post_type": 1, "hidden": false, "username": adaptertest.Handle(d.message(id).Author)}
		if d.isDeleted(id) {
			post["username"] = nil
		}
		return post
	})}})
}
