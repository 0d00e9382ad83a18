package jsonapi

import (
	"net/url"
	"regexp"
	"strings"

	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

// Preset is what a preset knows of its site beyond the description.
type Preset struct {
	// Name and Scope are those of [adapters.Traits].
	Name, Scope string
	Policy      fetch.Policy
	// Bucket is that of each [fetch.Request], unless it is for posts and PostsBucket is set.
	Bucket, PostsBucket string
	// TokenAdvice ends the message about a missing or refused token.
	TokenAdvice string
	// Handle turns what a user may type for an account into what the API takes,
	// or into nothing if no account can have that name.
	Handle func(string) string
	// Inspect sees each reply first, and may return a parser's error.
	Inspect func(Reply, Token) error
	// PostText makes a post's text of what the description finds.
	PostText func(string) string
}

// Describe parses a description that is part of the program.
func Describe(siteFile []byte) config.JSON {
	site, err := config.ParseSite("preset", siteFile)
	if err != nil {
		panic(err)
	}
	return site.JSON
}

// WebAddress parses a name that is a URL, and gives nil for any other.
func WebAddress(name string) *url.URL {
	if !strings.HasPrefix(name, "https://") && !strings.HasPrefix(name, "http://") {
		return nil
	}
	address, err := url.Parse(name)
	if err != nil || address.Host == "" {
		return nil
	}
	return address
}

// ProfileURLs describes the web addresses of a software's profiles.
type ProfileURLs struct {
	Software string
	// Before is what stands between the server's address and the name, such as /u/.
	Before string
	// Name matches the whole of any name that an account can have.
	Name *regexp.Regexp
}

// Server gives the site's base URL, or else that of a start that is a profile's URL.
func (p ProfileURLs) Server(site config.Site) (string, error) {
	if site.BaseURL != "" {
		return strings.TrimRight(site.BaseURL, "/"), nil
	}
	if len(site.Start) > 0 && WebAddress(site.Start[0]) != nil {
		if server, _, found := strings.Cut(site.Start[0], p.Before); found {
			return server, nil
		}
	}
	return "", badinput.Errorf("name the %s server: give its address as --base-url, or a profile's URL as --start", p.Software)
}

// Handle is a [Preset.Handle] that takes a name, with or without @, or a profile's URL.
func (p ProfileURLs) Handle(name string) string {
	if profile := WebAddress(name); profile != nil {
		_, rest, _ := strings.Cut(profile.Path, p.Before)
		name, _, _ = strings.Cut(rest, "/")
	}
	return p.Name.FindString(strings.TrimPrefix(name, "@"))
}
