package crawler

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators"
)

// Host is one of the hosts of a site that has many.
type Host struct {
	Name string
	// Account is an open account there, or [estimators.NoNode] if none was read.
	Account estimators.Node
	// Unreachable is set when an account there could not be read, and none could.
	Unreachable bool
}

func (l *ledger) seeHost(v estimators.Node, p *adapters.Profile, own bool) {
	if p.Host == "" || !l.traits.ManyHosts {
		return
	}
	host := l.hosts[p.Host]
	if host == nil {
		host = &Host{Name: strings.Clone(p.Host), Account: estimators.NoNode}
		l.hosts[host.Name] = host
	}
	if own && host.Account == estimators.NoNode {
		host.Unreachable = p.Wall == adapters.Unreachable
		if p.Wall == adapters.NoWall {
			host.Account = v
		}
	}
}

func (l *ledger) hostList() []Host {
	hosts := make([]Host, 0, len(l.hosts))
	for _, host := range l.hosts {
		hosts = append(hosts, *host)
	}
	slices.SortFunc(hosts, func(a, b Host) int { return cmp.Compare(a.Name, b.Name) })
	return hosts
}
