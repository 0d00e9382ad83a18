package standin

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/crawlsample/crawlsample/adapters/adaptertest"
	"github.com/crawlsample/crawlsample/demo"
)

// DID is the Bluesky id of account i.
func DID(i int) string { return fmt.Sprintf("did:plc:account%d", i) }

var actorSyntax = regexp.MustCompile(`^(did:[a-z]+:[\w.:%-]+|([a-zA-Z0-9-]+\.)+[a-zA-Z][a-zA-Z0-9-]*)$`)

type bluesky struct{ blueskyAccounts }

// Bluesky serves an AppView and a PLC directory's export. Handles end in ".test".
// Hidden accounts are deactivated ones.
func Bluesky(n *adaptertest.Network) http.Handler {
	b := bluesky{modelAccounts{n}}
	mux := b.routes()
	mux.HandleFunc("GET /xrpc/app.bsky.graph.getFollowers", b.list("followers"))
	mux.HandleFunc("GET /xrpc/app.bsky.graph.getFollows", b.list("follows"))
	return mux
}

// GeneratedBluesky is [Bluesky] for a generated network of any size. It has no
// lists, so that the network's links are never built.
func GeneratedBluesky(n *demo.Network) http.Handler { return bluesky{generatedAccounts{n}}.routes() }

func (b bluesky) routes() *http.ServeMux {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /xrpc/app.bsky.actor.getProfile", b.profile)
	mux.HandleFunc("GET /xrpc/app.bsky.actor.getProfiles", b.profiles)
	mux.HandleFunc("GET /xrpc/app.bsky.feed.getAuthorFeed", b.posts)
	mux.HandleFunc("GET /export", b.export)
	return mux
}

func xrpcError(w http.ResponseWriter, name, message string) {
	reply(w, http.StatusBadRequest, object{"error": name, "message": message})
}

func (b bluesky) find(actor string) (int, bool) {
	if i, ok := adaptertest.NumberIn(actor, "did:plc:account", "", b.size()); ok {
		return i, true
	}
	return adaptertest.NumberIn(strings.ToLower(actor), "user", ".test", b.size())
}

func (b bluesky) state(i int) adaptertest.State {
	account, _, _, _ := b.account(i)
	return account.State
}

func (b bluesky) hosted(list ...int) []int {
	return slices.DeleteFunc(slices.Clone(list), func(i int) bool {
		state := b.state(i)
		return state != adaptertest.Open && state != adaptertest.OptedOut
	})
}

func (b bluesky) view(i int) object {
	account, _, _, _ := b.account(i)
	labels := []object{}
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
	view := b.view(i)
	_, view["followersCount"], view["followsCount"], view["postsCount"] = b.account(i)
	return view
}

func (b bluesky) profile(w http.ResponseWriter, r *http.Request) {
	i, ok := b.find(r.FormValue("actor"))
	state := adaptertest.Deleted
	if ok {
		state = b.state(i)
	}
	switch {
	case !actorSyntax.MatchString(r.FormValue("actor")):
		xrpcError(w, "InvalidRequest", "Invalid app.bsky.actor.getProfile params: Invalid AT identifier")
	case state == adaptertest.Deleted:
		xrpcError(w, "InvalidRequest", "Profile not found")
	case state == adaptertest.Suspended:
		xrpcError(w, "AccountTakedown", "Account has been suspended")
	case state == adaptertest.Hidden:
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
func paged[T any](w http.ResponseWriter, r *http.Request, cut func(offset, limit int) ([]T, bool), render func([]T) object) {
	offset, limit := number(r, "cursor", 0), number(r, "limit", 50)
	if limit > 100 {
		xrpcError(w, "InvalidRequest", "integer too big")
		return
	}
	page, more := cut(offset, limit)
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
		account, _, _, _ := b.account(i)
		list := account.Following
		if name == "followers" {
			list = account.Followers
		}
		cut := func(offset, limit int) ([]int, bool) { return window(list, offset, limit) }
		paged(w, r, cut, func(page []int) object {
			return object{"subject": b.view(i), name: each(b.hosted(page...), b.view)}
		})
	}
}

func (b bluesky) posts(w http.ResponseWriter, r *http.Request) {
	i, ok := b.find(r.FormValue("actor"))
	if !ok || len(b.hosted(i)) == 0 {
		xrpcError(w, "InvalidRequest", "Profile not found")
		return
	}
	author := b.view(i)
	cut := func(offset, limit int) ([]adaptertest.Post, bool) { return b.feed(i, offset, limit) }
	paged(w, r, cut, func(page []adaptertest.Post) object {
		return object{"feed": each(page, func(post adaptertest.Post) object { return feedItem(author, post) })}
	})
}

func feedItem(author object, post adaptertest.Post) object {
	record := object{"$type": "app.bsky.feed.post", "text": post.Text, "createdAt": post.Date, "langs": []string{post.Lang}}
	item := object{"post": object{"author": author, "record": record, "indexedAt": post.Date}}
	if post.Reply {
		record["reply"] = object{"parent": object{"uri": "at://" + DID(0) + "/app.bsky.feed.post/1"}}
	}
	if post.Repost {
		record["createdAt"] = post.Date.AddDate(-3, 0, 0) // the original is older than the repost
		item["reason"] = object{"$type": "app.bsky.feed.defs#reasonRepost", "by": author, "indexedAt": post.Date}
	}
	return item
}
