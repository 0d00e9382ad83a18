// Package github is the preset for GitHub: its GraphQL API with a token, and its
// REST API without one.
package github

import (
	"cmp"
	"context"
	_ "embed" // for the descriptions and the template
	"errors"
	"fmt"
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

// DefaultBaseURL is the API of github.com.
const DefaultBaseURL = "https://api.github.com"

// Template is the commented site file that `init` writes.
//
//go:embed template.yaml
var Template string

var (
	//go:embed rest.yaml
	restAPI []byte
	//go:embed graphql.yaml
	graphAPI []byte
)

// The two APIs have separate allowances.
const restBucket, graphBucket = "core", "graphql"

var (
	anonymousLimits = []fetch.Limit{{Rate: config.Rate{Count: 60, Per: time.Hour}, AtOnce: true}}
	// GraphQL allows 5,000 points an hour, and a query for both lists costs 4.
	tokenLimits = []fetch.Limit{
		{Bucket: graphBucket, Rate: config.Rate{Count: 1250, Per: time.Hour}},
		{Bucket: restBucket, Rate: config.Rate{Count: 5000, Per: time.Hour}},
	}
)

// Site is GitHub, or a GitHub Enterprise server.
type Site struct {
	*fetch.Client
	rest *jsonapi.Site
	// graph is nil without a token.
	graph *graph
}

// New opens GitHub. It sends no request.
func New(site config.Site, o fetch.Options) (*Site, error) {
	site.BaseURL = cmp.Or(site.BaseURL, DefaultBaseURL)
	site.TokenEnv, site.JSON = cmp.Or(site.TokenEnv, tokenVariable(site.BaseURL)), jsonapi.Describe(restAPI)
	token, err := o.Secret(site.TokenEnv)
	if err != nil {
		return nil, err
	}
	// GitHub asks for one request at a time, and its terms, not robots.txt, govern the API.
	policy := fetch.Policy{
		Limits: anonymousLimits, Serial: true, LimitPause: time.Minute, SkipRobots: true,
		Probe: strings.TrimRight(site.BaseURL, "/") + "/meta",
	}
	if token != "" {
		policy.Limits = tokenLimits
	}
	rest, err := jsonapi.NewPreset(site, jsonapi.Preset{
		Name: "github", Scope: "without organizations", Policy: policy, Bucket: restBucket,
		TokenAdvice: "; a personal access token without any scope will do",
		Handle:      login, Inspect: inspect,
	}, o)
	if err != nil {
		return nil, err
	}
	s := &Site{Client: rest.Client, rest: rest}
	if token != "" {
		s.graph, err = newGraph(rest)
	}
	return s, err
}

// tokenVariable keeps the token for github.com, which many shells hold anyway,
// from going to another machine. The names are those of GitHub's own client.
func tokenVariable(baseURL string) string {
	if base := jsonapi.WebAddress(baseURL); base != nil {
		if host := strings.ToLower(base.Hostname()); host == "api.github.com" || config.IsLoopback(host) {
			return "GITHUB_TOKEN"
		}
	}
	return "GITHUB_ENTERPRISE_TOKEN"
}

// Variant names the API in use. The two number their pages differently, so
// they cannot share a crawl folder.
func (s *Site) Variant() string {
	if s.graph == nil {
		return "rest"
	}
	return "graphql"
}

// Traits implements [adapters.Site].
func (s *Site) Traits() adapters.Traits {
	t := s.rest.Traits()
	if s.graph != nil {
		t.Fields, t.RandomPages, t.ListsInProfile = s.graph.accounts.Fields(), false, true
		t.EntryFields, t.EntryCounts, t.EntryWalls = true, true, true
		t.LookupSize = lookupSize
	}
	return t
}

// Read implements [adapters.Site].
func (s *Site) Read(ctx context.Context, req adapters.Request) (adapters.Page, error) {
	switch {
	case s.graph != nil && req.Kind == adapters.KindProfile:
		return s.graph.profile(ctx, req)
	case s.graph != nil && req.Kind == adapters.KindList:
		return s.graph.list(ctx, req)
	case s.graph != nil && req.Kind == adapters.KindLookup:
		return s.graph.lookup(ctx, req)
	}
	return s.rest.Read(ctx, req)
}

var loginSyntax = regexp.MustCompile(`^[\w-]+(\[bot\])?$`)

func login(name string) string {
	if strings.HasPrefix(name, "github.com/") {
		name = "https://" + name
	}
	if profile := jsonapi.WebAddress(name); profile != nil {
		name, _, _ = strings.Cut(strings.TrimPrefix(profile.Path, "/"), "/")
	}
	if name = strings.TrimPrefix(name, "@"); !loginSyntax.MatchString(name) {
		return ""
	}
	return name
}

// inspect reads a 403, which stands for both kinds of rate limit, for a token
// that may not do this, and for one user who is closed. A 410 is about the API's version, never about a user.
func inspect(reply jsonapi.Reply, token jsonapi.Token) error {
	if reply.Status == http.StatusNotFound && reply.JSON == nil {
		return badinput.Errorf("%s has no GitHub API at %s; the base URL is %s, or ends in /api/v3", reply.URL.Host, reply.URL.Path, DefaultBaseURL)
	}
	if reply.Status == http.StatusGone {
		return fmt.Errorf("%s no longer serves this version of its API (%s); update crawlsample", reply.URL.Host, reply.Message())
	}
	if reply.Status != http.StatusForbidden {
		return nil
	}
	message := jsonapi.Text(reply.JSON.Get("message"))
	if err := rateLimit(message); err != nil || message == "" {
		return err
	}
	if aboutCaller.MatchString(message) {
		return token.Refusal(reply)
	}
	return fetch.Refused(adapters.Hidden, fmt.Errorf("the server answered 403: %s", reply.Message()))
}

// aboutCaller finds the messages of a 403 that every other request would get too.
var aboutCaller = regexp.MustCompile(`(?i)token|credentials|not accessible by|your account|login attempts|must authenticate`)

// rateLimit finds either kind of limit in an error's words.
func rateLimit(message string) error {
	if lower := strings.ToLower(message); strings.Contains(lower, "rate limit") || strings.Contains(lower, "abuse") {
		return fetch.SlowDown(0, errors.New("GitHub's rate limit is reached"))
	}
	return nil
}
