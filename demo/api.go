package demo

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strconv"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
)

// Handler serves the network as the JSON API that [Server.SiteFile] describes.
func (n *Network) Handler() http.Handler {
	v, mux := n.View(Own), http.NewServeMux()
	mux.Handle("GET /accounts/{id}", endpoint(n, func(a *Account, _ int) accountJSON { return a.json() }))
	mux.Handle("GET /accounts/{id}/posts", endpoint(n, v.feedJSON))
	for which, name := range listNames {
		mux.Handle("GET /accounts/{id}/"+name, endpoint(n, func(a *Account, page int) []accountJSON { return v.listJSON(a, which, page) }))
	}
	return mux
}

// endpoint answers with what reply gives for an account and a page, counted from 0.
func endpoint[T any](n *Network, reply func(a *Account, page int) T) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		a := n.Account(r.PathValue("id"))
		page, err := strconv.ParseUint(cmp.Or(r.URL.Query().Get("page"), "1"), 10, 24)
		switch {
		case a == nil || a.Wall == adapters.Gone:
			http.NotFound(w, r)
		case err != nil || page < 1:
			http.Error(w, "pages count from 1", http.StatusBadRequest)
		default:
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(reply(a, int(page)-1)) // fails only if the client has left
		}
	}
}

type accountJSON struct {
	ID     string `json:"id"`
	Closed string `json:"closed,omitempty"`
	*fieldsJSON
}

type fieldsJSON struct {
	Handle    string    `json:"handle"`
	Bio       string    `json:"bio"`
	Lang      string    `json:"lang"`
	Bot       bool      `json:"bot"`
	Followers int       `json:"followers"`
	Following int       `json:"following"`
	PostCount int       `json:"post_count"`
	Created   time.Time `json:"created"`
	LastPost  time.Time `json:"last_post,omitzero"`
}

func (a *Account) json() accountJSON {
	if a.Wall != open {
		return accountJSON{ID: a.ID, Closed: a.Wall.String()}
	}
	return accountJSON{ID: a.ID, fieldsJSON: &fieldsJSON{
		a.Handle(), a.Bio, a.Lang, a.Bot, a.Followers, a.Following, a.PostCount, a.Created, a.LastPost,
	}}
}

func (v *View) listJSON(a *Account, which, page int) []accountJSON {
	entries, l, size := []accountJSON{}, v.list(a, which), v.rules.listPage
	for position := page * size; position < min((page+1)*size, l.length) && a.Wall == open; position++ {
		if number, wall := l.at(position); wall == open {
			entries = append(entries, v.account(number).json())
		} else {
			entries = append(entries, accountJSON{ID: l.outsider(position, wall).ID, Closed: wall.String()})
		}
	}
	return entries
}

type feedJSON struct {
	Posts []adapters.Post `json:"posts"`
	Next  string          `json:"next,omitempty"`
}

func (v *View) feedJSON(a *Account, page int) feedJSON {
	feed, size := feedJSON{Posts: []adapters.Post{}}, v.rules.feedPage
	if a.Wall == open {
		feed.Posts = v.Feed(a, page*size, size)
		if (page+1)*size < a.PostCount {
			feed.Next = strconv.Itoa(page + 2)
		}
	}
	return feed
}
