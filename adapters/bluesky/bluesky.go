// Package bluesky is the preset for Bluesky's public AppView.
package bluesky

import (
	"cmp"
	"context"
	_ "embed" // for the description and the template
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/adapters/internal/indexing"
	"github.com/crawlsample/crawlsample/adapters/jsonapi"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

const (
	// DefaultBaseURL is the public AppView, which takes no token.
	DefaultBaseURL = "https://public.api.bsky.app"
	// handful is the concurrency that the AppView's robots.txt allows, in words.
	handful = 5
)

// Template is the commented site file that `init` writes.
//
//go:embed template.yaml
var Template string

//go:embed api.yaml
var api []byte

// Site is an AppView, with a PLC directory as its index.
type Site struct {
	*jsonapi.Site
	directory directory
}

// New opens Bluesky. It sends no request.
func New(site config.Site, o fetch.Options) (*Site, error) {
	site.BaseURL, site.JSON = cmp.Or(site.BaseURL, DefaultBaseURL), jsonapi.Describe(api)
	site.MaxInFlight = cmp.Or(site.MaxInFlight, handful)
	appView, err := jsonapi.NewPreset(site, jsonapi.Preset{
		Name: "bluesky",
		// The AppView publishes no limit. This is the one of Bluesky's account hosts.
		Policy:  fetch.Policy{Limits: []fetch.Limit{{Rate: config.Rate{Count: 3000, Per: 5 * time.Minute}}, plcLimit}, Probe: "/xrpc/_health"},
		Handle:  actor,
		Inspect: inspect,
	}, o)
	if err != nil {
		return nil, err
	}
	root := appView.Root()
	if root == DefaultBaseURL {
		root = plcDirectory
	}
	return &Site{Site: appView, directory: directory{client: appView.Client, url: root}}, nil
}

// Traits implements [adapters.Site].
func (s *Site) Traits() adapters.Traits {
	t := s.Site.Traits()
	t.Index = index
	return t
}

// Read implements [adapters.Site].
func (s *Site) Read(ctx context.Context, req adapters.Request) (adapters.Page, error) {
	if req.Kind != adapters.KindIndex {
		return s.Site.Read(ctx, req)
	}
	chunk, err := s.directory.read(ctx, req.Keys)
	return fetch.OrWall(indexing.Page(chunk), err)
}

// The syntax of atproto.com/specs/did and /specs/handle.
var (
	didSyntax    = regexp.MustCompile(`^did:[a-z]+:[\w.:%-]*[\w.-]$`)
	handleSyntax = regexp.MustCompile(`^([a-z\d]([a-z\d-]{0,61}[a-z\d])?\.)+[a-z]([a-z\d-]{0,61}[a-z\d])?$`)
	profileLink  = regexp.MustCompile(`^(?:at://|(?:https?://)?[^/]+/profile/)([^/?#]+)`)
)

// actor gives the DID or handle in a name. The server would answer anything
// else with an error that reads like any other bad request.
func actor(name string) string {
	if link := profileLink.FindStringSubmatch(name); link != nil {
		name = link[1]
	}
	if didSyntax.MatchString(name) {
		return name
	}
	if name = strings.ToLower(strings.TrimPrefix(name, "@")); handleSyntax.MatchString(name) {
		return name
	}
	return ""
}

// inspect stops at a server that is no AppView. A missing account gives 400, never 404 or 410.
func inspect(reply jsonapi.Reply, _ jsonapi.Token) error {
	if !slices.Contains([]int{http.StatusNotFound, http.StatusGone, http.StatusNotImplemented, http.StatusUnauthorized}, reply.Status) {
		return nil
	}
	return badinput.Errorf("%s does not serve %s to everyone (%s); the base URL must be an AppView, such as %s",
		reply.URL.Host, reply.URL.Path, reply.Message(), DefaultBaseURL)
}
