// Package mediawiki is the preset for a wiki's articles and the links between
// them. A link through a redirect counts as one to its target, in both directions.
package mediawiki

import (
	_ "embed" // for the template
	"net/url"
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

// The positions of the lists.
const (
	backlinks = iota
	links
)

// lookupSize keeps a batch's categories, of which a reply holds 500, within one reply.
const lookupSize = 25

var wikimediaHost = regexp.MustCompile(
	`(^|\.)(wik(ipedia|tionary|ibooks|inews|iquote|isource|iversity|ivoyage|idata|imedia|ifunctions)|mediawiki)\.org\.?$`)

// wikimediaContact finds what Wikimedia takes for a contact: an e-mail address, a
// full URL or a user's page. Any other client gets 10 requests a minute, not 200.
var wikimediaContact = regexp.MustCompile(`[^\s@]@[^\s@]+\.\pL|https?://\S+\.\S|\bUser:\S`)

// Site is a wiki.
type Site struct{ *fetch.Client }

// New opens the wiki at site.BaseURL, or else that of the first start, which
// must then be an article's URL. It sends no request.
func New(site config.Site, o fetch.Options) (*Site, error) {
	if site.BaseURL == "" && len(site.Start) > 0 {
		site.BaseURL = wikiOf(site.Start[0])
	}
	base := jsonapi.WebAddress(site.BaseURL)
	if base == nil {
		return nil, badinput.Errorf("name the wiki: give --base-url https://wiki.example/w/api.php, or an article's URL as --start")
	}
	// Wikimedia's rules for robots, which are fair to any wiki.
	policy := fetch.Policy{Serial: true, SlowPause: 5 * time.Second}
	if wikimediaHost.MatchString(strings.ToLower(base.Hostname())) {
		if !wikimediaContact.MatchString(site.Contact) {
			return nil, badinput.Errorf("Wikimedia requires a way to reach you: give --contact, or contact in a site file, an e-mail address or a URL with its https://")
		}
		// Its robots.txt closes /w/ to crawlers of pages; its robot policy provides for the API.
		base.Path, policy.SkipRobots = "/w/api.php", true
		policy.LimitPause = policy.SlowPause
		policy.Limits = []fetch.Limit{{Rate: config.Rate{Count: 200, Per: time.Minute}}}
	}
	base.Path = strings.TrimSuffix(strings.TrimSuffix(strings.TrimRight(base.Path, "/"), "/api.php"), "/index.php") + "/api.php"
	base.RawQuery = ""
	site.BaseURL = base.String()
	token, err := jsonapi.ReadToken(o, site.TokenEnv, jsonapi.Bearer, "")
	if err != nil {
		return nil, err
	}
	policy.Credentials, policy.Probe = token.Header, site.BaseURL+"?action=query&meta=siteinfo&format=json"
	client, err := fetch.New(site, policy, o)
	if err != nil {
		return nil, err
	}
	return &Site{client}, nil
}

// Traits implements [adapters.Site].
func (s *Site) Traits() adapters.Traits {
	return adapters.Traits{
		Name: "mediawiki", Unit: "articles", Scope: "in the main namespace, without redirects",
		Fields: []adapters.FieldSpec{
			{Name: "handle", Type: adapters.Text}, {Name: "name", Type: adapters.Text}, {Name: "lang", Type: adapters.Text},
			{Name: "length", Type: adapters.Number}, {Name: "categories", Type: adapters.TextList},
		},
		Lists:          []adapters.List{backlinks: {Name: "backlinks", Inverse: links}, links: {Name: "links", Inverse: backlinks}},
		ListsInProfile: true, EntryWalls: true, LookupSize: lookupSize,
		Totals: true, Index: index,
	}
}

// articlePath splits the path of an article's URL into the wiki's and the title.
var articlePath = regexp.MustCompile(`^(.*?)/(?:(wiki)|index\.php)(?:/(.*))?$`)

// wikiOf gives the base URL that a start implies, if any. Wikis whose articles
// are under /wiki/ have their scripts under /w/ by convention.
func wikiOf(start string) string {
	link := jsonapi.WebAddress(start)
	if link == nil {
		return ""
	}
	root := link.Scheme + "://" + link.Host
	if found := articlePath.FindStringSubmatch(link.Path); found != nil {
		if root += found[1]; found[2] != "" {
			root += "/w"
		}
	}
	return root
}

// titleOf gives the title in a name that may be an article's URL.
func titleOf(name string) string {
	link := jsonapi.WebAddress(name)
	if link == nil {
		return name
	}
	if query, _ := url.ParseQuery(link.RawQuery); query.Has("title") {
		return query.Get("title")
	} else if query.Has("curid") {
		return jsonapi.IDPrefix + query.Get("curid")
	}
	if found := articlePath.FindStringSubmatch(link.Path); found != nil {
		return found[3]
	}
	return strings.TrimPrefix(link.Path, "/")
}
