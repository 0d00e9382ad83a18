package standin

import (
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	"github.com/crawlsample/crawlsample/adapters/adaptertest"
)

// DID is the Bluesky id of account i.
func DID(i int) string { return fmt.Sprintf("did:plc:account%d", i) }

var actorSyntax = regexp.MustCompile(`^(did:[a-z]+:[\w.:%-]+|([a-zA-Z0-9-]+\.)+[a-zA-Z][a-zA-Z0-9-]*)$`)

type bluesky struct{ *adaptertest.Network }

// Bluesky serves an AppView and a relay's list of repositories. Handles end in
// ".test". Hidden accounts are deactivated ones.
func Bluesky(n *adaptertest.Network) http.Handler {
	b, mux := bluesky{n}, http.NewServeMux()
	mux.HandleFunc("GET /xrpc/app.bsky.actor.getProfile", b.profile)
	mux.HandleFunc("GET /xrpc/app.bsky.actor.getProfiles", b.profiles)
	mux.HandleFunc("GET /xrpc/app.bsky.graph.getFollowers", b.list("followers"))
	mux.HandleFunc("GET /xrpc/app.bsky.graph.getFollows", b.list("follows"))
	mux.HandleFunc("GET /xrpc/app.bsky.feed.getAuthorFeed", b.feed)
	mux.HandleFunc("GET /xrpc/com.atproto.sync.listRepos", b.repos)
	return mux
}

func xrpcError(w http.ResponseWriter, name, message string) {
	reply(w, http.StatusBadRequest, object{"error": name, "message": message})
}

func (b bluesky) find(actor string) (int, bool) {
	if i, ok := b.Numbered(actor, "did:plc:account", ""); ok {
		return i, true
	}
	return b.Numbered(strings.ToLower(actor), "user", ".test")
}

func (b bluesky) hosted(list ...int) []int {
	return b.Without(list, adaptertest.Deleted, adaptertest.Suspended, adaptertest.Hidden)
}

func (b bluesky) view(i int) object {
	account, labels := &b.Accounts[i], []object{}
	label := func(value string) {
		labels = append(labels, object{"src": DID(i), "uri": "at://" + DID(i) + "/app.bsky.actor.profile/self", "val": value, "cts": account.Created})
	}
	if account.Bot {
		label("bot")
	}
	if account.State == adaptertest.OptedOut {
		label("!no-unauthenticated")
	}
	return object{"did": DID(i), "handle": adaptertest.Handle(i) + ".test", "description": account.Bio, "createdAt": account.Created, "labels": labels}
}

func (b bluesky) detailed(i int) object {
	view, account := b.view(i), &b.Accounts[i]
	view["followersCount"] = len(account.Followers) + account.Phantoms
	view["followsCount"], view["postsCount"] = len(account.Following), len(account.Posts)
	return view
}

func (b bluesky) profile(w http.ResponseWriter, r *http.Request) {
	i, ok := b.find(r.FormValue("actor"))
	switch {
	case !actorSyntax.MatchString(r.FormValue("actor")):
		xrpcError(w, "InvalidRequest", "Invalid app.bsky.actor.getProfile params: Invalid AT identifier")
	case !ok || b.Accounts[i].State == adaptertest.Deleted:
		xrpcError(w, "InvalidRequest", "Profile not found")
	case b.Accounts[i].State == adaptertest.Suspended:
		xrpcError(w, "AccountTakedown", "Account has been suspended")
	case b.Accounts[i].State == adaptertest.Hidden:
		xrpcError(w, "AccountDeactivated", "Account is deactivated")
	default:
		reply(w, http.StatusOK, b.detailed(i))
	}
}

func (b bluesky) profiles(w http.ResponseWriter, r *http.Request) {
	actors := r.URL.Query()["actors"]
	if len(actors) > 25 {
		xrpcError(w, "InvalidRequest", "array too big (maximum 25)")
		return
	}
	var found []int
	for _, actor := range actors {
		if i, ok := b.find(actor); ok {
			found = append(found, i)
		}
	}
	reply(w, http.StatusOK, object{"profiles": each(b.hosted(found...), b.detailed)})
}

// paged answers with one page. Rendering comes after the cut, so a short or
// empty page can carry a cursor.
func paged[T any](w http.ResponseWriter, r *http.Request, list []T, maxLimit int, render func([]T) object) {
	offset, limit := number(r, "cursor", 0), number(r, "limit", 50)
	if limit > maxLimit {
		xrpcError(w, "InvalidRequest", "integer too big")
		return
	}
	page, more := window(list, offset, limit)
	body := render(page)
	if more {
		body["cursor"] = strconv.Itoa(offset + limit)
	}
	reply(w, http.StatusOK, body)
}

func (b bluesky) list(name string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		i, ok := b.find(r.FormValue("actor"))
		if !ok || len(b.hosted(i)) == 0 {
			xrpcError(w, "InvalidRequest", "Actor not found: "+r.FormValue("actor"))
			return
		}
		list := b.Accounts[i].Following
		if name == "followers" {
			list = b.Accounts[i].Followers
		}
		paged(w, r, list, 100, func(page []int) object {
			return object{"subject": b.view(i), name: each(b.hosted(page...), b.view)}
		})
	}
}

func (b bluesky) feed(w http.ResponseWriter, r *http.Request) {
	i, ok := b.find(r.FormValue("actor"))
	if !ok || len(b.hosted(i)) == 0 {
		xrpcError(w, "InvalidRequest", "Profile not found")
		return
	}
	paged(w, r, b.Accounts[i].Posts, 100, func(page []adaptertest.Post) object {
		return object{"feed": each(page, func(post adaptertest.Post) object { return b.feedItem(i, post) })}
	})
}

func (b bluesky) feedItem(i int, post adaptertest.Post) object {
	record := object{"$type": "app.bsky.feed.post", "text": post.Text, "createdAt": post.Date, "langs": []string{post.Lang}}
	item := object{"post": object{"author": b.view(i), "record": record, "indexedAt": post.Date}}
	if post.Reply {
		record["reply"] = object{"parent": object{"uri": "at://" + DID(0) + "/app.bsky.feed.post/1"}}
	}
	if post.Repost {
		record["createdAt"] = post.Date.AddDate(-3, 0, 0) // the original is older than the repost
		item["reason"] = object{"$type": "app.bsky.feed.defs#reasonRepost", "by": b.view(i), "indexedAt": post.Date}
	}
	return item
}

func (b bluesky) repos(w http.ResponseWriter, r *http.Request) {
	paged(w, r, b.Without(b.All(), adaptertest.Deleted), 1000, func(page []int) object {
		return object{"repos": each(page, func(i int) object {
			return object{"did": DID(i), "active": len(b.hosted(i)) > 0}
		})}
	})
}
