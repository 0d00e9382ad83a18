package jsonapi_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/adaptertest"
	"github.com/crawlsample/crawlsample/adapters/jsonapi"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/standin"
)

func describe(t testing.TB, baseURL, keys string) config.Site {
	t.Helper()
	site, err := config.ParseSite("test.yaml", []byte("adapter: json\nbase_url: "+baseURL+"\n"+keys))
	if err != nil {
		t.Fatal(err)
	}
	return site
}

func open(t testing.TB, baseURL, keys string) *jsonapi.Site {
	t.Helper()
	return standin.Open(t, jsonapi.New, describe(t, baseURL, keys), standin.Token)
}

// api serves friends in pages of at most 40, and says in every usual way how they go on.
func api(n *adaptertest.Network) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /v1/users/{name}/", func(w http.ResponseWriter, r *http.Request) {
		i, ok := n.Find(r.PathValue("name"))
		if !ok || n.Accounts[i].State == adaptertest.Deleted {
			http.NotFound(w, r)
			return
		}
		account, friends := &n.Accounts[i], n.Without(n.Neighbors(i), adaptertest.Deleted)
		body := map[string]any{"id": adaptertest.Handle(i), "about": account.Bio, "joined": account.Created.Unix(), "total": len(friends), "private": account.State == adaptertest.Hidden}
		if strings.HasSuffix(r.URL.Path, "/friends") {
			body = friendsPage(w, r, friends)
		}
		_ = json.NewEncoder(w).Encode(body)
	})
	return mux
}

func friendsPage(w http.ResponseWriter, r *http.Request, friends []int) map[string]any {
	size := 40
	if r.FormValue("all") != "" {
		size = len(friends)
	}
	page, _ := strconv.Atoi(r.FormValue("p"))
	from, _ := strconv.Atoi(r.FormValue("offset"))
	from = min(from+page*size, len(friends))
	to := min(from+size, len(friends))
	ids, edges := []string{}, []map[string]any{}
	for _, friend := range friends[from:to] {
		ids, edges = append(ids, adaptertest.Handle(friend)), append(edges, map[string]any{"node": map[string]string{"id": adaptertest.Handle(friend)}})
	}
	body := map[string]any{"ids": ids, "edges": edges, "total": len(friends), "end": to, "more": to < len(friends), "cursor": 0}
	if to < len(friends) {
		body["cursor"], body["next"] = to, fmt.Sprintf("https://127.0.0.1:1%s?offset=%d", r.URL.Path, to) // as behind a proxy
		if r.FormValue("link") != "" {
			w.Header().Set("Link", fmt.Sprintf(`<?link=1&offset=%d>; rel="next"`, to))
		}
	}
	return body
}

func TestConformanceInEveryStyleOfPaging(t *testing.T) {
	for name, list := range map[string]string{
		"none":              `url: "/users/{id}/friends?all=1", items: $.ids, paging: none`,
		"cursor":            `url: "/users/{id}/friends", items: "$.edges[*].node", paging: {style: cursor, param: offset, next: $.cursor}`,
		"cursor and flag":   `url: "/users/{id}/friends", items: "$.ids[*]", paging: {style: cursor, param: offset, next: $.end, more: $.more}`,
		"link":              `url: "/users/{id}/friends?link=1", items: $.ids, paging: link`,
		"url":               `url: "/users/{id}/friends", items: $.ids, paging: {style: url, next: $.next}`,
		"page, size capped": `url: "/users/{id}/friends", items: $.ids, paging: {style: page, param: p, first: 0, size: 100, size_param: limit}`,
		"offset and total":  `url: "/users/{id}/friends", items: $.ids, paging: {style: offset, total: $.total}`,
		"random":            `url: "/users/{id}/friends", items: $.ids, count: $.total, paging: {style: offset, size: 40, random: true}`,
	} {
		keys := "profile: /users/{id}/\nmutual: true\nlists: {friends: {" + list + "}}\n" +
			"fields: {bio: $.about, created: $.joined}\nwalls: [{path: $.private, wall: hidden}]"
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			adaptertest.Run(t, adaptertest.Subject{
				Serve: api, Garbage: true, Closed: []adaptertest.State{adaptertest.Deleted, adaptertest.Hidden},
				Open: func(t *testing.T, _ *adaptertest.Network, baseURL string) adapters.Site {
					return open(t, baseURL+"/v1/", keys)
				},
			})
		})
	}
}

