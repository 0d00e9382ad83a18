package standin

import (
	"html"
	"net/http"
	"strconv"
	"strings"

	"github.com/crawlsample/crawlsample/adapters/adaptertest"
)

type hackerNews struct{ forum }

// HackerNews serves the API of Hacker News, which answers null for what it lacks, and that of HN Search.
func HackerNews(n *adaptertest.Network) http.Handler {
	h, mux := hackerNews{newForum(n)}, http.NewServeMux()
	mux.Handle("GET /v0/maxitem.json", Fixed(http.StatusOK, strconv.Itoa(len(h.messages))))
	mux.HandleFunc("GET /v0/user/{name}", h.user)
	mux.HandleFunc("GET /v0/item/{id}", h.item)
	mux.HandleFunc("GET /api/v1/search_by_date", h.search)
	return mux
}

func (h hackerNews) user(w http.ResponseWriter, r *http.Request) {
	var user object
	if i, ok := h.Numbered(r.PathValue("name"), "user", ".json"); ok && h.Accounts[i].State == adaptertest.Open {
		user = object{"id": adaptertest.Handle(i), "created": h.Accounts[i].Created.Unix(), "karma": 1}
		if bio := h.Accounts[i].Bio; bio != "" {
			user["about"] = html.EscapeString(bio)
		}
		if ids := h.byAuthor[i]; ids != nil {
			user["submitted"] = ids
		}
	}
	reply(w, http.StatusOK, user)
}

func (h hackerNews) item(w http.ResponseWriter, r *http.Request) {
	var item object
	if id, _ := strconv.Atoi(strings.TrimSuffix(r.PathValue("id"), ".json")); id >= 1 && id <= len(h.messages) {
		m := h.message(id)
		switch item = (object{"id": id, "time": m.Date.Unix(), "type": "comment"}); {
		case h.isDeleted(id):
			item["deleted"] = true
		case m.Reply:
			item["by"], item["text"], item["parent"] = adaptertest.Handle(m.Author), html.EscapeString(m.Text), h.inThread[m.Thread][0]
		default:
			item["by"], item["title"], item["type"] = adaptertest.Handle(m.Author), html.EscapeString(m.Text), "story"
		}
	}
	reply(w, http.StatusOK, item)
}

// search finds no posts for a name that it does not know.
func (h hackerNews) search(w http.ResponseWriter, r *http.Request) {
	var ids []int
	if i, ok := h.Numbered(r.FormValue("tags"), "author_user", ""); ok && h.Accounts[i].State == adaptertest.Open {
		ids = h.byAuthor[i]
	}
	size := number(r, "hitsPerPage", 20)
	page, _ := window(ids, number(r, "page", 0)*size, size)
	reply(w, http.StatusOK, object{"nbHits": len(ids), "hits": each(page, func(id int) object {
		m := h.message(id)
		hit := object{"objectID": strconv.Itoa(id), "created_at_i": m.Date.Unix(), "title": nil, "comment_text": nil, "parent_id": nil}
		if m.Reply {
			hit["comment_text"], hit["parent_id"], hit["_tags"] = html.EscapeString(m.Text), h.inThread[m.Thread][0], []string{"comment", r.FormValue("tags")}
		} else {
			hit["title"], hit["_tags"] = html.EscapeString(m.Text), []string{"story", r.FormValue("tags")}
		}
		return hit
	})})
}
