// Package discourse is the preset for Discourse forums.
package discourse

import (
	_ "embed" // for the description and the template
	"errors"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/adapters/jsonapi"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

// Template is the commented site file that `init` writes.
//
//go:embed template.yaml
var Template string

//go:embed api.yaml
var api []byte

var profiles = jsonapi.ProfileURLs{Software: "Discourse", Before: "/u/", Name: regexp.MustCompile(`^[\pL\pN_][\pL\pM\pN_.-]*$`)}

// New opens the forum at site.BaseURL, or else that of the first start, which must
// then be a profile's URL. It sends no request.
func New(site config.Site, o fetch.Options) (opened *jsonapi.Site, err error) {
	if site.BaseURL, err = profiles.Server(site); err != nil {
		return nil, err
	}
	site.JSON = jsonapi.Describe(api)
	return jsonapi.NewPreset(site, jsonapi.Preset{
		Name: "discourse", Scope: "with the first 300 characters of each post",
		Policy: fetch.Policy{Probe: site.BaseURL + "/site/basic-info.json", Limits: []fetch.Limit{
			{Rate: config.Rate{Count: 200, Per: time.Minute}}, {Rate: config.Rate{Count: 50, Per: 10 * time.Second}},
		}},
		Handle: profiles.Handle, Inspect: inspect,
	}, o)
}

func inspect(reply jsonapi.Reply, _ jsonapi.Token) error {
	switch kind := jsonapi.Text(reply.JSON.Get("error_type")); {
	case reply.URL.Path == "/login", reply.Status == http.StatusForbidden && kind != "" && strings.Contains(reply.URL.Path, "/u/"):
		return badinput.Errorf("%s shows its members only to those who have signed in, so it cannot be polled", reply.URL.Host)
	case reply.Status == http.StatusForbidden && kind != "":
		return &fetch.WallError{Wall: adapters.Hidden, Err: errors.New("the topic is not public")}
	}
	return nil
}
