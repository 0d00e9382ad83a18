package standin

import (
	"encoding/json"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	"github.com/crawlsample/crawlsample/adapters/adaptertest"
)

type github struct{ *adaptertest.Network }

// GitHub serves the REST and GraphQL APIs. Account i has the id 2i+1, so that
// the ids have gaps. Hidden accounts are organizations, which REST lists and
// GraphQL does not.
func GitHub(n *adaptertest.Network) http.Handler {
	g, mux := github{n}, http.NewServeMux()
	profile := func(w http.ResponseWriter, _ *http.Request, i int) { reply(w, http.StatusOK, g.user(i)) }
	mux.Handle("GET /meta", Fixed(http.StatusOK, `{"verifiable_password_authentication": false}`))
	mux.HandleFunc("GET /users", g.since)
	mux.HandleFunc("GET /user/{id}", g.about(profile))
	mux.HandleFunc("GET /users/{login}", g.about(profile))
	for _, name := range []string{"followers", "following"} {
		mux.HandleFunc("GET /users/{login}/"+name, g.about(func(w http.ResponseWriter, r *http.Request, i int) {
			byPage(w, r, g.Without(g.list(i, name), adaptertest.Deleted), g.simpleUser)
		}))
	}
	mux.HandleFunc("GET /users/{login}/events/public", g.about(g.events))
	mux.HandleFunc("POST /graphql", g.graphQL)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if auth := r.Header.Get("Authorization"); !accepted(auth) && (auth != "" || r.Method == http.MethodPost) {
			reply(w, http.StatusUnauthorized, object{"message": "Bad credentials", "status": "401"})
			return
		}
		mux.ServeHTTP(w, r)
	})
}

func (g github) about(serve func(http.ResponseWriter, *http.Request, int)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		i, ok := g.Find(r.PathValue("login"))
		if id, err := strconv.Atoi(r.PathValue("id")); err == nil {
			i, ok = id/2, id%2 == 1 && id/2 < len(g.Accounts)
		}
		if !ok || g.Accounts[i].State == adaptertest.Deleted {
			reply(w, http.StatusNotFound, object{"message": "Not Found", "status": "404"})
			return
		}
		serve(w, r, i)
	}
}

func (g github) list(i int, name string) []int {
	if name == "followers" {
		return g.Accounts[i].Followers
	}
	return g.Accounts[i].Following
}

var userLinks = strings.Fields(`url avatar_url html_url followers_url following_url gists_url starred_url
	subscriptions_url organizations_url repos_url events_url received_events_url`)

func (g github) simpleUser(i int) object {
	user := object{"login": adaptertest.Handle(i), "id": 2*i + 1, "node_id": "U_" + strconv.Itoa(i), "type": "User", "site_admin": false}
	for _, key := range userLinks {
		user[key] = "https://github.example/" + adaptertest.Handle(i)
	}
	if user["gravatar_id"] = ""; g.Accounts[i].State == adaptertest.Hidden {
		user["type"] = "Organization"
	}
	return user
}

func (g github) user(i int) object {
	user, account := g.simpleUser(i), &g.Accounts[i]
	user["name"], user["company"], user["location"], user["hireable"] = nil, nil, "Oslo", nil
	user["bio"], user["email"], user["created_at"] = account.Bio, adaptertest.Email, account.Created
	user["blog"], user["public_repos"], user["public_gists"], user["updated_at"] = "", 0, 0, account.Created
	user["followers"], user["following"] = len(account.Followers)+account.Phantoms, len(account.Following)
	return user
}

func byPage[T any](w http.ResponseWriter, r *http.Request, list []T, render func(T) object) {
	at, size := number(r, "page", 1), min(number(r, "per_page", 30), 100)
	page, more := window(list, (at-1)*size, size)
	if more {
		addLink(w, r, "next", "page", at+1)
	}
	reply(w, http.StatusOK, each(page, render))
}

