// Package discourse is the preset for Discourse forums.
package discourse

import (
	"context"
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

// Site is one forum.
type Site struct{ *jsonapi.Site }

// New opens the forum at site.BaseURL, or else that of the first start, which must
// then be a profile's URL. It sends no request.
func New(site config.Site, o fetch.Options) (_ *Site, err error) {
	if site.BaseURL, err = profiles.Server(site); err != nil {
		return nil, err
	}
	site.JSON = jsonapi.Describe(api)
	described, err := jsonapi.NewPreset(site, jsonapi.Preset{
		Name: "discourse", Scope: "with the first 300 characters of each post",
		Policy: fetch.Policy{Probe: site.BaseURL + "/site/basic-info.json", Limits: []fetch.Limit{
			{Rate: config.Rate{Count: 200, Per: time.Minute}}, {Rate: config.Rate{Count: 50, Per: 10 * time.Second}},
		}},
		Handle: profiles.Handle, Inspect: inspect,
	}, o)
	if err != nil {
		return nil, err
	}
	return &Site{described}, nil
}

// Read implements [adapters.Site]. Discourse withholds the activity of an account whose
// profile it shows only where a setting hides that of every account.
func (s *Site) Read(ctx context.Context, req adapters.Request) (adapters.Page, error) {
	page, err := s.Site.Read(ctx, req)
	ofActivity := req.Kind == adapters.KindPosts || req.Kind == adapters.KindList && !strings.HasPrefix(req.ID, adapters.ThreadPrefix)
	if err != nil || !ofActivity || page.Profile.Wall != adapters.Hidden {
		return page, err
	}
	own, err := s.Site.Read(adapters.Afresh(ctx), adapters.Request{Kind: adapters.KindProfile, ID: req.ID})
	if err == nil && own.Profile.Wall == adapters.NoWall {
		err = badinput.Errorf("%s hides what its members have written (the setting hide_user_activity_tab), so it cannot be polled", s.Base().Host)
	}
	return jsonapi.Walled(own.Profile.Wall), err
}

func inspect(reply jsonapi.Reply, _ jsonapi.Token) error {
	switch kind := jsonapi.Text(reply.JSON.Get("error_type")); {
	case reply.URL.Path == "/login", reply.Status == http.StatusForbidden && kind != "" && strings.Contains(reply.URL.Path, "/u/"):
		return badinput.Errorf("%s shows its members only to those who have signed in, so it cannot be polled", reply.URL.Host)
	case reply.Status == http.StatusForbidden && kind != "", kind == "not_found" && strings.HasSuffix(reply.URL.Path, "/user_actions.json"):
		return &fetch.WallError{Wall: adapters.Hidden, Err: errors.New("it is not public")}
	}
	return nil
}
