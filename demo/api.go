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
	mux := http.NewServeMux()
	mux.Handle("GET /accounts/{id}", n.endpoint(func(a *Account, _ int) any { return a.shown() }))
	mux.Handle("GET /accounts/{id}/posts", n.endpoint(n.shownFeed))
	for list, name := range listNames {
		mux.Handle("GET /accounts/{id}/"+name, n.endpoint(func(a *Account, page int) any { return n.shownList(a, list, page) }))
	}
	return mux
}

// endpoint answers with what reply gives for an account and a page, counted from 0.
func (n *Network) endpoint(reply func(a *Account, page int) any) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		a := n.Account(r.PathValue("id"))
		page, err := strconv.Atoi(cmp.Or(r.URL.Query().Get("page"), "1"))
		switch {
		case a == nil:
			http.NotFound(w, r)
		case err != nil || page < 1:
			http.Error(w, "pages count from 1", http.StatusBadRequest)
		default:
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(reply(a, page-1)) // fails only if the client has left
		}
	}
}

type shownAccount struct {
	ID     string `json:"id"`
	Hidden bool   `json:"hidden,omitempty"`
	*shownFields
}

type shownFields struct {
	Handle    string    `json:"handle"`
	Bio       string    `json:"bio"`
	Lang      string    `json:"lang"`
	Bot       bool      `json:"bot"`
	Followers int       `json:"followers"`
	Following int       `json:"following"`
	PostCount int       `json:"post_count"`
	Created   time.Time `json:"created"`
	LastPost  time.Time `json:"last_post"`
}

func (a *Account) shown() shownAccount {
	if a.Hidden {
		return shownAccount{ID: a.ID, Hidden: true}
	}
	return shownAccount{ID: a.ID, shownFields: &shownFields{
		a.Handle(), a.Bio, a.Lang, a.Bot, len(a.lists[followers]), len(a.lists[following]), a.PostCount, a.Created, a.LastPost,
	}}
}

func (n *Network) shownList(a *Account, list, page int) []shownAccount {
	entries := []shownAccount{}
	if numbers, _ := listPage(a.lists[list], page); !a.Hidden {
		for _, number := range numbers {
			entries = append(entries, n.accounts[number].shown())
		}
	}
	return entries
}

func (n *Network) shownFeed(a *Account, page int) any {
	feed := struct {
		Posts []adapters.Post `json:"posts"`
		Next  string          `json:"next,omitempty"`
	}{Posts: []adapters.Post{}}
	if posts, more := n.feedPage(a, page); !a.Hidden {
		feed.Posts, feed.Next = posts, cursorAfter(page+1, more)
	}
	return feed
}
