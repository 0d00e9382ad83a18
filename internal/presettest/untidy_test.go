package presettest

import (
	"math"
	"math/rand/v2"
	"net/http"
	"slices"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/adaptertest"
	"github.com/crawlsample/crawlsample/adapters/bluesky"
	"github.com/crawlsample/crawlsample/adapters/gitea"
	"github.com/crawlsample/crawlsample/adapters/github"
	"github.com/crawlsample/crawlsample/adapters/mastodon"
	"github.com/crawlsample/crawlsample/adapters/mediawiki"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/realserver"
	"github.com/crawlsample/crawlsample/internal/standin"
	"github.com/crawlsample/crawlsample/poll"
)

var everyState = []adaptertest.State{adaptertest.Deleted, adaptertest.Suspended, adaptertest.Hidden, adaptertest.OptedOut}

// preset is a preset on its stand-in, with the states that its accounts can have.
type preset struct {
	name   string
	states []adaptertest.State
	start  string
	open   func(*testing.T, *adaptertest.Network) adapters.Site
}

func onMastodon(unflagged bool) func(*testing.T, *adaptertest.Network) adapters.Site {
	return func(t *testing.T, n *adaptertest.Network) adapters.Site {
		return standin.Open(t, mastodon.New, config.Site{BaseURL: standin.Serve(t, standin.Mastodon{Network: n, Unflagged: unflagged}.Handler())}, "")
	}
}

func onGitHub(token string) func(*testing.T, *adaptertest.Network) adapters.Site {
	return func(t *testing.T, n *adaptertest.Network) adapters.Site {
		return standin.Open(t, github.New, config.Site{BaseURL: standin.Serve(t, standin.GitHub(n))}, token)
	}
}

var presets = []preset{
	{"bluesky", everyState, "user0.test", func(t *testing.T, n *adaptertest.Network) adapters.Site {
		return standin.Open(t, bluesky.New, config.Site{BaseURL: standin.Serve(t, standin.Bluesky(n))}, "")
	}},
	{"mastodon", everyState, "user0", onMastodon(false)},
	{"mastodon before 4.3", everyState, "user0", onMastodon(true)},
	{"github rest", []adaptertest.State{adaptertest.Deleted, adaptertest.Hidden}, "user0", onGitHub("")},
	{"github graphql", []adaptertest.State{adaptertest.Deleted, adaptertest.Hidden}, "user0", onGitHub(standin.Token)},
	{"gitea", []adaptertest.State{adaptertest.Deleted, adaptertest.Hidden, adaptertest.OptedOut}, "user0", func(t *testing.T, n *adaptertest.Network) adapters.Site {
		return standin.Open(t, gitea.New, config.Site{BaseURL: standin.Serve(t, standin.Gitea(n))}, standin.Token)
	}},
	{"mediawiki", []adaptertest.State{adaptertest.Deleted}, standin.Title(0), func(t *testing.T, n *adaptertest.Network) adapters.Site {
		return standin.Open(t, mediawiki.New, config.Site{BaseURL: standin.Serve(t, standin.MediaWiki(n))}, "")
	}},
}

func (p preset) options(budget int) poll.Options {
	o := poll.Options{Starts: []string{p.start}, Budget: budget, Frame: poll.FrameNone}
	if p.name == "mediawiki" {
		o.Fractions = []string{inCategory}
	}
	return o
}

func TestSmallSitesAreCountedExactly(t *testing.T) {
	for _, p := range presets {
		t.Run(p.name, func(t *testing.T) {
			n := adaptertest.Small(p.states...)
			site, o := p.open(t, n), p.options(2000)
			if out, want := estimate(t, site, o), truthOf(n, n.Population(0)); !out.isExactly(want) {
				t.Errorf("a walk: %s with %v and %v, want exactly %v", out.Stopped, out.fraction, out.size, want)
			}
			o.Frame = poll.FrameAuto
			if out, want := estimate(t, site, o), truthOf(n, n.Without(n.All(), p.states...)); !out.isExactly(want) {
				t.Errorf("the index: %s with %v and %v, want exactly %v", out.Stopped, out.fraction, out.size, want)
			}
		})
	}
}

