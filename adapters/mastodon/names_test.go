package mastodon

import (
	"net/url"
	"testing"
)

// The host of an address that a server lists can be nothing but a host.
func FuzzAddress(f *testing.F) {
	for _, text := range []string{"ann", "@ann@social.example:8443", "https://social.example/@ann", "ann@[::1]", "ann@a.example/x?y", "https://a.example/users/b@c"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		a, ok := parseAddress(text)
		if !ok || a.host == "" {
			return
		}
		if link, err := url.Parse("https://" + a.host + "/api"); err == nil && (link.Host != a.host || link.Path != "/api" || link.User != nil) {
			t.Errorf("%q leads to %s", text, link)
		}
	})
}
