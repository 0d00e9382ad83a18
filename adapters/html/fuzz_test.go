package html

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/config"
)

var fuzzScope = scope{origin: "https://site.example", host: "site.example", folder: "/f/"}

func TestDefaultPortAndSchemeAreNoPartOfAnID(t *testing.T) {
	for address, want := range map[string]string{
		"https://SITE.example:443/f/a": "/f/a", "http://site.example:80/f/a?": "/f/a", "https://user@site.example/f/a": "/f/a",
		"https://site.example:8443/f/a": "", "https://site.example.org/f/a": "", "https://site.example/f/%2e%2E/a": "",
	} {
		if got := fuzzScope.idOfTyped(address); got != want {
			t.Errorf("%s is %q, want %q", address, got, want)
		}
	}
}

// Whatever a page holds, its links stay within the site and are their own ids.
func FuzzPage(f *testing.F) {
	f.Add(`<base href="x/"><link rel=canonical href=?a><a href="../%7e b?c d#e">1,234.5k</a><a href="//site.example:443/f/\%">`, "bot: none")
	f.Fuzz(func(t *testing.T, body, header string) {
		site, _ := New(config.Site{BaseURL: "https://site.example/f/", HTML: config.HTML{Fields: map[string]config.HTMLField{
			"any": {Selector: "a"}, "number": {Selector: "a", Type: "number"}, "list": {Selector: "a", Type: "list"},
		}}}, fetch.Options{})
		address, _ := url.Parse("https://site.example/f/page")
		d, err := parseDocument(site.scope, &fetch.Response{URL: address, Body: []byte(body), Header: http.Header{"X-Robots-Tag": {header}, "Link": {header}}})
		if err != nil {
			return
		}
		if _, err := extract(site.fields, d.root); err != nil && fetch.WallOf(err) == adapters.NoWall {
			t.Error(err)
		}
		for id := range d.targets(site.links, true) {
			if again := site.scope.idOfTyped(id); again != id || !strings.HasPrefix(id, "/f") {
				t.Errorf("the id %q reads as %q", id, again)
			}
		}
	})
}

// A value put into a pattern comes out again whole, or not at all.
func FuzzPattern(f *testing.F) {
	f.Add("/u/{id}/", "a/../b?c#d")
	f.Add("/m.php?mode=view&u={id}", "a&mode=delete")
	f.Add("/u/{id}/friends", "..")
	f.Fuzz(func(t *testing.T, text, value string) {
		p, err := compilePattern(text, fuzzScope)
		if err != nil {
			return
		}
		p.lastWord()
		p.match(value)
		id := fuzzScope.idOfTyped(p.fill(map[string]string{"id": value}))
		if _, values := p.match(id); len(p.names) == 1 && p.names[0] == "id" && value != "" && values != nil && values["id"] != value {
			t.Errorf("%q in %q gave %q, which holds %q", value, text, id, values["id"])
		}
	})
}
