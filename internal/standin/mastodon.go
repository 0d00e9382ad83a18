package standin

import (
	"html"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/crawlsample/crawlsample/adapters/adaptertest"
)

// Mastodon is one server of a fediverse. Its ids are valid on it alone, and
// its copies of remote accounts have stale counts.
type Mastodon struct {
	*adaptertest.Network
	// Host is this server's number.
	Host int
	// Addresses are the host and port of each server; nil if there is only this one.
	Addresses []string
	// An Old server shows no uri, and does not know which remote accounts hide
	// their lists. An Unflagged one, before 4.3, does not say so of its own either.
	Old, Unflagged bool
	// NoDirectory is set where the operator has turned the directory off.
	NoDirectory bool
}

// Handler serves the API.
func (m Mastodon) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /api/v1/accounts/lookup", m.lookup)
	mux.HandleFunc("GET /api/v1/accounts/{id}", m.about(func(w http.ResponseWriter, r *http.Request, i int) {
		reply(w, http.StatusOK, m.account(r, i))
	}))
	mux.HandleFunc("GET /api/v1/accounts/{id}/followers", m.about(func(w http.ResponseWriter, r *http.Request, i int) {
		m.list(w, r, i, m.Accounts[i].Followers)
	}))
	mux.HandleFunc("GET /api/v1/accounts/{id}/following", m.about(func(w http.ResponseWriter, r *http.Request, i int) {
		m.list(w, r, i, m.Accounts[i].Following)
	}))
	mux.HandleFunc("GET /api/v1/accounts/{id}/statuses", m.about(m.statuses))
	mux.HandleFunc("GET /api/v1/directory", m.directory)
	mux.HandleFunc("GET /nodeinfo/2.0", m.nodeInfo)
	return mux
}

func (m Mastodon) local(i int) bool { return m.Accounts[i].Host == m.Host }

func (m Mastodon) idPrefix() string { return strconv.Itoa(1100 + m.Host) }

func (m Mastodon) address(r *http.Request, i int) string {
	if m.local(i) {
		return r.Host
	}
	return m.Addresses[m.Accounts[i].Host]
}

func (m Mastodon) acct(r *http.Request, i int) string {
	if m.local(i) {
		return adaptertest.Handle(i)
	}
	return adaptertest.Handle(i) + "@" + m.address(r, i)
}

func recordNotFound(w http.ResponseWriter) {
	reply(w, http.StatusNotFound, object{"error": "Record not found"})
}

func (m Mastodon) about(serve func(http.ResponseWriter, *http.Request, int)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		i, ok := m.Numbered(r.PathValue("id"), m.idPrefix(), "")
		if !ok || m.Accounts[i].State == adaptertest.Deleted {
			recordNotFound(w)
			return
		}
		serve(w, r, i)
	}
}

func (m Mastodon) lookup(w http.ResponseWriter, r *http.Request) {
	acct := strings.TrimSuffix(r.FormValue("acct"), "@"+r.Host)
	name, _, _ := strings.Cut(acct, "@")
	i, ok := m.Find(name)
	if !ok || m.Accounts[i].State == adaptertest.Deleted || !strings.EqualFold(acct, m.acct(r, i)) {
		recordNotFound(w)
		return
	}
	reply(w, http.StatusOK, m.account(r, i))
}

func (m Mastodon) account(r *http.Request, i int) object {
	account, name, home := &m.Accounts[i], adaptertest.Handle(i), "http://"+m.address(r, i)
	followers, note := len(account.Followers)+account.Phantoms, html.EscapeString(account.Bio)
	if !m.local(i) {
		followers = followers * (1 + (i+m.Host)%4) / 3
	}
	if account.State == adaptertest.OptedOut && i%3 == 0 {
		note += ` <a href="` + home + `/tags/nobot" class="mention hashtag" rel="tag">#<span>NoBot</span></a>`
	}
	view := object{
		"id": m.idPrefix() + strconv.Itoa(i), "username": name, "acct": m.acct(r, i), "display_name": name,
		"url": home + "/@" + name, "note": "<p>" + note + "</p>", "bot": account.Bot, "locked": false, "group": false,
		"discoverable": optsIn(i), "indexable": false, "created_at": account.Created, "last_status_at": nil,
		"followers_count": followers, "following_count": len(account.Following), "statuses_count": len(account.Posts),
		"avatar": home + "/a.png", "avatar_static": home + "/a.png", "header": home + "/h.png", "header_static": home + "/h.png",
		"fields": []object{}, "emojis": []object{},
	}
	if len(account.Posts) > 0 {
		view["last_status_at"] = account.Posts[0].Date.Format(time.DateOnly)
	}
	if isLimited(i) {
		view["limited"] = true
	}
	if hasMoved(i) {
		view["moved"] = object{"id": "1", "username": "successor", "acct": "successor@elsewhere.example"}
	}
	if !m.Old {
		view["uri"] = home + "/ap/users/" + strconv.Itoa(i)
	}
	if !m.Unflagged && (!m.Old || m.local(i)) {
		// A server that failed to fetch a remote account's lists calls them hidden.
		view["hide_collections"] = account.State == adaptertest.Hidden || !m.local(i) && (i+m.Host)%7 == 1
	}
	if m.local(i) {
		view["noindex"] = account.State == adaptertest.OptedOut && i%3 != 0
	}
	if account.State == adaptertest.Suspended {
		view["suspended"], view["note"], view["bot"] = true, "", false
	}
	return view
}

