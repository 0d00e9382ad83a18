package config_test

import (
	"reflect"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/config"
)

const siteFile = `adapter: html
base_url: https://social.example
start: [/012.html, 007]
rate: 2/s # a comment
contact: zoë@example.org
links: ul.friends a
fields:
  userId: .vote
  a.b: {selector: "#x", type: number}
`

func TestSiteFileAsItIsSaved(t *testing.T) {
	want := config.Site{
		Adapter: "html", BaseURL: "https://social.example", Start: config.List{"/012.html", "007"},
		Rate: config.Rate{Count: 2, Per: time.Second}, Contact: "zoë@example.org",
		HTML: config.HTML{Links: "ul.friends a", Fields: map[string]config.HTMLField{"userId": {Selector: ".vote"}, "a.b": {Selector: "#x", Type: "number"}}},
	}
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(siteFile)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for name, text := range map[string]string{
		"clean": siteFile, "capitals": strings.Replace(siteFile, "html", "HTML", 1), "BOM and CRLF": "\ufeff" + strings.ReplaceAll(siteFile, "\n", "\r\n"), "CR": strings.ReplaceAll(siteFile, "\n", "\r"),
		"UTF-16": string(wide), "no last newline": strings.TrimSpace(siteFile), "markers": "---\n" + siteFile + "\n---\n",
	} {
		if got, err := config.ParseSite(name, []byte(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestSiteFileErrors(t *testing.T) {
	for text, want := range map[string]string{
		"":                                                        "adapter is missing",
		"a,b\n1,2":                                                "line 1: expected lines of the form key: value",
		siteFile + "link: a":                                      `line 10: unknown key "link"`,
		siteFile + "  x: {attrib: a}":                             `line 10: unknown key "attrib"`,
		siteFile + "links: b":                                     "line 10: mapping key \"links\" already defined",
		siteFile + "timeout: 30":                                  "line 10: `30` is not a duration",
		siteFile + "max_list: 10k":                                "line 10: `10k` is not a whole number",
		siteFile + "max_list: -1":                                 "line 10: max_list: cannot be negative",
		siteFile + "scope: all":                                   "line 10: scope",
		siteFile + "token: SECRET":                                "line 10: unknown key token: a secret",
		siteFile + "cookie_env: a=SECRET":                         "line 10: cookie_env: give the name",
		siteFile + "next: [rel=next]":                             "line 10: expected one text; put it in quotes",
		siteFile + "\tx: y":                                       "tab",
		siteFile + "next: caf\xe9\n":                              "save it as UTF-8",
		siteFile + "---\n" + siteFile:                             "more than one",
		siteFile + strings.Repeat("#\n", 1<<20):                   "larger than 1 MiB",
		"adapter: bluesky\nlinks: a":                              `line 2: unknown key "links" for the adapter "bluesky"`,
		"adapter: bluesky\nrate: 300":                             `line 2: "300" is not a rate`,
		"adapter: bluesky\nstart: @ann":                           "line 2: a tab, or a value that needs quotes",
		"adapter: bluesky\nbase_url: social.example":              "line 2: base_url: give a whole address",
		"adapter: bluesky\nbase_url: https://a:SECRET@b.example/": "line 2: base_url: must not hold",
	} {
		_, err := config.ParseSite("s.yaml", []byte(text))
		if !adapters.IsBadInput(err) || !strings.HasPrefix(err.Error(), "s.yaml: ") || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := config.LoadSite(t.TempDir()); !adapters.IsBadInput(err) {
		t.Errorf("a folder: %v", err)
	}
}

func TestRates(t *testing.T) {
	for text, want := range map[string]string{
		"300/5m": "300/5m", "2 / s": "2/s", "5000/hour": "5000/h", "0.5/s": "1/2s", "2.5/s": "2/800ms", "1/1h30m": "1/90m", "10/d": "10/24h", "none": "unlimited",
		"": "", "5": "", "5/": "", "5/10": "", "0/s": "", "-1/s": "", "-1/-1s": "", "5/0s": "", "NaN/s": "", "Inf/s": "", "1e-30/s": "", "5/M": "",
	} {
		if got, err := config.ParseRate(text); got.String() != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
}

func TestIdentity(t *testing.T) {
	identity := func(text string) config.Identity {
		site, err := config.ParseSite("", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		return site.Identity()
	}
	// Crawl folders hold this digest, so it must not change between versions.
	want := config.Identity{Name: "html https://social.example", Rules: "0fbaeed7df6cf637"}
	if got := identity(strings.NewReplacer("2/s", "9/s", "social.example", "Social.example/", "007", "8").Replace(siteFile)); got != want {
		t.Errorf("got %+v", got)
	}
	for _, edit := range []string{"next: a", "  c: p", "page_size: 5"} {
		if identity(siteFile+edit) == want {
			t.Errorf("%q leaves the identity as it was", edit)
		}
	}
}

func FuzzSiteFile(f *testing.F) {
	f.Add(siteFile)
	f.Add("0.3/7ms")
	f.Fuzz(func(t *testing.T, text string) {
		if site, err := config.ParseSite("", []byte(text)); err == nil {
			site.Identity()
		} else if !adapters.IsBadInput(err) {
			t.Error(err)
		}
		if rate, err := config.ParseRate(text); err == nil {
			if again, _ := config.ParseRate(rate.String()); again != rate || rate.IsZero() {
				t.Errorf("%q is %v, and then %v", text, rate, again)
			}
		}
	})
}
