package jsonapi

import (
	"net/url"
	"strings"

	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/config"
)

// Preset is what a preset knows of its site beyond the description.
type Preset struct {
	// Name and Scope are those of [adapters.Traits].
	Name, Scope string
	Policy      fetch.Policy
	// Bucket is that of each [fetch.Request].
	Bucket string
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
