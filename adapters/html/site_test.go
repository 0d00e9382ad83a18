package html_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/adaptertest"
	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/adapters/html"
	"github.com/crawlsample/crawlsample/config"
)

func build(baseURL, keys string) (*html.Site, error) {
	site, err := config.ParseSite("site.yaml", []byte("adapter: html\nbase_url: "+baseURL+"\n"+keys))
	if err != nil {
		return nil, err
	}
	return html.New(site, fetch.Options{FirstRetry: time.Millisecond, Getenv: func(string) string { return "session=0123456789" }})
}

func open(t testing.TB, baseURL, keys string) *html.Site {
	t.Helper()
	site, err := build(baseURL, keys)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(site.Close)
	return site
}

func serve(t testing.TB, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// pages serves bodies by path and query. Header lines may come first, ended by
// an empty line, and HOST stands for the server's own.
func pages(t testing.TB, bodies map[string]string) string {
	t.Helper()
	return serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, found := bodies[r.URL.RequestURI()]
		if !found {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", "text/html")
		body = strings.ReplaceAll(body, "HOST", r.Host)
		if head, rest, found := strings.Cut(body, "\n\n"); found {
			for line := range strings.SplitSeq(head, "\n") {
				name, value, _ := strings.Cut(line, ": ")
				w.Header().Set(name, value)
			}
			body = rest
		}
		if w.Header().Get("Location") != "" {
			w.WriteHeader(http.StatusFound)
		}
		_, _ = io.WriteString(w, body)
	})
}

func read(t testing.TB, site adapters.Site, req adapters.Request) adapters.Page {
	t.Helper()
	page, err := site.Read(t.Context(), req)
	if err != nil {
		t.Fatal(err)
	}
	return page
}

func links(page adapters.Page) (ids []string) {
	for _, chunk := range page.Chunks {
		for _, entry := range chunk.Entries {
			ids = append(ids, entry.ID)
		}
	}
	return ids
}

// forum shows a network with paged lists and a directory.
func forum(n *adaptertest.Network) http.Handler {
	list := func(w http.ResponseWriter, r *http.Request, accounts []int) {
		from, _ := strconv.Atoi(r.FormValue("from"))
		if page, err := strconv.Atoi(r.FormValue("page")); err == nil {
			from = min(25*(page-1), len(accounts))
		}
		fmt.Fprint(w, `<html><nav><a href="/u/user0/following">not a member</a></nav><ul class="people">`)
		for _, i := range accounts[from:min(from+25, len(accounts))] {
			fmt.Fprintf(w, `<li><a href="/u/%s/?sid=%d">profile</a> <a href="/help">?</a>`, adaptertest.Handle(i), from)
		}
		if fmt.Fprint(w, "</ul>"); from+25 < len(accounts) {
			fmt.Fprintf(w, `<a rel="nofollow next" href="?from=%d">more</a>`, from+25)
		}
	}
	mux := http.NewServeMux()
	mux.HandleFunc("/members", func(w http.ResponseWriter, r *http.Request) { list(w, r, n.All()) })
	account := func(w http.ResponseWriter, r *http.Request) {
		i, known := n.Find(r.PathValue("name"))
		if !known || n.Accounts[i].State == adaptertest.Deleted {
			http.NotFound(w, r)
			return
		}
		a := n.Accounts[i]
		if a.State == adaptertest.OptedOut {
			w.Header().Set("X-Robots-Tag", "noindex")
		}
		if r.PathValue("list") == "followers" {
			list(w, r, a.Followers)
			return
		}
		fmt.Fprintf(w, `<html><p class="bio">%s</p><i id="bot">%t</i><time datetime="%s">long ago</time>`,
			strings.NewReplacer("&", "&amp;", "<", "&lt;").Replace(a.Bio), a.Bot, a.Created.Format(time.RFC3339))
		list(w, r, a.Following)
	}
	mux.HandleFunc("/u/{name}", account)
	mux.HandleFunc("/u/{name}/{list}", account)
	return mux
}

