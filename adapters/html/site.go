// Package html reads a web site or a forum as a graph, as its site file
// describes it.
//
// A page's id is its path and query, so it does not depend on where the site is
// served. Inbound links cannot be seen, so the site is [adapters.Traits.OneWay]:
// the crawler walks only the links that are returned.
package html

import (
	"cmp"
	_ "embed" // the template
	"net/http"
	"strings"
	"sync/atomic"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

// Template is a commented site file.
//
//go:embed template.yaml
var Template string

// Site is a web site. It implements [adapters.Site] and [adapters.Starter].
type Site struct {
	*fetch.Client
	rules
	scope scope
	start string
	// cookieEnv is set on a site that is read while logged in.
	cookieEnv string
	// witness is the id of a page that showed the login.
	witness atomic.Pointer[string]
	aliases aliases
}

// New checks a site file's html keys. It sends no request.
func New(site config.Site, o fetch.Options) (*Site, error) {
	base, err := config.ParseBaseURL(site.BaseURL)
	if err != nil {
		return nil, badinput.Errorf("the site's address (base_url or --base-url): %w", err)
	}
	s := &Site{cookieEnv: site.HTML.CookieEnv}
	s.aliases = aliases{chooses: map[string]bool{}, undecided: map[string]int{}, homes: map[string]content{}}
	if s.scope, s.start, err = newScope(base); err != nil {
		return nil, badinput.Errorf("the site's address (base_url or --base-url): %w", err)
	}
	if s.rules, err = compileRules(site.HTML, s.scope); err != nil {
		return nil, badinput.Errorf("site file: %w", err)
	}
	witness := s.start
	if len(site.Start) > 0 {
		witness = cmp.Or(s.idOfName(site.Start[0]), witness)
	}
	s.witness.Store(&witness)
	policy := fetch.Policy{Header: http.Header{"Accept": {"text/html, application/xhtml+xml, */*;q=0.1"}}, Probe: s.scope.url(witness)}
	policy.Cookies, policy.Vet = true, refuseChallenge
	if policy.Credentials, err = credentials(site, o); err != nil {
		return nil, err
	}
	if s.Client, err = fetch.New(site, policy, o); err != nil {
		return nil, err
	}
	return s, nil
}

// credentials may lack the cookie: replaying a crawl needs none, and a page that
// is read without it stops the run.
func credentials(site config.Site, o fetch.Options) (http.Header, error) {
	header := http.Header{}
	cookie, err := o.Secret(site.HTML.CookieEnv)
	if cookie != "" {
		header.Set("Cookie", cookie)
	}
	token, tokenErr := o.Secret(site.TokenEnv)
	if token != "" {
		header.Set("Authorization", "Bearer "+token)
	}
	return header, cmp.Or(err, tokenErr)
}

// Traits implements [adapters.Site].
func (s *Site) Traits() adapters.Traits {
	traits := adapters.Traits{Name: "html", Unit: "pages", OneWay: true, ListsInProfile: len(s.lists) == 0, Lists: []adapters.List{{Name: "links"}}}
	for _, f := range s.fields {
		traits.Fields = append(traits.Fields, f.FieldSpec)
	}
	if s.profile != nil {
		traits.Unit = "accounts"
	}
	if len(s.lists) > 0 {
		traits.Lists = nil
	}
	for i, list := range s.lists {
		traits.Lists = append(traits.Lists, adapters.List{Name: list.lastWord(), Inverse: len(s.lists) - 1 - i})
	}
	if s.threads != nil {
		// An account and a thread each list the other.
		traits.Threads, traits.OneWay, traits.ListsInProfile, traits.Lists = true, false, true, []adapters.List{{Name: "threads"}}
	}
	traits.Index, traits.Posts = s.index, s.feed != nil
	return traits
}

// DefaultStarts gives the base URL's own page, unless that is no account.
func (s *Site) DefaultStarts() []string {
	if s.account(s.start) == "" {
		return nil
	}
	return []string{s.start}
}

// account gives the id of the node at an address, or nothing if it is none.
func (s *Site) account(id string) string {
	if s.profile == nil || id == "" {
		return id
	}
	id, _ = s.profile.match(id)
	return id
}

// idOfName takes what a user may type: a URL, a path or, on a forum, a name.
func (s *Site) idOfName(name string) string {
	id := s.account(s.scope.idOfTyped(name))
	if id == "" && s.profile != nil && len(s.profile.names) == 1 && name != "" && !strings.Contains(name, "/") {
		return s.account(s.scope.idOfTyped(s.profile.fill(map[string]string{s.profile.names[0]: name})))
	}
	return id
}
