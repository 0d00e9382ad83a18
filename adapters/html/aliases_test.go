package html_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/html"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/standin"
)

// ringOfTwelve is a site whose page n links to n-1 and n+1.
type ringOfTwelve struct {
	// link writes the address of one page as another shows it.
	link func(from, to int) string
	// number finds the page; the default reads the digits of the path, and 0 for none.
	number func(*http.Request) string
	head   string
	// before may answer in the page's place.
	before  func(http.ResponseWriter, *http.Request) bool
	profile string
	// mostRequests is what reading all twelve may take, without robots.txt.
	mostRequests int64
}

func plainLink(_, to int) string { return fmt.Sprint("/p", to) }

func (ring ringOfTwelve) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if w.Header().Set("Content-Type", "text/html"); ring.before != nil && ring.before(w, r) {
		return
	}
	path, _, _ := strings.Cut(r.URL.Path, ";")
	digits := strings.TrimFunc(path, func(c rune) bool { return c < '0' || c > '9' })
	if ring.number != nil {
		digits = ring.number(r)
	}
	n, _ := strconv.Atoi(digits)
	fmt.Fprintf(w, `<title>t</title>%s<p>Seen %d times</p><a href="%s">x</a> <a href="%s">x</a>`, ring.head, rand.Int(), ring.link(n, (n+1)%12), ring.link(n, (n+11)%12))
}

func TestOnePageUnderManyAddresses(t *testing.T) {
	session := func() string { return fmt.Sprintf("%016x7", rand.Uint64()) }
	cookieGate := func(turnAway http.HandlerFunc) func(http.ResponseWriter, *http.Request) bool {
		return func(w http.ResponseWriter, r *http.Request) bool {
			_, err := r.Cookie("seen")
			if err != nil {
				w.Header().Set("Set-Cookie", "seen=1; Path=/")
				turnAway(w, r)
			}
			return err != nil
		}
	}
	for name, ring := range map[string]ringOfTwelve{
		"session in the path": {link: func(_, to int) string { return fmt.Sprint("/p", to, ";jsessionid=", session()) }, mostRequests: 12},
		"and a pattern":       {link: func(_, to int) string { return fmt.Sprint("/p", to, ";jsessionid=", session()) }, profile: "/p{id}", mostRequests: 12},
		"campaign":            {link: func(from, to int) string { return fmt.Sprint("/p", to, "?utm_source=", from) }, mostRequests: 12},
		"ref that tracks":     {link: func(from, to int) string { return fmt.Sprint("/p", to, "?ref=", from) }, mostRequests: 14},
		"unknown session":     {link: func(_, to int) string { return fmt.Sprint("/p", to, "?visit=", session()) }, mostRequests: 14},
		"ref that chooses": {
			link:   func(_, to int) string { return fmt.Sprint("/item?ref=", to) },
			number: func(r *http.Request) string { return r.FormValue("ref") }, mostRequests: 14,
		},
		"index file": {link: func(from, to int) string {
			return fmt.Sprint("/p", to, "/", strings.Repeat("index.html", min(1, max(0, to-from))))
		}, mostRequests: 14},
		"canonical home": {
			link: func(_, to int) string { return strings.TrimSuffix(fmt.Sprint("/p", to), "p0") },
			head: `<link rel=canonical href="/">`, mostRequests: 13,
		},
		"home under another name": {link: plainLink, head: `<link rel=canonical href="/">`, mostRequests: 13},
		"meta refresh": {
			link: func(from, to int) string {
				return map[bool]string{false: plainLink(from, to), true: "/old"}[from == 2 && to == 3]
			},
			before: func(w http.ResponseWriter, r *http.Request) bool {
				if r.URL.Path == "/old" {
					fmt.Fprint(w, `<meta name=robots content=noindex><meta http-equiv=Refresh content="0; URL='/p3'"><a href="/p3">Moved</a>`)
				}
				return r.URL.Path == "/old"
			}, mostRequests: 14,
		},
		"refreshes that are no move": {link: plainLink, head: `<noscript><meta http-equiv=refresh content="0;url=/nojs"></noscript><meta http-equiv=refresh content="900;url=/out">`, mostRequests: 12},
		"cookie by redirect":         {link: plainLink, before: cookieGate(func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, r.URL.Path, http.StatusFound) }), mostRequests: 13},
		"cookie by refresh":          {link: plainLink, before: cookieGate(standin.Fixed(http.StatusOK, `<meta http-equiv=refresh content=0>`).ServeHTTP), mostRequests: 13},
	} {
		var requests atomic.Int64
		mux := http.NewServeMux()
		mux.Handle("/robots.txt", http.NotFoundHandler())
		mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) { requests.Add(1); ring.ServeHTTP(w, r) })
		site := standin.Open(t, html.New, config.Site{BaseURL: standin.Serve(t, mux), HTML: config.HTML{Profile: ring.profile}}, "")
		asked, pages := map[string]bool{}, map[string]bool{}
		for queue := []string{ring.link(0, 1)}; len(queue) > 0 && len(asked) < 50; queue = queue[1:] {
			if asked[queue[0]] {
				continue
			}
			page := standin.Read(t, site, adapters.Request{ID: queue[0]})
			asked[queue[0]], asked[page.Profile.ID], pages[page.Profile.ID] = true, true, true
			for _, chunk := range page.Chunks {
				for _, entry := range chunk.Entries {
					queue = append(queue, entry.ID)
				}
			}
		}
		if len(pages) != 12 || pages[""] || requests.Load() > ring.mostRequests {
			t.Errorf("%s: %d requests found %d pages: %v", name, requests.Load(), len(pages), pages)
		}
	}
}

func TestACookieFromADetourDoesNotChangeOtherPages(t *testing.T) {
	site := standin.Open(t, html.New, config.Site{BaseURL: standin.Serve(t, ringOfTwelve{link: plainLink, before: func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == "/french" {
			w.Header().Set("Set-Cookie", "lang=fr")
			http.Redirect(w, r, "/p0", http.StatusFound)
		} else if r.URL.Path == "/p1" && r.Header.Get("Cookie") != "" {
			t.Errorf("another page got the cookie %q", r.Header.Get("Cookie"))
		}
		return r.URL.Path == "/french"
	}})}, "")
	if got := standin.Read(t, site, adapters.Request{ID: "/french"}).Profile.ID; got != "/p0" {
		t.Errorf("the detour led to %q", got)
	}
	standin.Read(t, site, adapters.Request{ID: "/p1"})
}

func TestAChallengeIsNoPage(t *testing.T) {
	challenge := standin.Fixed(http.StatusOK, `<html><title>Just a moment...</title><meta name=robots content="noindex,nofollow"><a href="/help">Why?</a>`)
	open := func(server http.Handler) adapters.Site {
		return standin.Open(t, html.New, config.Site{BaseURL: standin.Serve(t, server)}, "")
	}
	if page := standin.Read(t, open(standin.After(challenge, challenge, ringOfTwelve{link: plainLink})), adapters.Request{ID: "/p1"}); len(page.Chunks) != 1 || len(page.Chunks[0].Entries) != 2 {
		t.Errorf("got %+v, want the page behind it", page)
	}
	if page, err := open(challenge).Read(t.Context(), adapters.Request{ID: "/p1"}); err == nil || !strings.Contains(err.Error(), "check for browsers") {
		t.Errorf("one that stays gives %+v and %v", page, err)
	}
}
