// Package mastodon is the preset for one Mastodon server, or for every server
// that a walk reaches.
//
// An account's id is its lower-cased name and the host of its URI, name@host.
// That is as lasting as the URI, since names cannot change, and unlike the URI
// it is enough to ask the home server. Within one server it is the name alone.
package mastodon

import (
	"cmp"
	_ "embed" // for the description and the template
	"net/http"
	"slices"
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

// pagingBucket holds the requests with max_id or since_id, which have a limit of their own.
const pagingBucket = "paging"

var limits = []fetch.Limit{
	{Rate: config.Rate{Count: 300, Per: 5 * time.Minute}},
	{Bucket: pagingBucket, Rate: config.Rate{Count: 300, Per: 15 * time.Minute}, AtOnce: true},
}

var listNames = []string{"followers", "following"}

const nodeInfo = "/nodeinfo/2.0"

const listPageSize, postsPageSize = 80, 40

// Site is a Mastodon server, or the fediverse as seen from one.
type Site struct {
	*fetch.Client
	fediverse bool
	// scheme and host are the base URL's. Other servers are asked by the same scheme.
	scheme, host      string
	token             jsonapi.Token
	mastodon, misskey readers
}

// New opens the server at site.BaseURL, or else that of the first start. It
// sends no request.
func New(site config.Site, o fetch.Options) (*Site, error) {
	if site.BaseURL != "" {
		// Not for a server that only a start names: the token may be another's.
		site.TokenEnv = cmp.Or(site.TokenEnv, "MASTODON_TOKEN")
	} else if len(site.Start) > 0 {
		site.BaseURL = serverOf(site.Start[0])
	}
	if site.BaseURL == "" {
		return nil, badinput.Errorf("name the Mastodon server: give --start as name@server or as a profile's URL, or give --base-url https://social.example")
	}
	s, spec := &Site{fediverse: site.Scope == "fediverse"}, jsonapi.Describe(api)
	var err error
	if s.mastodon, err = newReaders(spec, untrueOfCopies); err != nil {
		return nil, err
	}
	if s.misskey, err = newMisskeyReaders(spec.Fields); err != nil {
		return nil, err
	}
	const advice = " (on that server: Preferences > Development, with the scopes read:accounts and read:statuses)"
	if s.token, err = jsonapi.ReadToken(o, site.TokenEnv, jsonapi.Bearer, advice); err != nil {
		return nil, err
	}
	policy := fetch.Policy{Limits: limits, Probe: nodeInfo, Cached: true, Credentials: s.token.Header, Header: http.Header{"Accept": {"application/json"}}}
	if s.Client, err = fetch.New(site, policy, o); err != nil {
		return nil, err
	}
	s.scheme, s.host = s.Base().Scheme, fetch.HostName(s.Base())
	return s, nil
}

// untrueOfCopies finds the walls that another server's copy of an account may show wrongly.
// A copy claims hidden lists also where its server merely failed to fetch them.
// Pleroma's copy of a Mastodon account shows an opt-in that was never made as an opt-out.
func untrueOfCopies(rule config.JSONWall) bool {
	return rule.Wall == adapters.Hidden.String() || slices.Contains(rule.Path, "$.source.pleroma.discoverable")
}

// Variant names the scope. The two have different ids and walls, so they cannot
// share a crawl folder.
func (s *Site) Variant() string {
	if s.fediverse {
		return "fediverse"
	}
	return "server"
}

// Traits implements [adapters.Site].
func (s *Site) Traits() adapters.Traits {
	t := adapters.Traits{
		Name: "mastodon", Unit: "accounts", Scope: "on every server that answers the API of Mastodon or Misskey",
		Fields:   append([]adapters.FieldSpec{{Name: "handle", Type: adapters.Text}, {Name: "host", Type: adapters.Text}, {Name: memberField, Type: adapters.Bool}}, s.mastodon.accounts.Fields()...),
		Lists:    []adapters.List{{Name: listNames[0], Inverse: 1}, {Name: listNames[1], Inverse: 0}},
		PageSize: listPageSize, EntryFields: true, Posts: true, Totals: true, ManyHosts: s.fediverse,
		PostCount: "post_count", LastPost: "last_post",
	}
	if !s.fediverse {
		t.Scope, t.EntryCounts, t.EntryWalls = "on this server only", true, true
		t.KeyedLists, t.Index = true, directory
		for k := range t.Fields {
			t.Fields[k].ProfileOnly = false
		}
	}
	return t
}
