package standin

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/crawlsample/crawlsample/adapters/adaptertest"
)

// Fediverse is several [Mastodon] servers on loopback.
type Fediverse struct{ Addresses []string }

// NewFediverse serves each of a network's hosts until the test ends. Every
// third server is an old one. If wrap is given, it stands before each server.
func NewFediverse(t testing.TB, n *adaptertest.Network, hosts int, wrap func(host int, api http.Handler) http.Handler) *Fediverse {
	f, servers := &Fediverse{}, make([]*httptest.Server, hosts)
	for host := range servers {
		servers[host] = httptest.NewUnstartedServer(nil)
		f.Addresses = append(f.Addresses, servers[host].Listener.Addr().String())
	}
	for host, server := range servers {
		server.Config.Handler = Mastodon{Network: n, Host: host, Addresses: f.Addresses, Old: host%3 == 1}.Handler()
		if wrap != nil {
			server.Config.Handler = wrap(host, server.Config.Handler)
		}
		server.Start()
		t.Cleanup(server.Close)
	}
	return f
}

// URL is a server's base URL.
func (f *Fediverse) URL(host int) string { return "http://" + f.Addresses[host] }