func TestConformance(t *testing.T) {
	const common = "profile: /u/{id}\nlinks: .people\nfields: {bio: .bio, created: time, bot: {selector: '#bot', type: bool}}\n"
	for name, keys := range map[string]string{
		"links on the profile": common + "next: a[rel~=next]",
		"lists and directory":  common + "lists: ['/u/{id}/followers', 'u/{id}/following']\ndirectory: /members",
		"numbered directory":   common + "next: a[rel~=next]\ndirectory: /members?page={page}",
	} {
		t.Run(name, func(t *testing.T) {
			adaptertest.Run(t, adaptertest.Subject{
				Serve: forum,
				Open: func(t *testing.T, _ *adaptertest.Network, baseURL string) adapters.Site {
					return open(t, baseURL, keys)
				},
				Closed: []adaptertest.State{adaptertest.Deleted, adaptertest.OptedOut},
				Names: func(baseURL string, i int) []string {
					return []string{adaptertest.Handle(i), baseURL + "/u/" + adaptertest.Handle(i) + "/#top", "u/" + adaptertest.Handle(i)}
				},
			})
		})
	}
}

func TestLinksAreResolvedAsABrowserWould(t *testing.T) {
	site := open(t, pages(t, map[string]string{
		"/docs/a/": `<a href="b#one"></a><a href=" b#two "></a><a href="#top"></a><a href=""></a><a name="x"></a>
			<a href="../%7ec%2f%c3%a9"></a><a href="/docs/~c%2Fé"></a><a href="HTTP://HOST/docs/./d?x=1&amp;y"></a><a href="..\e"></a>
			<map><area href="f"></map><noscript><a href="100%"></a></noscript>
			<a href="/outside"></a><a href="//other.example/docs/g"></a><a href="mailto:ann@example.org"></a><a href="javascript:go()"></a>
			<a href="ftp://HOST/docs/h"></a><a rel="ugc NoFollow" href="i"></a><link rel="stylesheet" href="j"><!-- <a href="k"> -->
			<a href="http://[bad"></a><a href="` + strings.Repeat("l", 3000) + `"></a>`,
		"/docs/based": `<base target="x"><base href="/docs/other/"><base href="/docs/ignored/"><a href="m"></a>`,
		"/docs/moved": "Location: /docs/a/\n\n",
	})+"/docs", "")
	want := []string{"/docs/a/b", "/docs/~c%2F%C3%A9", "/docs/d?x=1&y", "/docs/e", "/docs/a/f", "/docs/a/100%25"}
	for _, name := range []string{"/docs/a/", "a/", "/a/", "moved"} {
		if page := read(t, site, adapters.Request{ID: name}); page.Profile.ID != "/docs/a/" || !slices.Equal(links(page), want) {
			t.Errorf("%s is %s, with links\n%q, want\n%q", name, page.Profile.ID, links(page), want)
		}
	}
	if got := links(read(t, site, adapters.Request{ID: "based"})); !slices.Equal(got, []string{"/docs/other/m"}) {
		t.Errorf("with <base>: %q", got)
	}
	if got := site.DefaultStarts(); !slices.Equal(got, []string{"/docs/"}) {
		t.Errorf("starts at %q", got)
	}
}

func TestOnePageUnderSeveralAddresses(t *testing.T) {
	site := open(t, pages(t, map[string]string{
		"/a?print":   `<link rel="Canonical" href="/a"><a href="/only-some"></a>`,
		"/a?header":  "Link: </style;a,b>; rel=preload, <http://HOST/a>; rel=\"canonical\"\n\n",
		"/elsewhere": `<link rel="canonical" href="https://other.example/a">`,
		"/comment":   `<p>A visitor wrote: <link rel="canonical" href="/a">`,
	}), "")
	for name, want := range map[string]string{"/a?print": "/a", "/a?header": "/a", "/elsewhere": "/elsewhere", "/comment": "/comment"} {
		if page := read(t, site, adapters.Request{ID: name}); page.Profile.ID != want || links(page) != nil {
			t.Errorf("%s is %s with links %q, want %s", name, page.Profile.ID, links(page), want)
		}
	}
}

