// Package demo generates social sites whose every figure is known, in the
// proportions that a [Shape] gives. A site answers over HTTP ([Network.Handler])
// or in memory ([Network.Site], [Network.View]).
//
// As on real sites, opinions and activity depend on an account's community, on
// when it signed up and on how well connected it is, so a crawl that ignores
// any of these is biased.
//
// An account's fields, counts and posts are a function of the seed and its
// number, and are not stored. Links are built when a list is first read.
package demo

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// DefaultAccounts is the size of the site that the demo command polls.
const DefaultAccounts = 120_000

// Options describe a [Network]. The zero value gives the demo command's.
type Options struct {
	// Accounts counts all accounts, closed and isolated ones too.
	Accounts int
	Seed     uint64
	// Now is the date up to which accounts have posted; by default, today's start.
	Now time.Time
	// Shape is [Sociable] by default.
	Shape *Shape
}

// Network is a generated site. It is safe for use by several goroutines.
type Network struct {
	size  int
	seed  uint64
	now   time.Time
	shape Shape

	communities []community
	waves       []wave
	stars       []star
	// perWeight turns an account's weights into its numbers of links.
	perWeight [stubKinds]float64
	links     func() *links
}

// Generate makes a network, in a time that does not grow with its size. Equal
// options give equal networks.
func Generate(o Options) *Network {
	n := &Network{
		size:  cmp.Or(o.Accounts, DefaultAccounts),
		seed:  o.Seed,
		now:   cmp.Or(o.Now, time.Now().UTC().Truncate(day)),
		shape: *cmp.Or(o.Shape, Sociable()),
	}
	layout := n.stream(forLayout)
	n.layOutCommunities(&layout)
	n.layOutWaves(&layout)
	n.layOutStars(&layout)
	n.calibrate()
	n.links = sync.OnceValue(n.link)
	return n
}

// Now is the date up to which accounts have posted.
func (n *Network) Now() time.Time { return n.now }

// Len counts all accounts, closed and isolated ones too.
func (n *Network) Len() int { return n.size }

// Account finds an account by its id or handle. It returns nil if there is none.
func (n *Network) Account(name string) *Account {
	number, ok := n.number(name)
	if !ok {
		return nil
	}
	return n.account(number)
}

func (n *Network) number(name string) (int, bool) {
	id, err := strconv.Atoi(strings.TrimPrefix(name, handlePrefix))
	return id - 1, err == nil && id >= 1 && id <= n.size
}

func idOf(number int) string { return strconv.Itoa(number + 1) }

// Start is the id of an ordinary account to start from.
func (n *Network) Start() string { return n.Starts(1)[0] }

// Starts are the ids of so many open accounts with a few dozen links each, as a
// user would pick them. A network with too few of those gives others, or fewer.
func (n *Network) Starts(count int) []string {
	var ordinary, others []string
	for number := 0; number < n.size && len(ordinary) < count; number++ {
		c := n.core(number)
		switch degree := c.stubs[inward] + c.stubs[outward] + 2*c.stubs[mutual]; {
		case c.wall == open && degree >= 20 && degree <= 100:
			ordinary = append(ordinary, idOf(number))
		case c.wall == open && len(others) < count:
			others = append(others, idOf(number))
		}
	}
	all := slices.Concat(ordinary, others)
	if len(all) == 0 {
		return []string{idOf(0)}
	}
	return all[:min(count, len(all))]
}
