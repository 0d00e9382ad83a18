package endurance

import (
	"bytes"
	"fmt"
	"math/big"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
)

// circle is a site of any size that takes no memory: each account has 20 friends,
// by 10 affine maps modulo a prime and their inverses. It answers as a JSON API
// under /api/, with an index under /index/, and as a web site under /u/.
type circle struct {
	size int64
	maps [][2]int64
}

func newCircle(accounts int64) *circle {
	prime := big.NewInt(accounts)
	for !prime.ProbablyPrime(0) {
		prime.Add(prime, big.NewInt(1))
	}
	c, rng := &circle{size: prime.Int64()}, rand.New(rand.NewPCG(1, 1))
	for range 10 {
		a, b := 2+rng.Int64N(c.size-2), rng.Int64N(c.size)
		inverse := new(big.Int).ModInverse(big.NewInt(a), prime).Int64()
		c.maps = append(c.maps, [2]int64{a, b}, [2]int64{inverse, inverse * (c.size - b) % c.size})
	}
	return c
}

var bios = [...]string{
	"PhD student in soil science. I post about worms, rain and my bicycle.", "Baker, early riser, parent of two.",
	"Trains, maps and municipal politics. Views are those of my cat.", "", "Writing a novel, slowly. She/her.",
	"Retired teacher of physics, now mostly gardening and complaining about the bus.", "PhD in history. Archives, tea.",
}

func (c *circle) appendAccount(b []byte, account int64) []byte {
	b = strconv.AppendInt(append(b, `{"id":"`...), 1e9+account, 10)
	b = strconv.AppendInt(append(b, `","handle":"user`...), account, 36)
	b = append(append(b, `","bio":"`...), bios[account%int64(len(bios))]...)
	b = strconv.AppendInt(append(b, `","created":"2021-03-04T05:06:07Z","friends":20,"post_count":`...), account%997, 10)
	return append(b, '}')
}

func (c *circle) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	door, rest, _ := strings.Cut(r.URL.Path[1:], "/")
	id, list, _ := strings.Cut(rest, "/")
	if door == "index" {
		c.serveIndex(w, r)
		return
	}
	account, err := strconv.ParseInt(id, 10, 64)
	if account -= 1e9; err != nil || account < 0 || account >= c.size {
		http.NotFound(w, r)
		return
	}
	kind, b := "application/json", make([]byte, 0, 8<<10)
	switch {
	case door == "u":
		kind, b = "text/html; charset=utf-8", c.appendPage(b, account)
	case list == "":
		b = c.appendAccount(b, account)
	default:
		b = append(b, '[')
		for _, m := range c.maps {
			b = append(c.appendAccount(b, (m[0]*account+m[1])%c.size), ',')
		}
		b[len(b)-1] = ']'
	}
	send(w, kind, b)
}

// serveIndex lists the accounts in order, 20 to a page.
func (c *circle) serveIndex(w http.ResponseWriter, r *http.Request) {
	page, _ := strconv.ParseInt(r.FormValue("page"), 10, 64)
	b := fmt.Appendf(make([]byte, 0, 8<<10), `{"total":%d,"accounts":[`, c.size)
	for account := (page - 1) * 20; account < min(page*20, c.size); account++ {
		b = append(c.appendAccount(b, account), ',')
	}
	send(w, "application/json", append(bytes.TrimSuffix(b, []byte(",")), "]}"...))
}

func send(w http.ResponseWriter, kind string, body []byte) {
	w.Header().Set("Content-Type", kind)
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	_, _ = w.Write(body)
}

var pageTop = `<!doctype html><html><head><meta charset="utf-8"><title>A member</title><link rel="stylesheet" href="/site.css"></head><body><nav>` +
	strings.Repeat(`<a class="tab" href="/about">About this site</a> `, 8) + `<a class="logout" href="/logout">Log out</a></nav>` +
	strings.Repeat(`<div class="post"><p>Some words that a member wrote, <em>long ago</em>, about nothing much at all.</p></div>`, 12)

func (c *circle) appendPage(b []byte, account int64) []byte {
	b = append(append(append(b, pageTop...), `<p class="bio">`...), bios[account%int64(len(bios))]...)
	b = append(b, `</p><ul class="friends">`...)
	for _, m := range c.maps {
		b = strconv.AppendInt(append(b, `<li><a href="/u/`...), 1e9+(m[0]*account+m[1])%c.size, 10)
		b = append(b, `">A friend</a></li>`...)
	}
	return append(b, `</ul></body></html>`...)
}

const (
	firstAccount = "1000000001"
	opinion      = `bio contains "PhD"`
)

func jsonSite(url string) string {
	return fmt.Sprintf(`adapter: json
base_url: %s
start: "%s"
profile: /api/{id}
fields: {handle: $.handle, bio: $.bio, created: $.created, post_count: $.post_count}
lists:
  friends: {url: "/api/{id}/friends", count: $.friends}
mutual: true
paging: {style: none}
entries_show: [fields, counts, walls]
`, url, firstAccount)
}

func indexedSite(url string) string {
	return jsonSite(url) + "index: {url: /index/, items: '$.accounts[*]', full: true, paging: {total: $.total, style: page, param: page, size: 20, random: true}}\n"
}

func htmlSite(url string) string {
	return fmt.Sprintf("adapter: html\nbase_url: %s\nstart: /u/%s\nlinks: ul.friends a\nfields: {bio: .bio}\n", url, firstAccount)
}

// estimate is the command for the site that site.yaml describes.
func estimate(dir string, budget int, more ...string) []string {
	return append([]string{"estimate", "site.yaml", "--json", "--fraction", opinion, "--dir", dir, "--budget", strconv.Itoa(budget)}, more...)
}
