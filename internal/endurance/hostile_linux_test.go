package endurance

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/crawlsample/crawlsample/internal/standin"
)

// hostileMegabytes caps the memory of a crawl that meets hostile replies.
const hostileMegabytes = 600

var bomb = sync.OnceValue(func() []byte {
	var packed bytes.Buffer
	zip := gzip.NewWriter(&packed)
	_, _ = zip.Write(bytes.Repeat([]byte(" "), 1<<20))
	_ = zip.Close()
	return bytes.Repeat(packed.Bytes(), 1000) // gzip members join
})

func hostileReplies(kind, opening, item string) map[string]fault {
	return map[string]fault{
		"endless body": func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
			w.Header().Set("Content-Type", kind)
			for block, err := bytes.Repeat([]byte(" "), 1<<16), error(nil); err == nil; {
				_, err = w.Write(block)
			}
		},
		"bomb": func(w http.ResponseWriter, r *http.Request, site http.Handler) {
			w.Header().Set("Content-Encoding", "gzip")
			answer(http.StatusOK, kind, string(bomb()))(w, r, site)
		},
		"deep nesting": answer(http.StatusOK, kind, strings.Repeat(opening, 100_000)),
		"many values":  answer(http.StatusOK, kind, opening+strings.Repeat(item, 2_000_000)),
		"redirect loop": func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
			http.Redirect(w, r, r.URL.Path+"?"+r.URL.RawQuery+"x", http.StatusFound)
		},
	}
}

// Eight accounts in a row, so all that are in flight, send the same hostile reply.
func TestHostileRepliesMeetALimit(t *testing.T) {
	replies := map[string]map[string]fault{
		"json": hostileReplies("application/json", "[", "0,"), "html": hostileReplies("text/html", "<div>", "<br>"),
	}
	onSites(t, func(t *testing.T, site string) {
		v := newVisit(t, site, "")
		for name, reply := range replies[site] {
			var hostile sync.Map
			var served atomic.Int64
			v.set(func(w http.ResponseWriter, r *http.Request, site http.Handler) {
				if n := served.Add(1); n > 100 && n <= 108 {
					hostile.Store(r.URL.Path, true)
				}
				if _, is := hostile.Load(r.URL.Path); is {
					reply(w, r, site)
				} else {
					site.ServeHTTP(w, r)
				}
			})
			p, megabytes := v.weigh(v.command(name, 300)...)
			if r := p.result(); r.Walls["unreachable"] == 0 || r.Cost.Pages != 300 || megabytes > hostileMegabytes {
				t.Errorf("%s: %d pages in %.0f MB, with the walls %v", name, r.Cost.Pages, megabytes, r.Walls)
			}
			t.Logf("%s: %.0f MB, %v", name, megabytes, p.took)
		}
	}, "json", "html")
}

// This site is a tree without end, and one of its pages has a next one for ever.
func TestEndlessPagingAndEndlessPagesMeetALimit(t *testing.T) {
	t.Parallel()
	const perPage, maxList, budget = 100, 5000, 1000
	u, turned := newUser(t), new(atomic.Int64)
	url := standin.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, `<html><a href="..">up</a><a href="a/">a</a><a href="b/">b</a>`)
		if page, _ := strconv.Atoi(r.FormValue("page")); r.URL.Path == "/a/" {
			turned.Store(max(turned.Load(), int64(page+1)))
			for i := range perPage {
				fmt.Fprintf(w, `<a href="%d-%d/">more</a><a rel="next" href="?page=%d">next</a>`, page, i, page+1)
			}
		}
	}))
	u.write("site.yaml", "adapter: html\nbase_url: "+url+"\nnext: a[rel=next]\n")
	p := u.run("estimate", "site.yaml", "--json", "--budget", strconv.Itoa(budget))
	if r := p.result(); turned.Load() != maxList/perPage || r.Cost.Pages != budget || r.Estimates[0].Value.Known() || len(r.Warnings) == 0 {
		t.Errorf("%d pages of the endless list were read, for %s", turned.Load(), &p.stdout)
	}
}

// The other servers of this fediverse are on loopback, which is private.
func TestDiscoveredPrivateHostsAreNotFetched(t *testing.T) {
	t.Parallel()
	v := newVisit(t, "fediverse", "")
	var hosts sync.Map
	v.set(func(w http.ResponseWriter, r *http.Request, site http.Handler) {
		hosts.Store(r.Host, true)
		site.ServeHTTP(w, r)
	})
	r, asked := v.run(estimate("crawl", 200)...).ends(0, "--allow-private").result(), 0
	for range hosts.Range {
		asked++
	}
	if asked != 1 || r.Walls["out_of_scope"] == 0 {
		t.Errorf("%d hosts were asked, and the walls are %v", asked, r.Walls)
	}
}
