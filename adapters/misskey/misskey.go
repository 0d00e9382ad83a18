// Package misskey is the preset for Misskey servers.
package misskey

import (
	"context"
	_ "embed" // for the description and the template
	"errors"
	"net/http"
	"net/url"
	"regexp"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/adapters/html"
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

var profiles = jsonapi.ProfileURLs{Software: "Misskey", Before: "/@", Name: regexp.MustCompile(`^\w[\w.-]*$`)}

// Site is one server.
type Site struct{ *jsonapi.Site }

// Description is that of one server's API.
func Description() config.JSON { return jsonapi.Describe(api) }

// New opens the server at site.BaseURL, or else that of the first start, which must
// then be a profile's URL. It sends no request.
func New(site config.Site, o fetch.Options) (_ *Site, err error) {
	if site.BaseURL, err = profiles.Server(site); err != nil {
		return nil, err
	}
	site.JSON = Description()
	described, err := jsonapi.NewPreset(site, jsonapi.Preset{Name: "misskey", Scope: "on this server only", Handle: profiles.Handle, Inspect: inspect}, o)
	if err != nil {
		return nil, err
	}
	return &Site{described}, nil
}

func inspect(reply jsonapi.Reply, _ jsonapi.Token) error {
	if reply.Status == http.StatusNotFound && jsonapi.Text(reply.JSON.Get("error", "code")) != "NO_SUCH_USER" {
		return badinput.Errorf("%s has no Misskey API at %s; check the base URL", reply.URL.Host, reply.URL.Path)
	}
	return nil
}

// Read implements [adapters.Site]. A profile takes a second request, for its opt-out.
func (s *Site) Read(ctx context.Context, req adapters.Request) (adapters.Page, error) {
	page, err := s.Site.Read(ctx, req)
	if err != nil || req.Kind != adapters.KindProfile || page.Profile.Wall != adapters.NoWall {
		return page, err
	}
	wall, err := PageWall(ctx, s.Client, s.Root(), page.Profile.Ref)
	if err != nil || wall != adapters.NoWall {
		return adapters.Page{Profile: adapters.Profile{ID: page.Profile.ID, Wall: wall}}, err
	}
	return page, nil
}

// PageWall reads a user's web page on the server at root. The API shows the setting
// that rejects crawlers to its owner alone; others see it only there.
func PageWall(ctx context.Context, client *fetch.Client, root, name string) (wall adapters.Wall, err error) {
	request := fetch.Request{URL: root + "/@" + url.PathEscape(name), Header: http.Header{"Accept": {"text/html"}}, Endpoint: "web page"}
	err = client.Do(ctx, request, func(r *fetch.Response) error {
		if r.Status != http.StatusOK {
			return r.Unexpected()
		}
		outline, err := html.OutlineOf(r)
		switch {
		case err != nil:
			return err
		case outline.NoIndex:
			wall = adapters.OptedOut
		case outline.Meta["misskey:user-id"] == "":
			return fetch.Refused(adapters.Hidden, errors.New("the page is not the user's, so it does not show whether they reject crawlers"))
		}
		return nil
	})
	if closed := fetch.WallOf(err); closed != adapters.NoWall {
		return closed, nil
	}
	return wall, err
}
