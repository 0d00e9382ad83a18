package known

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crawlsample/crawlsample/adapters"
)

// Host is one of the hosts of a site that has many.
type Host struct {
	Name string
	// Account is an open account there, or [NoNode] if none was read.
	Account Node
	// Unreachable is set when an account there could not be read, and none could.
	Unreachable bool
}

func (g *Graph) seeHost(v Node, p *adapters.Profile, own bool) {
	if p.Host == "" || !g.Traits.ManyHosts {
		return
	}
	host := g.hosts[p.Host]
	if host == nil {
		host = &Host{Name: strings.Clone(p.Host), Account: NoNode}
		g.hosts[host.Name] = host
	}
	if own && host.Account == NoNode {
		host.Unreachable = p.Wall == adapters.Unreachable
		if p.Wall == adapters.NoWall {
			host.Account = v
		}
	}
}

// Hosts lists the hosts of the nodes seen, on a site with many.
func (g *Graph) Hosts() []Host {
	hosts := make([]Host, 0, len(g.hosts))
	for _, host := range g.hosts {
		hosts = append(hosts, *host)
	}
	slices.SortFunc(hosts, func(a, b Host) int { return cmp.Compare(a.Name, b.Name) })
	return hosts
}

// HostCount is the length of [Graph.Hosts].
func (g *Graph) HostCount() int { return len(g.hosts) }