func TestWalls(t *testing.T) {
	site := open(t, pages(t, map[string]string{
		"/":           "",
		"/robots.txt": "\ufeffUser-agent: *\nDisallow: /private",
		"/private":    "", "/to-private": "Location: /private\n\n",
		"/noindex":  `<meta name="ROBOTS" content="follow, NoIndex">`,
		"/nofollow": `<meta name="crawlsample" content="nofollow">`,
		"/header":   "X-Robots-Tag: max-snippet: 5, none\n\n",
		"/for-us":   "X-Robots-Tag: otherbot: all, crawlsample: noindex\n\n",
		"/not-us":   "X-Robots-Tag: otherbot: nofollow, noindex\n\n<meta name=otherbot content=none><meta name=robots content='max-image-preview:none'>",
		"/pdf":      "Content-Type: application/pdf\n\n" + strings.Repeat("<a href=x>", 1000),
		"/away":     "Location: http://other.example/\n\n",
		"/loop":     "Location: /loop\n\n",
		"/deep":     strings.Repeat("<div>", 100_000),
		"/wide":     strings.Repeat("<p>", 1_100_000),
		"/copies":   "<p>" + repeatf("<b x=%d>", 400) + strings.Repeat("<p>x", 30_000),
		"/base":     "<base href=/" + strings.Repeat("b", 100_000) + "/>" + repeatf("<a href=%d></a>", 20_000),
		"/large":    repeatf("<p><b><a href=/%d>x</a></b>", 20_000),
	}), "")
	for name, want := range map[string]adapters.Wall{
		"/missing": adapters.Gone, "/private": adapters.OptedOut, "/to-private": adapters.OptedOut,
		"/noindex": adapters.OptedOut, "/nofollow": adapters.OptedOut, "/header": adapters.OptedOut, "/for-us": adapters.OptedOut,
		"/not-us": adapters.NoWall, "/large": adapters.NoWall,
		"/pdf": adapters.OutOfScope, "/away": adapters.OutOfScope, "http://other.example/": adapters.OutOfScope,
		"/loop": adapters.Unreachable, "/deep": adapters.Unreachable, "/wide": adapters.Unreachable,
		"/copies": adapters.Unreachable, "/base": adapters.Unreachable,
	} {
		if page := read(t, site, adapters.Request{ID: name}); page.Profile.Wall != want || want != adapters.NoWall && len(page.Chunks) > 0 {
			t.Errorf("%s is %v, want %v", name, page.Profile.Wall, want)
		}
	}
}

