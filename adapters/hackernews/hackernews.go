// Package hackernews is the preset for Hacker News.
package hackernews

import (
	"cmp"
	_ "embed" // for the description and the template
	"regexp"
	"strings"
	"time"

	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/adapters/jsonapi"
	"github.com/crawlsample/crawlsample/config"
)

// DefaultBaseURL is the site's own API.
const DefaultBaseURL = "https://hacker-news.firebaseio.com"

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
		// The API says that it has no limit. This one is crawlsample's own.
		policy.Limits = []fetch.Limit{{Rate: config.Rate{Count: 30, Per: time.Second}}}
	}
	return jsonapi.NewPreset(site, jsonapi.Preset{Name: "hackernews", Policy: policy, Handle: userName}, o)
}

var nameSyntax = regexp.MustCompile(`^[\w-]+$`)

func userName(name string) string {
	if profile := jsonapi.WebAddress(name); profile != nil {
		name = profile.Query().Get("id")
	}
	return nameSyntax.FindString(name)
}