const plain = "profile: /users/{id}\npaging: none\nlists: {friends: {url: \"/friends?of={id}\", items: $.users}}\n"

var firstPage = adapters.Request{Kind: adapters.KindList, ID: "ann"}

func TestLowerPageSizeIsRefusedForRandomPages(t *testing.T) {
	site := open(t, standin.Serve(t, api(adaptertest.Small()))+"/v1", `profile: /users/{id}/
lists: {friends: {url: "/users/{id}/friends", items: $.ids, paging: {style: offset, size: 100, random: true, total: $.total}}}`)
	standin.Refuses(t, site, adapters.Request{Kind: adapters.KindList, ID: "user0"}, "40 entries a page, not 100")
}

func TestEmptyListsAndRepliesWithoutOne(t *testing.T) {
	for body, empty := range map[string]bool{
		`{"users":[]}`: true, `{"users":null}`: true, `{}`: true, "\uFEFF" + `{"users":[null]}`: true,
		`{"error":"busy"}`: false, `{"users":"none"}`: false, `{"users":[{"name":"bo"}]}`: false, `[]`: false, ``: false,
		`{"users":[]} trailing`: false,
	} {
		page, err := open(t, standin.Serve(t, standin.Fixed(http.StatusOK, body)), plain).Read(t.Context(), firstPage)
		if (err == nil) != empty || empty && len(page.Chunks[0].Entries) > 0 {
			t.Errorf("%.40s: got %+v and %v", body, page, err)
		}
	}
}

func TestReplyWithTooManyValues(t *testing.T) {
	body := `{"users":[` + strings.Repeat("1,", jsonapi.MaxValues) + `1]}`
	if page := standin.Read(t, open(t, standin.Serve(t, standin.Fixed(http.StatusOK, body)), plain), firstPage); page.Profile.Wall != adapters.Unreachable {
		t.Errorf("got the wall %v", page.Profile.Wall)
	}
}

func TestIDsStayInTheirPlace(t *testing.T) {
	const id = "a/b?c=d&e#f {ref} %2F+é"
	server := standin.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked := r.FormValue("of") + strings.TrimPrefix(strings.TrimPrefix(r.URL.Path, "/friends"), "/users/")
		if strings.Count(r.URL.EscapedPath(), "/") > 2 || len(r.URL.Query()) > 1 {
			t.Errorf("the request was %s", r.URL)
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"id": asked, "users": []string{asked}})
	}))
	site := open(t, server, plain)
	profile, list := standin.Read(t, site, adapters.Request{ID: id}), standin.Read(t, site, adapters.Request{Kind: adapters.KindList, ID: id})
	if profile.Profile.ID != id || list.Chunks[0].Entries[0].ID != id {
		t.Errorf("the server read %+v and %+v", profile, list)
	}
}

func TestFieldTypes(t *testing.T) {
	const account = `{"id":12345678901234567890,"n":"7.5","ms":1709251200000,"day":"2024-03-01","bad":"soon","off":"false",
		"html":"<p>A<script>x()</script> &lt;b&gt;</p>","tags":[{"v":"x"},{"v":2}],"mail":"a@b.example","null":null}`
	site := open(t, standin.Serve(t, standin.Fixed(http.StatusOK, account)), plain+`fields:
  followers: $.n
  created: $.ms
  last_post: $.day
  unreadable: {path: $.bad, type: time}
  bot: $.off
  about: {path: $.html, type: html}
  tags: {path: "$.tags[*].v", type: list}
  tagged: {path: "$.tags[*].v", is: [2]}
  at_b: {path: $.mail, matches: '@b\.'}
  second: [$.null, $.absent, $.n]
  fallback: {path: $.null, type: number, default: 3}
  lang: $.null
  bio: $.absent`)
	profile, got := standin.Read(t, site, adapters.Request{ID: "ann"}).Profile, ""
	for name, v := range profile.Fields.All() {
		got += fmt.Sprint(" ", name, "=", []any{nil, v.Text, v.Number, v.Bool, v.Time.Unix(), v.List}[v.Type])
	}
	const want = " about=A <b> at_b=true bio= bot=false created=1709251200 fallback=3 followers=7.5 last_post=1709251200 second=7.5 tagged=true tags=[x 2]"
	if got != want || profile.ID != "12345678901234567890" {
		t.Errorf("account %s:\n got%s\nwant%s", profile.ID, got, want)
	}
}