func (g github) since(w http.ResponseWriter, r *http.Request) {
	later, _ := window(g.All(), (number(r, "since", 0)+1)/2, len(g.Accounts))
	page, _ := window(g.Without(later, adaptertest.Deleted), 0, min(number(r, "per_page", 30), 100))
	reply(w, http.StatusOK, each(page, g.simpleUser))
}

func (g github) events(w http.ResponseWriter, r *http.Request, i int) {
	byPage(w, r, ownPosts(&g.Accounts[i]), func(post adaptertest.Post) object {
		return object{
			"id": strconv.FormatInt(post.Date.Unix(), 10), "type": "CommitCommentEvent", "public": true, "created_at": post.Date,
			"actor":   object{"id": 2*i + 1, "login": adaptertest.Handle(i), "gravatar_id": "", "url": "", "avatar_url": ""},
			"repo":    object{"id": 1, "name": "user0/birds", "url": ""},
			"payload": object{"action": "created", "comment": object{"body": post.Text}},
		}
	})
}

func ownPosts(account *adaptertest.Account) []adaptertest.Post {
	var posts []adaptertest.Post
	for _, post := range account.Posts {
		if !post.Repost {
			posts = append(posts, post)
		}
	}
	return posts
}

var connection = regexp.MustCompile(`(followers|following)\(first: ?(\d+)`)

// graphQL answers queries for user(login: $login). It does not parse them: it
// finds which connections they page through, and gives all of a user's fields.
func (g github) graphQL(w http.ResponseWriter, r *http.Request) {
	var query struct {
		Query     string
		Variables struct{ Login, After string }
	}
	if err := json.NewDecoder(r.Body).Decode(&query); err != nil {
		reply(w, http.StatusBadRequest, object{"message": "Problems parsing JSON"})
		return
	}
	if users := aliasedUser.FindAllStringSubmatch(query.Query, -1); users != nil {
		g.aliased(w, users)
		return
	}
	i, ok := g.Find(query.Variables.Login)
	if !ok || g.Accounts[i].State != adaptertest.Open {
		reply(w, http.StatusOK, object{"data": object{"user": nil}, "errors": []object{noSuchUser("user")}})
		return
	}
	user := g.node(i)
	for _, match := range connection.FindAllStringSubmatch(query.Query, -1) {
		name := match[1]
		size, _ := strconv.Atoi(match[2])
		offset, _ := strconv.Atoi(strings.TrimPrefix(query.Variables.After, "Y3"))
		page, more := window(g.Without(g.list(i, name), adaptertest.Deleted, adaptertest.Hidden), offset, size)
		list, _ := user[name].(object)
		list["nodes"] = each(page, g.node)
		list["pageInfo"] = object{"hasNextPage": more, "endCursor": "Y3" + strconv.Itoa(offset+len(page))}
	}
	reply(w, http.StatusOK, object{"data": object{"user": user}})
}

func noSuchUser(field string) object {
	return object{"type": "NOT_FOUND", "path": []string{field}, "message": "Could not resolve to a User with that login."}
}

var aliasedUser = regexp.MustCompile(`(\w+): user\(login: "([^"]*)"\)`)

// aliased answers a query for many users, given as their aliases and logins.
func (g github) aliased(w http.ResponseWriter, users [][]string) {
	data, problems := object{}, []object{}
	for _, user := range users {
		if i, ok := g.Find(user[2]); ok && g.Accounts[i].State == adaptertest.Open {
			data[user[1]] = g.node(i)
		} else {
			data[user[1]], problems = nil, append(problems, noSuchUser(user[1]))
		}
	}
	body := object{"data": data}
	if len(problems) > 0 {
		body["errors"] = problems
	}
	reply(w, http.StatusOK, body)
}

func (g github) node(i int) object {
	user := g.user(i)
	return object{
		"databaseId": user["id"], "login": user["login"], "name": nil, "bio": user["bio"], "company": nil,
		"location": user["location"], "isHireable": false, "createdAt": user["created_at"],
		"followers": object{"totalCount": user["followers"]}, "following": object{"totalCount": user["following"]},
	}
}