func repeatf(format string, n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func TestCharsets(t *testing.T) {
	bodies := map[string]string{
		"/undeclared": strings.Repeat(" ", 2000) + "<title>café</title>",
		"/bom":        "Content-Type: text/html; charset=latin1\n\n\ufeff<title>café</title>",
		"/header":     "Content-Type: text/html; charset=iso-8859-1\n\n<title>caf\xe9</title>",
		"/meta":       "<meta charset=macintosh><title>caf\x8e</title>",
		"/both":       "Content-Type: text/html; charset=iso-8859-1\n\n<meta charset=koi8-r><title>caf\xe9</title>",
		"/utf16":      "\xff\xfe<\x00t\x00i\x00t\x00l\x00e\x00>\x00c\x00a\x00f\x00\xe9\x00",
	}
	site := open(t, pages(t, bodies), "")
	for name := range bodies {
		if got := read(t, site, adapters.Request{ID: name}).Profile.Fields.Get("title").Text; got != "café" {
			t.Errorf("%s: %q", name, got)
		}
	}
}

func TestFields(t *testing.T) {
	number := func(x float64) adapters.Value { return adapters.Value{Type: adapters.Number, Number: x} }
	text := func(s string) adapters.Value { return adapters.Value{Type: adapters.Text, Text: s} }
	for _, c := range []struct {
		rule, body string
		want       adapters.Value
	}{
		{"p", "<p> one\n <b>t</b>wo<br>three<script>x</script><p>second", text("one two three")},
		{"body\u00a0p", "<p>x", text("x")},
		{"p", "<p></p>", text("")}, {"p", "", adapters.Value{}},
		{"p", "<p> 42 ", number(42)}, {"p", "<p>-1,234.5", number(-1234.5)}, {"p", "<p>12&nbsp;345", number(12345)},
		{"p", "<p>01234", text("01234")}, {"p", "<p>NaN", text("NaN")}, {"p", "<p>12345678901234567890", text("12345678901234567890")},
		{"{selector: p, type: text}", "<p>42", text("42")},
		{"{selector: p, type: number}", "<p>Posts: 1,234 (3 a day)", number(1234)},
		{"{selector: p, type: number}", "<p>top-10", number(10)}, {"{selector: p, type: number}", "<p>1.1k fans", number(1100)},
		{"{selector: p, type: number}", "<p>1,5", number(1.5)}, {"{selector: p, type: number}", "<p>none", adapters.Value{}},
		{"{selector: p, attr: data-N}", "<p data-n=7>", number(7)}, {"{selector: p, attr: lang}", "<p>", adapters.Value{}},
		{"{selector: p, type: number}", "<p>1.2 million", number(1.2e6)}, {"{selector: p, type: number}", "<p>1.234", adapters.Value{}},
		{"p", "<html lang=de-AT><p>1.234", number(1234)}, {"p", "<html lang=en><p>1.234", number(1.234)},
		{"p", "<html lang=fr><p>1,234", adapters.Value{}}, {"{selector: p, attr: title}", "<p title=1.234>", number(1.234)},
		{"meta", "<meta content=about>", text("about")},
		{"{selector: p, type: bool}", "", adapters.Value{Type: adapters.Bool}},
		{"{selector: p, type: bool}", "<p>", adapters.Value{Type: adapters.Bool, Bool: true}},
		{"{selector: p, type: list}", "<p>a<p>b", adapters.Value{Type: adapters.TextList, List: []string{"a", "b"}}},
		{"{selector: p, type: time}", "<p>Mar 4, 2020", adapters.Value{Type: adapters.Time, Time: time.Date(2020, 3, 4, 0, 0, 0, 0, time.UTC)}},
		{"{selector: p, type: time}", "<p>03/04/2020", adapters.Value{}},
	} {
		site := open(t, pages(t, map[string]string{"/": c.body}), "fields:\n  x: "+c.rule)
		if got := read(t, site, adapters.Request{ID: "/"}).Profile.Fields.Get("x"); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s on %q: got %+v, want %+v", c.rule, c.body, got, c.want)
		}
	}
}

func TestForumWithQueries(t *testing.T) {
	site := open(t, pages(t, map[string]string{
		"/m.php?mode=view&u=a%26b":  "",
		"/of/a&b?tab=friends":       `<a href="/m.php?sid=1&u=x%2F..%3Fy&mode=view"></a><a href="/m.php?mode=mail&u=9"></a><a href="/m.php?mode=view"></a>`,
		"/of/x%2Fy%3Fz?tab=friends": "Location: /login\n\n",
		"/m.php?mode=view&u=shy":    "Location: /login\n\n",
		"/login":                    `Our newest member is <a href="/m.php?mode=view&u=9">`,
	}), "profile: /m.php?mode=view&u={id}\nlists: /of/{id}?tab=friends\ndirectory: /gone")
	id := read(t, site, adapters.Request{ID: "a&b"}).Profile.ID
	if got := links(read(t, site, adapters.Request{Kind: adapters.KindList, ID: id})); !slices.Equal(got, []string{"/m.php?mode=view&u=x%2F..%3Fy"}) {
		t.Errorf("the friends of %s: %q", id, got)
	}
	for _, req := range []adapters.Request{{ID: "shy"}, {Kind: adapters.KindList, ID: "/m.php?mode=view&u=x%2Fy%3Fz"}} {
		if page := read(t, site, req); page.Profile.Wall != adapters.Hidden {
			t.Errorf("%+v leads to the login page, but gave %+v", req, page)
		}
	}
	if page := read(t, site, adapters.Request{Kind: adapters.KindIndex}); page.Profile.Wall != adapters.Gone || site.Traits().Lists[0].Name != "friends" {
		t.Errorf("a missing directory gave %+v; lists %v", page, site.Traits().Lists)
	}
}

