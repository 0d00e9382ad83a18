// Package bluesky is the preset for Bluesky's public AppView.
package bluesky

import (
	"cmp"
	_ "embed" // for the description and the template
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/adapters/jsonapi"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

const (
	// DefaultBaseURL is the public AppView, which takes no token.
	DefaultBaseURL = "https://public.api.bsky.app"
	// relay lists the public network's accounts. Any other base URL is asked for its own.
	relay = "https://bsky.network"
	// handful is the concurrency that the AppView's robots.txt allows, in words.
	handful = 5
)

// Template is the commented site file that `init` writes.
//
//go:embed template.yaml
var Template string

//go:embed api.yaml
var api []byte

// New opens Bluesky. It sends no request.
func New(site config.Site, o fetch.Options) (*jsonapi.Site, error) {
	site.BaseURL, site.JSON = cmp.Or(site.BaseURL, DefaultBaseURL), jsonapi.Describe(api)
	site.MaxInFlight = cmp.Or(site.MaxInFlight, handful)
	if strings.TrimSuffix(site.BaseURL, "/") == DefaultBaseURL {
		site.JSON.Index.URL = relay + site.JSON.Index.URL
	}
	return jsonapi.NewPreset(site, jsonapi.Preset{
		Name: "bluesky",
		// The AppView publishes no limit. This is the one of Bluesky's account hosts.
		Policy:  fetch.Policy{Limits: []fetch.Limit{{Rate: config.Rate{Count: 3000, Per: 5 * time.Minute}}}, Probe: "/xrpc/_health"},
		Handle:  actor,
		Inspect: inspect,
	}, o)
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
	return badinput.Errorf("%s does not serve %s to everyone (%s); the base URL must be an AppView, such as %s, and --frame site needs a relay",
		reply.URL.Host, reply.URL.Path, reply.Message(), DefaultBaseURL)
}
