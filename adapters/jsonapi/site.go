// Package jsonapi reads any REST API that a site file describes. The presets
// are built from its parts.
//
// Invariants:
//   - An id is escaped for its place in a URL or a body, so it never changes what is asked.
//   - A reply that lacks what the description names is a failure, never an empty list.
package jsonapi

import (
	"cmp"
	_ "embed" // for the template
	"net/http"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

// Template is the commented site file that `init` writes.
//
//go:embed template.yaml
var Template string

// Site is a described API. Its client knows its address and limits.
type Site struct {
	*fetch.Client
	preset Preset
	token  Token
	traits adapters.Traits

	accounts  *Accounts
	posts     *Posts
	threads   threads
	postIndex *postIndex

	profile, profileByID, lookup, feed, index, total endpoint
	lists                                            []endpoint
	lookupParam                                      string
}

// New opens the API that site.JSON describes. It sends no request.
func New(site config.Site, o fetch.Options) (*Site, error) {
	return NewPreset(site, Preset{}, o)
}

// NewPreset is [New] with a preset's knowledge.
func NewPreset(site config.Site, preset Preset, o fetch.Options) (*Site, error) {
	base, err := config.ParseBaseURL(site.BaseURL)
	if err != nil {
		return nil, badinput.Errorf("the site's address (base_url or --base-url): %w", err)
	}
	c, spec := compiler{base: base}, site.JSON
	s := c.site(spec)
	s.preset, s.traits.Name, s.traits.Unit, s.traits.Scope = preset, cmp.Or(preset.Name, "json"), "accounts", preset.Scope
	policy := preset.Policy
	policy.RateHeaders, policy.Header = fetch.RateHeaders(spec.RateHeaders), c.headers(spec.Headers)
	policy.Wait = c.waits(spec)
	if c.err != nil {
		return nil, c.err
	}
	if s.token, err = ReadToken(o, site.TokenEnv, cmp.Or(spec.Auth, Bearer), preset.TokenAdvice); err != nil {
		return nil, err
	}
	policy.Credentials = s.token.Header
	if preset.Name == "" && s.profile.url.body == nil && len(site.Start) > 0 && !strings.HasPrefix(site.Start[0], IDPrefix) {
		policy.Probe = s.profile.url.expand("{id}", site.Start[0]).expand("{ref}", site.Start[0]).String()
	}
	if s.Client, err = fetch.New(site, policy, o); err != nil {
		return nil, err
	}
	return s, nil
}

func (c *compiler) headers(spec map[string]string) http.Header {
	header := http.Header{"Accept": {"application/json"}}
	for name, value := range spec {
		switch http.CanonicalHeaderKey(name) {
		case "Authorization", "Cookie", "X-Api-Key":
			c.failf("headers: "+name, "a secret is never written in the file; use token_env and auth")
		case "User-Agent":
			c.failf("headers: "+name, "crawlsample says who it is; add your address with contact")
		}
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			c.failf("headers: "+name, "is not a valid header")
		}
		header.Set(name, value)
	}
	return header
}

// Traits implements [adapters.Site].
func (s *Site) Traits() adapters.Traits { return s.traits }

// Token returns the site's token.
func (s *Site) Token() Token { return s.token }
