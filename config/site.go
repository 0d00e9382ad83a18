package config

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
)

// Site describes one site: a site file, or a preset with its overrides.
// A zero field means the adapter's default.
type Site struct {
	// Adapter is html, json or a preset's name.
	Adapter string `yaml:"adapter"`
	BaseURL string `yaml:"base_url"`
	Start   List   `yaml:"start"`
	// Rate replaces all of the adapter's own limits.
	Rate Rate `yaml:"rate"`
	// Contact goes into the User-Agent, so that the site can reach the user.
	Contact string `yaml:"contact"`
	// Scope is server or fediverse, for Mastodon.
	Scope   string `yaml:"scope"`
	MaxList int    `yaml:"max_list"`
	// PageSize is for a server whose lists come in smaller pages than is usual.
	PageSize int `yaml:"page_size"`
	// TokenEnv names the environment variable that holds the site's token.
	TokenEnv string `yaml:"token_env"`
	// MaxInFlight lowers the number of requests that a host gets at once.
	MaxInFlight int `yaml:"max_in_flight"`
	// Timeout bounds one request, from dialing to the end of the reply.
	Timeout time.Duration `yaml:"timeout"`

	// The keys of these two stand beside the others in the file. Only those of
	// the named adapter are accepted.
	HTML HTML `yaml:"-"`
	JSON JSON `yaml:"-"`
}

// Scopes are the values of [Site.Scope].
var Scopes = []string{"server", "fediverse"}

// keyError is a fault in the value of one top-level key.
type keyError struct {
	key string
	err error
}

func (e *keyError) Error() string { return e.key + ": " + e.err.Error() }

func badKey(key, format string, args ...any) error {
	return &keyError{key, fmt.Errorf(format, args...)}
}

var variableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// checkVariable never repeats the value, which may be the secret itself.
func checkVariable(key, name string) error {
	if name != "" && !variableName.MatchString(name) {
		return badKey(key, "give the name of an environment variable, such as MY_TOKEN, and not its value")
	}
	return nil
}

// check covers what holds for every adapter. The rest is the adapter's to check.
func (s Site) check() error {
	if s.BaseURL != "" {
		if _, err := ParseBaseURL(s.BaseURL); err != nil {
			return &keyError{"base_url", err}
		}
	}
	switch {
	case s.Scope != "" && !slices.Contains(Scopes, s.Scope):
		return badKey("scope", "%q is neither server nor fediverse", s.Scope)
	case s.MaxList < 0:
		return badKey("max_list", "cannot be negative")
	case s.PageSize < 0:
		return badKey("page_size", "cannot be negative")
	case s.MaxInFlight < 0:
		return badKey("max_in_flight", "cannot be negative")
	case s.Timeout < 0:
		return badKey("timeout", "cannot be negative")
	case strings.ContainsFunc(s.Contact, unicode.IsControl):
		return badKey("contact", "must be one line: an e-mail address or a URL")
	}
	if err := checkVariable("token_env", s.TokenEnv); err != nil {
		return err
	}
	return checkVariable("cookie_env", s.HTML.CookieEnv)
}

// ParseBaseURL checks a site's address. Its errors never repeat a password.
func ParseBaseURL(text string) (*url.URL, error) {
	base, err := url.Parse(strings.TrimSpace(text))
	switch {
	case err != nil || base.Hostname() == "" || base.Scheme != "http" && base.Scheme != "https":
		return nil, errors.New("give a whole address that begins with http:// or https://, such as https://social.example")
	case base.User != nil:
		return nil, errors.New("must not hold a user name or password; name a variable with token_env or cookie_env")
	}
	base.Host = strings.ToLower(base.Host)
	base.Fragment = ""
	return base, nil
}

// IsLoopback reports whether a host's name or address means this machine.
func IsLoopback(hostname string) bool {
	return hostname == "localhost" || net.ParseIP(hostname).IsLoopback()
}
