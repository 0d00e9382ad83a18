package demo

import (
	"math"
	"slices"
)

// Census is a set of accounts in memory, over which any figure can be counted
// exactly. For millions of accounts, use [View.Members].
type Census []*Account

// Population is what a walk of [Network.Site] is about: the [Connected] accounts.
func (n *Network) Population() Census { return n.BreadthFirst(math.MaxInt) }

// BreadthFirst is what a naive crawl sees for a number of pages: it reads the
// start's lists, then those of the accounts in them, and counts every open
// account that it meets, in that order.
func (n *Network) BreadthFirst(pages int) Census {
	v := n.View(Own)
	start, _ := n.number(n.Start())
	return slices.Collect(v.accounts(v.spread([]int32{int32(start)}, math.MaxInt, pages)))
}

// Share is the fraction of the accounts that match.
func (c Census) Share(matches func(*Account) bool) float64 {
	return float64(len(c.Where(matches))) / float64(len(c))
}

// Where keeps the accounts that match.
func (c Census) Where(matches func(*Account) bool) Census {
	var kept Census
	for _, a := range c {
		if matches(a) {
			kept = append(kept, a)
		}
	}
	return kept
}

// AvgDegree is the mean of [Account.Degree].
func (c Census) AvgDegree() float64 {
	slots := 0
	for _, a := range c {
		slots += a.Degree()
	}
	return float64(slots) / float64(len(c))
}
