// Package hackernews is the preset for Hacker News.
package hackernews

import (
	"cmp"
	_ "embed" // for the description and the template
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/adapters/jsonapi"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

// DefaultBaseURL is the site's own API.
const DefaultBaseURL = "https://hacker-news.firebaseio.com"

// searchURL is HN Search, which gives many of an account's posts in one request. The
// site's own API would take a request for each.
const searchURL = "https://hn.algolia.com"

var searchLimit = fetch.Limit{Bucket: "search", Rate: config.Rate{Count: 10_000, Per: time.Hour}}

// Template is the commented site file that `init` writes.
//
//go:embed template.yaml
var Template string

//go:embed api.yaml
var api []byte

// New opens Hacker News. It sends no request.
func New(site config.Site, o fetch.Options) (*jsonapi.Site, error) {
	site.BaseURL, site.JSON = strings.TrimSuffix(strings.TrimRight(cmp.Or(site.BaseURL, DefaultBaseURL), "/"), "/v0"), jsonapi.Describe(api)
	policy := fetch.Policy{Probe: site.BaseURL + "/v0/maxitem.json"}
	if site.BaseURL == DefaultBaseURL {
		// The API says that it has no limit. The first one is crawlsample's own.
		policy.Limits = []fetch.Limit{{Rate: config.Rate{Count: 30, Per: time.Second}}, searchLimit}
		site.JSON.Posts.URL = searchURL + site.JSON.Posts.URL
	}
	return jsonapi.NewPreset(site, jsonapi.Preset{Name: "hackernews", Policy: policy, PostsBucket: searchLimit.Bucket, Handle: userName, Inspect: inspect}, o)
}

// inspect keeps a server without the search from passing for one whose accounts are all gone.
func inspect(reply jsonapi.Reply, _ jsonapi.Token) error {
	if reply.Status == http.StatusNotFound && strings.HasSuffix(reply.URL.Path, "/search_by_date") {
		return badinput.Errorf("%s has no HN Search at %s, which an account's posts come from; ask about single posts with --per post", reply.URL.Host, reply.URL.Path)
	}
	return nil
}

var nameSyntax = regexp.MustCompile(`^[\w-]+$`)

func userName(name string) string {
	if profile := jsonapi.WebAddress(name); profile != nil {
		name = profile.Query().Get("id")
	}
	return nameSyntax.FindString(name)
}