func TestTokenHeadersAndLookup(t *testing.T) {
	server := standin.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Api-Key") != standin.Token || r.Header.Get("X-Version") != "2" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		fmt.Fprintf(w, `[{"id":%q}]`, r.URL.RawQuery)
	}))
	keys := plain + "token_env: KEY\nauth: 'X-Api-Key: {token}'\nheaders: {X-Version: 2}\nlookup: {url: \"/users?ids={ids}\", size: 9}"
	lookup := adapters.Request{Kind: adapters.KindLookup, IDs: []string{"a b", "c"}}
	if got := standin.Read(t, open(t, server, keys), lookup).Chunks[0].Entries[0].ID; got != "ids=a+b,c" {
		t.Errorf("the query was %s", got)
	}
	standin.Refuses(t, standin.Open(t, jsonapi.New, describe(t, server, keys), ""), lookup, "needs a token", "$KEY")
	standin.Refuses(t, open(t, standin.Serve(t, http.NotFoundHandler()), keys), lookup, "has no lookup")
}

func TestFaultsInTheDescription(t *testing.T) {
	const friends = "profile: /u/{id}\nlists: {friends: \"/u/{id}/friends\"}\n"
	for keys, want := range map[string]string{
		"":                                    "profile: needs a URL",
		"profile: /users/me":                  "profile: the URL needs {id}",
		"profile: /users/{name}":              "{name} is not a placeholder",
		"profile: https://{id}.example/":      "only after the host",
		"profile: /u/{ref}":                   "go together",
		friends:                               "lists: friends: paging: say how",
		friends + "paging: pages":             `style "pages"`,
		friends + "paging: cursor":            "next",
		plain + "id: id":                      `id: "id" is not a JSONPath`,
		plain + "entries_show: [bios]":        "entries_show",
		plain + "entries_show: counts":        "needs count",
		plain + "fields: {degree: $.d}":       "fields: degree",
		plain + "fields: {m: $.user.email}":   "e-mail",
		plain + "walls: [{path: $.x}]":        "walls: rule 1",
		plain + "auth: Bearer abc":            "auth",
		plain + "headers: {authorization: x}": "never written",
		plain + "posts: {url: \"/p/{id}\"}":   "posts: text",

		plain + "fields: {a: {path: $.a, type: int}}": `type "int"`,
		plain + "walls: [{status: 503, wall: gone}]":  "may pass",
		plain + "lookup: {url: \"/users?ids={ids}\"}": "needs size",
	} {
		_, err := jsonapi.New(describe(t, "http://127.0.0.1", keys), standin.Options(""))
		if !adapters.IsBadInput(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngave %v, want %q", keys, err, want)
		}
	}
}

func TestTemplateHoldsWithEveryKeyUncommented(t *testing.T) {
	_, optional, _ := strings.Cut(jsonapi.Template, "# entries_show")
	var keys []string
	for line := range strings.Lines("# entries_show" + optional) {
		if line = strings.TrimPrefix(line, "# "); !strings.HasPrefix(line, "Accounts") {
			keys = append(keys, line)
		}
	}
	site, err := config.ParseSite("template", []byte(jsonapi.Template+strings.Join(keys, "")))
	if err != nil {
		t.Fatal(err)
	}
	if traits := standin.Open(t, jsonapi.New, site, "").Traits(); !traits.Posts || !traits.EntryCounts || traits.LookupSize == 0 {
		t.Errorf("got %+v", traits)
	}
}

func TestAKeyInAnAddressIsInNoMessage(t *testing.T) {
	const key = "hunter2hunter2"
	site := open(t, standin.Serve(t, standin.Fixed(http.StatusBadGateway, "")), "profile: /users/{id}?key="+key)
	if _, err := site.Read(t.Context(), adapters.Request{ID: "ann"}); err == nil || strings.Contains(err.Error(), key) || !strings.Contains(err.Error(), "/users/ann") {
		t.Errorf("got %v", err)
	}
}
