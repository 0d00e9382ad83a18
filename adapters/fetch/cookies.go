package fetch

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// A cookie that a site sets could change what later pages show, as a choice of
// language does. So it serves only the call that got it, unless the site would
// not give that very page without it. None is ever stored.

// mostCookies bounds what a site can make the client send back.
const mostCookies = 50

// takeCookies notes those of a reply that is not yet the page.
func (c *Client) takeCookies(call *call, reply *Response) {
	if !c.policy.Cookies || call.robots || !SameOrigin(reply.URL, c.base) {
		return
	}
	for _, line := range reply.Header.Values("Set-Cookie") {
		if cookie, err := http.ParseSetCookie(line); err == nil && cookie.MaxAge >= 0 && len(line) <= 4096 && len(call.cookies) < mostCookies {
			if call.cookies == nil {
				call.cookies = map[string]string{}
			}
			call.cookies[cookie.Name] = (&http.Cookie{Name: cookie.Name, Value: cookie.Value, Quoted: cookie.Quoted}).String()
		}
	}
}

// keepCookies keeps a call's cookies for the later ones, if they opened the page that it asked for.
func (c *Client) keepCookies(call *call, answered *url.URL) {
	if call.cookies == nil || answered.Path != call.target.Path {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.cookies) >= mostCookies {
		clear(c.cookies)
	}
	maps.Copy(c.cookies, call.cookies)
}

// cookiesFor gives the site's own cookies as they stand in a Cookie header.
func (c *Client) cookiesFor(call *call, target *url.URL) string {
	if !c.policy.Cookies || call.robots || !SameOrigin(target, c.base) {
		return ""
	}
	c.mu.Lock()
	all := maps.Clone(c.cookies)
	c.mu.Unlock()
	maps.Copy(all, call.cookies)
	// The user's login is never replaced.
	login, _ := http.ParseCookie(c.policy.Credentials.Get("Cookie"))
	for _, cookie := range login {
		delete(all, cookie.Name)
	}
	return strings.Join(slices.Sorted(maps.Values(all)), "; ")
}
