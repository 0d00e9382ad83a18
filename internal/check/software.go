package check

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/adapters/html"
	"github.com/crawlsample/crawlsample/adapters/jsonapi"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

// Sight is what a site shows of itself to a visitor without a site file.
type Sight struct {
	// Software is what the site says that it runs, and Preset the one for that. Either may be empty.
	Software string `json:"software,omitempty"`
	Preset   string `json:"preset,omitempty"`
	// BaseURL is what that preset takes, and is empty where it knows its own.
	BaseURL string `json:"base_url,omitempty"`
	// NeedsJavaScript is set for a page that has scripts, and next to no links without them.
	NeedsJavaScript bool `json:"needs_javascript"`
	Links           int  `json:"links"`
}

var (
	presetOfHost = map[string]string{
		"news.ycombinator.com": "hackernews", "hacker-news.firebaseio.com": "hackernews", "bsky.app": "bluesky", "github.com": "github",
	}
	// presetOfSoftware is by the first word of the name.
	presetOfSoftware = map[string]string{
		"discourse": "discourse", "mediawiki": "mediawiki", "mastodon": "mastodon", "misskey": "misskey", "lemmy": "lemmy", "gitea": "gitea", "forgejo": "gitea",
	}
	// homeLinks names, by preset, a link of every page that leads into the software's own folder.
	homeLinks = map[string]struct{ rel, file string }{
		"discourse": {"search", "/opensearch.xml"}, "mediawiki": {"edituri", "/api.php"}, "gitea": {"icon", "/assets/img/favicon.svg"},
	}
	firstWord = regexp.MustCompile(`^[A-Za-z][\w!-]{0,30}`)
	// plainPath keeps what a shell would act on out of the command that the advice gives.
	plainPath = regexp.MustCompile(`^[\w/.%~-]*$`)
)

// fewestLinks is more than the frame of a page that a script fills has.
const fewestLinks = 3

// Look reads the page at site.BaseURL and, unless that names its software, the host's NodeInfo.
func Look(ctx context.Context, site config.Site, o fetch.Options) (Sight, error) {
	client, err := fetch.New(site, fetch.Policy{Cookies: true}, o)
	if err != nil {
		return Sight{}, err
	}
	defer client.Close()
	page := client.Base()
	if preset := presetOfHost[strings.TrimPrefix(page.Hostname(), "www.")]; preset != "" {
		return Sight{Software: page.Hostname(), Preset: preset}, nil
	}
	var outline html.Outline
	err = client.Do(ctx, fetch.Request{URL: page.String(), Header: http.Header{"Accept": {"text/html"}}}, func(r *fetch.Response) (err error) {
		if page = r.URL; r.Status != http.StatusOK {
			return badinput.Errorf("%s answers with status %d; give the address of a page that a visitor can read. An API without a preset needs a site file: crawlsample init json", r.URL, r.Status)
		}
		outline, err = html.OutlineOf(r)
		return err
	})
	if err != nil {
		return Sight{}, err
	}
	sight := Sight{Links: outline.Links, NeedsJavaScript: outline.Scripts > 0 && outline.Links < fewestLinks}
	for _, name := range []string{"generator", "application-name", "author"} {
		if word := firstWord.FindString(outline.Meta[name]); sight.Preset == "" && (name == "generator" || presetOfSoftware[strings.ToLower(word)] != "") {
			sight.Software, sight.Preset = word, presetOfSoftware[strings.ToLower(word)]
		}
	}
	if sight.Preset == "" {
		if word := firstWord.FindString(nodeSoftware(ctx, client, page)); word != "" {
			sight.Software, sight.Preset = word, presetOfSoftware[strings.ToLower(word)]
		}
	}
	if sight.Preset != "" {
		sight.BaseURL = page.Scheme + "://" + page.Host + folderOf(sight.Preset, page, outline)
	}
	return sight, ctx.Err()
}

// folderOf gives the path under which a preset's software lives, such as /forum. It is
// empty for the host's root, and where the page does not show it.
func folderOf(preset string, page *url.URL, outline html.Outline) string {
	home, known := homeLinks[preset]
	link, err := page.Parse(outline.Related[home.rel])
	if !known || err != nil || !strings.EqualFold(link.Hostname(), page.Hostname()) {
		return ""
	}
	folder, found := strings.CutSuffix(link.EscapedPath(), home.file)
	if !found || !plainPath.MatchString(folder) {
		return ""
	}
	return folder
}

// nodeSoftware gives the name by which a server of the fediverse describes itself, if any.
func nodeSoftware(ctx context.Context, client *fetch.Client, page *url.URL) string {
	read := func(path string, keys ...string) (text string) {
		request := fetch.Request{URL: page.ResolveReference(&url.URL{Path: path}).String(), Endpoint: "nodeinfo"}
		// Most sites have none, and some send their home page instead. Neither is worth a second try.
		_ = client.Do(ctx, request, func(r *fetch.Response) error {
			_ = jsonapi.Parser(func(reply jsonapi.Reply) error { text = jsonapi.Text(reply.JSON.Get(keys...)); return nil })(r)
			return nil
		})
		return text
	}
	// Only the path is taken, so that a reply cannot lead to another host.
	link, err := url.Parse(read("/.well-known/nodeinfo", "links", "0", "href"))
	if err != nil || link.Path == "" {
		return ""
	}
	return read(link.Path, "software", "name")
}

// Advice says what was seen, and what to do next.
func (s Sight) Advice() string {
	runs := "The site does not say what software it runs."
	switch {
	case s.Preset != "" && s.BaseURL == "":
		return fmt.Sprintf("%s has a preset. Try: crawlsample check %s", s.Software, s.Preset)
	case s.Preset != "":
		return fmt.Sprintf("The site runs %s, which has a preset. Try: crawlsample check %s --base-url %s", s.Software, s.Preset, s.BaseURL)
	case s.Software != "":
		runs = "The site runs " + s.Software + ", which has no preset."
	}
	if s.NeedsJavaScript {
		return runs + " Its page needs JavaScript, which crawlsample does not run. Describe the API that its scripts call: crawlsample init json"
	}
	return fmt.Sprintf("%s Its page has %d links within the site. Describe it in a site file: crawlsample init html", runs, s.Links)
}