// untidy closes 15% of the holders and 3% of the rest, inflates a third of the
// counts, and lets 70% follow account 0, which thus has too many followers to
// read where pages come only in order. It also returns who can be reached
// without that list.
func untidy(states []adaptertest.State) (n *adaptertest.Network, withoutCelebrity []int) {
	n = adaptertest.Generate(adaptertest.Shape{Hosts: []int{10_000}, Holders: []float64{0.3}, Follows: 6, Seed: 1})
	rng := rand.New(rand.NewPCG(2, 0))
	for _, follower := range n.Accounts[0].Followers {
		n.Accounts[follower].Following = slices.DeleteFunc(n.Accounts[follower].Following, func(i int) bool { return i == 0 })
	}
	n.Accounts[0].Followers = nil
	for i := 1; i < len(n.Accounts); i++ {
		account, closed := &n.Accounts[i], 0.03
		if account.Holds() {
			closed = 0.15
		}
		if state := states[i%len(states)]; rng.Float64() < closed {
			account.State = state
		}
		if rng.IntN(3) == 0 {
			account.Phantoms = 1 + rng.IntN(1+len(account.Followers))
		}
	}
	withoutCelebrity = n.Population(0)
	for i := range n.Accounts {
		if rng.Float64() < 0.7 {
			n.Follow(i, 0)
		}
	}
	return n, withoutCelebrity
}

func TestClosedAccountsAndACelebrityBiasNothing(t *testing.T) {
	for _, p := range presets {
		t.Run(p.name, func(t *testing.T) {
			realserver.InCI(t)
			n, population := untidy(p.states)
			site := p.open(t, n)
			if site.Traits().RandomPages {
				population = n.Population(0)
			}
			want, whole := truthOf(n, population), truthOf(n, n.All())
			got := overSeeds(t, site, p.options(3000), 30, want).mean
			t.Logf("against the whole graph: %+.1f points, and %+.1f%% of the size", 100*(got.fraction-whole.fraction), 100*(got.size/whole.size-1))
			if !(math.Abs(got.fraction-want.fraction) <= 0.01 && math.Abs(got.size/want.size-1) <= 0.03) {
				t.Errorf("the means are %+v, want %+v", got, want)
			}
		})
	}
}

func TestIntervalsHoldOnASkewedFediverse(t *testing.T) {
	realserver.InCI(t)
	const hosts, seeds = 20, 100
	shape := adaptertest.Shape{Follows: 6, Local: 0.6, Seed: 1}
	for host := range hosts {
		shape.Hosts, shape.Holders = append(shape.Hosts, 3000/(host+1)), append(shape.Holders, []float64{0.1, 0.7, 0.3}[host%3])
	}
	n, dead := adaptertest.Generate(shape), []int{4, 13}
	servers := standin.NewFediverse(t, n, hosts, func(host int, api http.Handler) http.Handler {
		if slices.Contains(dead, host) {
			return standin.Fixed(http.StatusBadGateway, "")
		}
		return api
	})
	reachable := adaptertest.Network{Accounts: slices.Clone(n.Accounts)}
	for i := range n.Accounts {
		if i%25 == 24 {
			n.Accounts[i].State = everyState[i/25%len(everyState)]
		}
		if reachable.Accounts[i].State = n.Accounts[i].State; slices.Contains(dead, n.Accounts[i].Host) {
			reachable.Accounts[i].State = adaptertest.Hidden
		}
	}
	options := standin.Options("")
	options.AllowPrivate = true
	site, err := mastodon.New(config.Site{BaseURL: servers.URL(0), Scope: "fediverse", Rate: config.Unlimited}, options)
	if err != nil {
		t.Fatal(err)
	}
	s := overSeeds(t, site, poll.Options{Starts: []string{"user0"}, Budget: 3000}, seeds, truthOf(n, reachable.Population(0)))
	if s.fractionHeld < seeds*9/10 || s.sizeHeld < seeds*9/10 {
		t.Fail()
	}
}
