// Package lemmy is the preset for Lemmy servers.
package lemmy

import (
	_ "embed" // for the description and the template
	"net/http"
	"regexp"
	"time"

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

var profiles = jsonapi.ProfileURLs{Software: "Lemmy", Before: "/u/", Name: regexp.MustCompile(`^[\pL\pN_][\pL\pN_.-]*(@[\w.:-]+)?$`)}

// New opens the server at site.BaseURL, or else that of the first start, which must
// then be a profile's URL. It sends no request.
func New(site config.Site, o fetch.Options) (opened *jsonapi.Site, err error) {
	if site.BaseURL, err = profiles.Server(site); err != nil {
		return nil, err
	}
	site.JSON = jsonapi.Describe(api)
	return jsonapi.NewPreset(site, jsonapi.Preset{
		Name: "lemmy", Scope: "as this server knows them, from other servers too",
		Policy: fetch.Policy{Probe: site.BaseURL + "/api/v3/site", Limits: []fetch.Limit{{Rate: config.Rate{Count: 180, Per: time.Minute}}}},
		Handle: profiles.Handle, Inspect: inspect,
	}, o)
}

func inspect(reply jsonapi.Reply, _ jsonapi.Token) error {
	switch {
	case jsonapi.Text(reply.JSON.Get("error")) == "instance_is_private":
		return badinput.Errorf("%s is a private server, so it cannot be polled", reply.URL.Host)
	case reply.Status == http.StatusNotFound && reply.JSON == nil:
		return badinput.Errorf("%s has no API of Lemmy 0.19 at %s; check the base URL. Lemmy 1.0 has dropped that route, and cannot be polled", reply.URL.Host, reply.URL.Path)
	}
	return nil
}