func TestExpiredLoginIsNeverAPage(t *testing.T) {
	for name, stranger := range map[string]http.HandlerFunc{
		"guest page": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>Please log in") },
		"404":        http.NotFound,
		"sign-on":    http.RedirectHandler("https://login.example/", http.StatusFound).ServeHTTP,
		"403":        func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) },
	} {
		var expired atomic.Bool
		site := open(t, serve(t, func(w http.ResponseWriter, r *http.Request) {
			switch {
			case r.URL.Path == "/robots.txt" || r.URL.Path == "/deleted":
				http.NotFound(w, r)
			case expired.Load() || r.Header.Get("Cookie") != "session=0123456789":
				stranger(w, r)
			default:
				fmt.Fprint(w, `<html><a class="out" href="/logout"></a><a class="friend" href="/b"></a>`)
			}
		}), "cookie_env: COOKIE\nlinks: .friend\nlogged_in: .out")
		if got := links(read(t, site, adapters.Request{ID: "/a"})); !slices.Equal(got, []string{"/b"}) || read(t, site, adapters.Request{ID: "/deleted"}).Profile.Wall != adapters.Gone {
			t.Fatalf("%s: while logged in: %q", name, got)
		}
		expired.Store(true)
		if page, err := site.Read(t.Context(), adapters.Request{ID: "/b"}); err == nil || !strings.Contains(err.Error(), "fresh cookie in $COOKIE") {
			t.Errorf("%s: got %+v, %v", name, page, err)
		}
	}
}

func TestBadKeys(t *testing.T) {
	for keys, words := range map[string]string{
		"links: 'a['":                         "links: \"a[\" is not a CSS selector",
		"fields:\n  bio: #bio":                "needs quotes",
		"fields: {id: p}":                     "taken",
		"fields: {x: {selector: p, type: f}}": "not text, number",
		"cookie_env: C\nlogged_in: p":         "needs links",
		"cookie_env: C\nlinks: a":             "needs logged_in",
		"lists: /u/{id}/f":                    "needs profile",
		`profile: ^/u/\d+$`:                   "not a regular expression",
		"profile: /u/":                        "{id}",
		"profile: /u/{id}\nlists: /f/{name}":  "{name} is not in profile",
		"directory: /m\ndirectory_members: x": "type: bool",
		"directory: /m?p={n}":                 "first page",
	} {
		if _, err := build("https://forum.example", keys); !adapters.IsBadInput(err) || !strings.Contains(err.Error(), words) {
			t.Errorf("%q: got %v, want %q", keys, err, words)
		}
	}
}

func TestTemplateWithEveryKey(t *testing.T) {
	everything := html.Template
	for _, key := range []string{"joined", "profile", "lists", "directory", "threads", "cookie_env", "logged_in", "max_", "timeout"} {
		everything = strings.ReplaceAll(everything, "# "+key, key)
	}
	for _, text := range []string{html.Template, everything} {
		site, err := config.ParseSite("template", []byte(text))
		if err == nil {
			_, err = html.New(site, fetch.Options{})
		}
		if err != nil {
			t.Error(err)
		}
	}
}

func Example() {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<html><p class="vote">yes</p><a href="bo#top">Bo</a> <a href="https://elsewhere.example">away</a>`)
	}))
	defer server.Close()
	file, _ := config.ParseSite("site.yaml", []byte("{adapter: html, fields: {opinion: .vote}}"))
	file.BaseURL = server.URL
	site, _ := html.New(file, fetch.Options{})
	page, err := site.Read(context.Background(), adapters.Request{ID: "/people/ann"})
	fmt.Println(page.Profile.Fields.Get("opinion").Text, page.Chunks[0].Entries[0].ID, err)
	// Output: yes /people/bo <nil>
}
