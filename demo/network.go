// Package demo is a made-up social site whose every figure is known. It has
// communities, hubs, hidden accounts, languages, bots and posts with opinions,
// and it answers over HTTP ([Network.Handler]) or in memory ([Network.Site]).
//
// As on real sites, opinions and activity depend on an account's community and
// on how well connected it is, so a crawl that ignores either is biased.
package demo

import (
	"cmp"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"
)

// DefaultAccounts is the size of the site that the demo command polls.
const DefaultAccounts = 120_000

// Options shape a [Network]. The zero value gives the demo command's.
type Options struct {
	// Accounts counts all accounts, hidden and isolated ones too.
	Accounts int
	Seed     uint64
	// Now is the date up to which accounts have posted; by default, today's start.
	Now time.Time
}

// Network is a generated site. It is safe for use by several goroutines.
type Network struct {
	accounts []Account
	seed     uint64
	now      time.Time
	start    int32
	// population lists the accounts that the start reaches past no hidden one.
	population []int32
}

// An account's lists.
const (
	followers = iota
	following
)

var listNames = [...]string{followers: "followers", following: "following"}

// pageSize is the number of entries on a page of a list.
const pageSize = 80

// Generate builds a network. Equal options give equal networks.
func Generate(o Options) *Network {
	n := &Network{
		accounts: make([]Account, cmp.Or(o.Accounts, DefaultAccounts)),
		seed:     o.Seed,
		now:      cmp.Or(o.Now, time.Now().UTC().Truncate(day)),
	}
	rng := rand.New(rand.NewPCG(o.Seed, 0))
	members := assignCommunities(n.accounts, rng)
	link(n.accounts, members, rng)
	for i := range n.accounts {
		n.accounts[i].describe(i, n.now, rng)
	}
	n.start = n.ordinaryAccount()
	n.population = n.spread(math.MaxInt)
	return n
}

// Start is the id of an ordinary account to start from.
func (n *Network) Start() string { return n.accounts[n.start].ID }

// Now is the date up to which accounts have posted.
func (n *Network) Now() time.Time { return n.now }

// Len counts all accounts, hidden and isolated ones too.
func (n *Network) Len() int { return len(n.accounts) }

// Account finds an account by its id or handle. It returns nil if there is none.
func (n *Network) Account(name string) *Account {
	number, err := strconv.Atoi(strings.TrimPrefix(name, handlePrefix))
	if err != nil || number < 1 || number > len(n.accounts) {
		return nil
	}
	return &n.accounts[number-1]
}

// ordinaryAccount finds the first open account with a few dozen links.
func (n *Network) ordinaryAccount() int32 {
	for i := range n.accounts {
		if a := &n.accounts[i]; !a.Hidden && a.Degree() >= 20 && a.Degree() <= 100 {
			return int32(i)
		}
	}
	return 0
}

// listPage returns one page of a list, counted from 0, and whether more follow.
func listPage(list []int32, page int) (entries []int32, more bool) {
	from := min(min(page, len(list))*pageSize, len(list))
	to := min(from+pageSize, len(list))
	return list[from:to], to < len(list)
}
