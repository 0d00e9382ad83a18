// Package gitea is the preset for Gitea and Forgejo servers.
package gitea

import (
	"cmp"
	_ "embed" // for the description and the template
	"encoding/json"
	"net/http"
	"path"
	"regexp"
	"strings"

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

const apiPath = "/api/v1"

// New opens the server at site.BaseURL, or else that of the first start, which
// must then be a profile's URL. It sends no request.
func New(site config.Site, o fetch.Options) (*jsonapi.Site, error) {
	if site.BaseURL == "" && len(site.Start) > 0 {
		if profile := jsonapi.WebAddress(site.Start[0]); profile != nil {
			site.BaseURL = profile.Scheme + "://" + profile.Host + path.Dir(path.Clean("/"+profile.Path))
		}
	}
	if site.BaseURL == "" {
		return nil, badinput.Errorf("name the Gitea or Forgejo server: give --base-url https://git.example, or a profile's URL as --start")
	}
	site.BaseURL = strings.TrimSuffix(strings.TrimRight(site.BaseURL, "/"), apiPath) + apiPath
	site.TokenEnv, site.JSON = cmp.Or(site.TokenEnv, "GITEA_TOKEN"), jsonapi.Describe(api)
	site.JSON.Paging.Size = cmp.Or(site.PageSize, site.JSON.Paging.Size)
	return jsonapi.NewPreset(site, jsonapi.Preset{
		Name:        "gitea",
		Scope:       "public ones only",
		TokenAdvice: " with the scope read:user, from Settings > Applications on that server",
		Policy:      fetch.Policy{Probe: site.BaseURL + "/version"},
		Handle:      login,
		Inspect:     inspect,
		PostText:    withoutIssueNumber,
	}, o)
}

var (
	loginSyntax = regexp.MustCompile(`^\w[\w.-]*$`)
	issueNumber = regexp.MustCompile(`^\d+\|`)
)

// withoutIssueNumber reads an activity's content, which Gitea writes as 7|text
// and Forgejo as ["7","text"].
func withoutIssueNumber(content string) string {
	var parts []string
	if json.Unmarshal([]byte(content), &parts) == nil && len(parts) == 2 {
		content = parts[0] + "|" + parts[1]
	}
	return issueNumber.ReplaceAllString(content, "")
}

func login(name string) string {
	if profile := jsonapi.WebAddress(name); profile != nil {
		name = path.Base(profile.Path)
	}
	if name = strings.TrimPrefix(name, "@"); !loginSyntax.MatchString(name) || name == "search" {
		return ""
	}
	return name
}

func inspect(reply jsonapi.Reply, token jsonapi.Token) error {
	message := jsonapi.Text(reply.JSON.Get("message"))
	switch {
	case reply.Status == http.StatusForbidden && message != "" && !strings.Contains(message, "limited to public"):
		// A token without the scope, a locked account, or a server for members only.
		return token.Refusal(reply)
	case reply.Status != http.StatusNotFound:
		return nil
	case strings.HasSuffix(reply.URL.Path, "/users/search"):
		return badinput.Errorf("%s does not list its users, so it %w; walk from a user's name with --start", reply.URL.Host, jsonapi.ErrNoIDs)
	case reply.JSON == nil:
		return badinput.Errorf("%s has no Gitea API at %s; check the base URL", reply.URL.Host, reply.URL.Path)
	}
	return nil
}
