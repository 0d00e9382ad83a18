package mastodon

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/adapters/jsonapi"
)

// address names an account. An empty host is the base server.
type address struct{ name, host string }

func (a address) String() string {
	if a.host == "" {
		return a.name
	}
	return a.name + "@" + a.host
}

var (
	// handleSyntax lets no host carry a path, a query or credentials.
	handleSyntax = regexp.MustCompile(`^@?([^@\s/]+)(?:@((?:[\pL\pM\d.-]+|\[[\da-f:]+\])(?::\d+)?))?$`)
	profilePath  = regexp.MustCompile(`^/(?:web/|deck/)?(?:@|users/)([^/]+)`)
)

// parseAddress reads name, @name@host or a profile's URL.
func parseAddress(text string) (address, bool) {
	if link := jsonapi.WebAddress(text); link != nil {
		found := profilePath.FindStringSubmatch(link.Path)
		if found == nil {
			return address{}, false
		}
		if text = found[1]; !strings.Contains(text, "@") {
			text += "@" + fetch.HostName(link)
		}
	}
	found := handleSyntax.FindStringSubmatch(strings.ToLower(text))
	if found == nil {
		return address{}, false
	}
	return address{found[1], found[2]}, true
}

// serverOf gives the base URL that a start implies, if any.
func serverOf(start string) string {
	a, _ := parseAddress(start)
	if link := jsonapi.WebAddress(start); link != nil && fetch.HostName(link) == a.host {
		return link.Scheme + "://" + a.host
	}
	if a.host == "" {
		return ""
	}
	return "https://" + a.host
}

// homeOf takes the host from an account's URI, as the domain in its handle may
// be another. Servers before 4.2 give only a URL.
func homeOf(account *fastjson.Value) address {
	name, domain, _ := strings.Cut(jsonapi.Text(account.Get("acct")), "@")
	if home, err := url.Parse(cmp.Or(jsonapi.Text(account.Get("uri")), jsonapi.Text(account.Get("url")))); err == nil && home.Host != "" {
		domain = fetch.HostName(home)
	}
	return address{strings.ToLower(name), strings.ToLower(domain)}
}
