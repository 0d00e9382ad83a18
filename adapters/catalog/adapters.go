package catalog

import (
	"net/url"
	"slices"
	"strings"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/bluesky"
	"github.com/crawlsample/crawlsample/adapters/discourse"
	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/adapters/gitea"
	"github.com/crawlsample/crawlsample/adapters/github"
	"github.com/crawlsample/crawlsample/adapters/hackernews"
	"github.com/crawlsample/crawlsample/adapters/html"
	"github.com/crawlsample/crawlsample/adapters/jsonapi"
	"github.com/crawlsample/crawlsample/adapters/lemmy"
	"github.com/crawlsample/crawlsample/adapters/mastodon"
	"github.com/crawlsample/crawlsample/adapters/mediawiki"
	"github.com/crawlsample/crawlsample/adapters/misskey"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

// Live is a site that is read over HTTP.
type Live interface {
	adapters.Site
	// Base is the address that the adapter settled on.
	Base() *url.URL
	// Limits are those that hold before the site has answered.
	Limits() []fetch.Limit
	// Close drops the idle connections.
	Close()
}

type connector func(config.Site, fetch.Options) (Live, error)

type adapter struct {
	name string
	// preset is set when the adapter works without a site file.
	preset   bool
	template string
	connect  connector
}

var all = []adapter{
	{"html", false, html.Template, as(html.New)},
	{"json", false, jsonapi.Template, as(jsonapi.New)},
	{"bluesky", true, bluesky.Template, as(bluesky.New)},
	{"mastodon", true, mastodon.Template, as(mastodon.New)},
	{"github", true, github.Template, as(github.New)},
	{"gitea", true, gitea.Template, as(gitea.New)},
	{"mediawiki", true, mediawiki.Template, as(mediawiki.New)},
	{"discourse", true, discourse.Template, as(discourse.New)},
	{"hackernews", true, hackernews.Template, as(hackernews.New)},
	{"lemmy", true, lemmy.Template, as(lemmy.New)},
	{"misskey", true, misskey.Template, as(misskey.New)},
}

func as[S Live](connect func(config.Site, fetch.Options) (S, error)) connector {
	return func(site config.Site, o fetch.Options) (Live, error) { return connect(site, o) }
}

// Adapters lists what a site file can name as its adapter.
func Adapters() []string { return names(false) }

// Presets lists the adapters that work without a site file.
func Presets() []string { return names(true) }

func names(presetsOnly bool) []string {
	var list []string
	for _, a := range all {
		if a.preset || !presetsOnly {
			list = append(list, a.name)
		}
	}
	return list
}

func adapterNamed(name string) (adapter, error) {
	i := slices.IndexFunc(all, func(a adapter) bool { return a.name == name })
	if i < 0 {
		return adapter{}, badinput.Errorf("there is no adapter %q; choose one of %s", name, strings.Join(Adapters(), ", "))
	}
	return all[i], nil
}

// Template returns an adapter's commented site file.
func Template(name string) (string, error) {
	a, err := adapterNamed(name)
	return a.template, err
}

// Connect opens a described site with no crawl folder. It sends no request.
func Connect(site config.Site, o fetch.Options) (Live, error) {
	a, err := adapterNamed(site.Adapter)
	if err != nil {
		return nil, err
	}
	return a.connect(site, o)
}
