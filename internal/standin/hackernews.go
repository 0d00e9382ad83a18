package standin

import (
	"html"
	"net/http"
	"strconv"
	"strings"

	"github.com/crawlsample/crawlsample/adapters/adaptertest"
)

// HackerNews serves the API of Hacker News, which answers null for what it lacks.
func HackerNews(n *adaptertest.Network) http.Handler {
	f, mux := newForum(n), http.NewServeMux()
	mux.Handle("GET /v0/maxitem.json", Fixed(http.StatusOK, strconv.Itoa(len(f.messages))))
	mux.HandleFunc("GET /v0/user/{name}", func(w http.ResponseWriter, r *http.Request) {
		var user object
		if i, ok := n.Numbered(r.PathValue("name"), "user", ".json"); ok && n.Accounts[i].State == adaptertest.Open {
			user = object{"id": adaptertest.Handle(i), "created": n.Accounts[i].Created.Unix(), "karma": 1, "about": html.EscapeString(n.Accounts[i].Bio)}
			if ids := f.byAuthor[i]; ids != nil {
				user["submitted"] = ids
			}
		}
		reply(w, http.StatusOK, user)
	})
	mux.HandleFunc("GET /v0/item/{id}", func(w http.ResponseWriter, r *http.Request) {
		var item object
		if id, _ := strconv.Atoi(strings.TrimSuffix(r.PathValue("id"), ".json")); id >= 1 && id <= len(f.messages) {
			m := f.message(id)
			switch item = (object{"id": id, "time": m.Date.Unix(), "type": "comment"}); {
			case f.isDeleted(id):
				item["deleted"] = true
			case m.Reply:
				item["by"], item["text"], item["parent"] = adaptertest.Handle(m.Author), html.EscapeString(m.Text), f.inThread[m.Thread][0]
			default:
				item["by"], item["title"], item["type"] = adaptertest.Handle(m.Author), html.EscapeString(m.Text), "story"
			}
		}
		reply(w, http.StatusOK, item)
	})
	return mux
}