// byMaxID answers with one page of items whose ids count down. A full last page
// leads to an empty one.
func byMaxID[T any](w http.ResponseWriter, r *http.Request, list []T, fallback, maxLimit int, render func(T) object) {
	const newest = 1_000_000_000
	offset, limit := max(0, newest-number(r, "max_id", newest)), min(number(r, "limit", fallback), maxLimit)
	list, _ = window(list, 0, max(0, newest-1-number(r, "since_id", 0)))
	page, _ := window(list, offset, limit)
	if len(page) == limit {
		addLink(w, r, "next", "max_id", newest-offset-limit)
	}
	if len(page) > 0 {
		addLink(w, r, "prev", "since_id", newest-offset-1)
	}
	reply(w, http.StatusOK, each(page, render))
}

func (m Mastodon) list(w http.ResponseWriter, r *http.Request, i int, list []int) {
	var shown []int
	if state := m.Accounts[i].State; state != adaptertest.Hidden && state != adaptertest.Suspended {
		for _, other := range m.Without(list, adaptertest.Deleted) {
			if m.local(i) || m.local(other) {
				shown = append(shown, other)
			}
		}
	}
	byMaxID(w, r, shown, 40, 80, func(other int) object { return m.account(r, other) })
}

func (m Mastodon) statuses(w http.ResponseWriter, r *http.Request, i int) {
	var posts []adaptertest.Post
	for _, post := range m.Accounts[i].Posts {
		if !post.Repost || r.FormValue("exclude_reblogs") != "true" {
			posts = append(posts, post)
		}
	}
	byMaxID(w, r, posts, 20, 40, func(post adaptertest.Post) object {
		status := object{
			"id": strconv.FormatInt(post.Date.Unix(), 10), "created_at": post.Date, "language": post.Lang, "visibility": "public",
			"content": "<p>" + html.EscapeString(post.Text) + "</p>", "spoiler_text": "", "in_reply_to_id": nil, "reblog": nil,
			"account": m.account(r, i),
		}
		if post.Reply {
			status["in_reply_to_id"] = "1"
		}
		if post.Repost {
			status["content"], status["reblog"] = "", object{"id": "1", "content": status["content"]}
		}
		return status
	})
}

func optsIn(i int) bool    { return i%4 != 3 }
func isLimited(i int) bool { return i%50 == 14 }
func hasMoved(i int) bool  { return i%50 == 16 }

// directory lists the server's discoverable accounts, newest first.
func (m Mastodon) directory(w http.ResponseWriter, r *http.Request) {
	if m.NoDirectory {
		recordNotFound(w)
		return
	}
	var members []int
	for _, i := range slices.Backward(m.Without(m.All(), adaptertest.Deleted, adaptertest.Suspended)) {
		if m.local(i) && optsIn(i) && !isLimited(i) && !hasMoved(i) {
			members = append(members, i)
		}
	}
	page, _ := window(members, number(r, "offset", 0), min(number(r, "limit", 40), 80))
	reply(w, http.StatusOK, each(page, func(i int) object { return m.account(r, i) }))
}

func (m Mastodon) nodeInfo(w http.ResponseWriter, _ *http.Request) {
	total := 0
	for _, i := range m.Without(m.All(), adaptertest.Deleted, adaptertest.Suspended) {
		if m.local(i) {
			total++
		}
	}
	reply(w, http.StatusOK, object{"version": "2.0", "usage": object{"users": object{"total": total, "activeMonth": total / 2}}})
}
