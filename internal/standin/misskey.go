package standin

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/crawlsample/crawlsample/adapters/adaptertest"
)

// Misskey is one server of a network.
type Misskey struct {
	*adaptertest.Network
	// Host is its number, and Names are those of all servers.
	Host  int
	Names []string
	// MembersOnly keeps the users' web pages from visitors, though not the API.
	MembersOnly bool
}

type misskeyParams struct {
	Username, UserID, UntilID string
	Limit                     int
	WithReplies, WithRenotes  bool
}

// Handler serves its API, and the web pages that alone show an opt-out.
func (m Misskey) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /api/users/show", m.about(http.StatusNotFound, func(_ misskeyParams, i int) any { return m.user(i) }))
	mux.HandleFunc("POST /api/users/followers", m.about(http.StatusBadRequest, func(p misskeyParams, i int) any { return m.follows(p, "follower", m.Accounts[i].Followers) }))
	mux.HandleFunc("POST /api/users/following", m.about(http.StatusBadRequest, func(p misskeyParams, i int) any { return m.follows(p, "followee", m.Accounts[i].Following) }))
	mux.HandleFunc("POST /api/users/notes", m.about(http.StatusBadRequest, func(p misskeyParams, i int) any { return m.notes(p, i) }))
	mux.HandleFunc("GET /nodeinfo/2.0", Mastodon{Network: m.Network, Host: m.Host}.nodeInfo)
	mux.HandleFunc("GET /api/{route...}", func(w http.ResponseWriter, _ *http.Request) { m.refuse(w, http.StatusNotFound, "UNKNOWN_API_ENDPOINT") })
	mux.HandleFunc("GET /{page...}", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprint(w, `<html><head><meta name="application-name" content="Misskey">`)
		if i, ok := m.Find(strings.TrimPrefix(r.PathValue("page"), "@")); ok && m.exists(i) && !m.MembersOnly {
			if m.Accounts[i].State == adaptertest.OptedOut {
				fmt.Fprint(w, `<meta name="robots" content="noindex">`)
			}
			// Every account begins with preventAiLearning, which these show.
			fmt.Fprintf(w, `<meta name="robots" content="noimageai"><meta name="robots" content="noai"><meta name="misskey:user-id" content="u%d">`, i)
		}
	})
	return mux
}

func (Misskey) refuse(w http.ResponseWriter, status int, code string) {
	reply(w, status, object{"error": object{"message": code, "code": code}})
}

func (m Misskey) about(missing int, answer func(misskeyParams, int) any) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		p := misskeyParams{Limit: 10, WithRenotes: true}
		if json.NewDecoder(r.Body).Decode(&p) != nil || p.Limit > 100 || r.Header.Get("Content-Type") != "application/json" {
			m.refuse(w, http.StatusBadRequest, "INVALID_PARAM")
			return
		}
		i, ok := m.Find(p.Username)
		if p.UserID != "" {
			i, ok = m.Numbered(p.UserID, "u", "")
		}
		switch {
		// By default a server shows visitors no remote account, except in a list.
		case !ok || !m.exists(i) || m.Accounts[i].Host != m.Host:
			m.refuse(w, missing, "NO_SUCH_USER")
		case m.Accounts[i].State == adaptertest.Hidden && strings.Contains(r.URL.Path, "follow"):
			m.refuse(w, http.StatusBadRequest, "FORBIDDEN")
		default:
			reply(w, http.StatusOK, answer(p, i))
		}
	}
}

func (m Misskey) exists(i int) bool {
	return m.Accounts[i].State != adaptertest.Deleted && m.Accounts[i].State != adaptertest.Suspended
}

func (m Misskey) notes(p misskeyParams, i int) []object {
	shown := slices.DeleteFunc(slices.Clone(m.Accounts[i].Posts), func(post adaptertest.Post) bool {
		return post.Repost && !p.WithRenotes || post.Reply && !p.WithReplies
	})
	return misskeyPage(p, shown, func(post adaptertest.Post) object {
		note := object{"text": post.Text, "createdAt": post.Date, "visibility": "public", "replyId": map[bool]any{true: "n1"}[post.Reply]}
		if post.Repost {
			note["text"], note["renoteId"] = nil, "n1"
		}
		return note
	})
}

func (m Misskey) user(i int) object {
	account := &m.Accounts[i]
	user := object{
		"id": "u" + strconv.Itoa(i), "username": adaptertest.Handle(i), "name": nil, "host": nil, "description": account.Bio, "createdAt": account.Created,
		"isBot": account.Bot, "isSuspended": account.State == adaptertest.Suspended, "notesCount": len(account.Posts),
		"followersCount": len(account.Followers) + account.Phantoms, "followingCount": len(account.Following), "followersVisibility": "public", "followingVisibility": "public",
	}
	if account.Host != m.Host {
		user["host"] = m.Names[account.Host]
	} else if account.State == adaptertest.Hidden {
		user["followersVisibility"], user["followersCount"] = "private", 0
	}
	return user
}

func (m Misskey) follows(p misskeyParams, side string, list []int) []object {
	return misskeyPage(p, m.Without(list, adaptertest.Deleted), func(i int) object { return object{side: m.user(i)} })
}

// misskeyPage gives the items ids that fall, and cuts the page below untilId.
func misskeyPage[T any](p misskeyParams, list []T, render func(T) object) []object {
	id := len(list)
	if until, err := strconv.Atoi(strings.TrimPrefix(p.UntilID, "a")); err == nil {
		id = until
	}
	page, _ := window(list, len(list)-id, p.Limit)
	return each(page, func(item T) object {
		rendered := render(item)
		id--
		rendered["id"] = fmt.Sprintf("a%07d", id)
		return rendered
	})
}
