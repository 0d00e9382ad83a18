package estimators

import (
	"fmt"
	"math"
	"slices"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/estimators/weights"
)

// enoughCovered is the share of a site's public accounts that a population must
// hold to speak for the site.
const enoughCovered = 0.9

// Coverage sets the population beside one sign of how many accounts the site has.
type Coverage struct {
	// Of completes "the site has so many accounts …".
	Of string
	// Accounts is how many the site has by that sign. It is NaN where some are
	// missing, and nothing tells how many.
	Accounts float64
	// Share is the population's size over Accounts, and Missing the difference.
	Share, Missing weights.Estimate
	// Partial is set when over a tenth of the public accounts are missing.
	Partial bool
	// Inferred is set unless the site has declared the total.
	Inferred bool
}

// Declared compares a size with a total that the site declares. That total also
// counts the accounts that are hidden or have opted out, which are not public.
func (a *Analysis) Declared(size weights.Estimate, total int) Coverage {
	c := cover(size, float64(total))
	public := 1 - a.Walls[adapters.Hidden] - a.Walls[adapters.OptedOut]
	c.Partial = c.Share.Value < enoughCovered*public && c.Share.High < public
	return c
}

func cover(size weights.Estimate, accounts float64) Coverage {
	return Coverage{
		Accounts: accounts,
		Share:    weights.Between(size.Value/accounts, size.Low/accounts, size.High/accounts),
		Missing:  weights.Between(max(0, accounts-size.Value), max(0, accounts-size.High), max(0, accounts-size.Low)),
	}
}

// addShortfall records that so many accounts lie outside the population. If that number
// is not positive, some are missing and nothing tells how many.
func (a *Analysis) addShortfall(of string, missing float64) {
	if !(missing > 0) {
		a.Gaps = append(a.Gaps, Coverage{Of: of, Accounts: math.NaN(), Share: weights.Unknown(), Missing: weights.Unknown(), Partial: true, Inferred: true})
		return
	}
	c := cover(a.Size, a.Size.Value+missing)
	c.Of, c.Inferred, c.Partial = of, true, c.Share.Value < enoughCovered
	a.Gaps = append(a.Gaps, c)
}

// addGap records an estimate of the accounts outside the population, unless there may be none.
func (a *Analysis) addGap(of string, missing weights.Estimate) {
	if size := a.Size.Value; missing.Low > 0 {
		share := weights.Between(size/(size+missing.Value), size/(size+missing.High), size/(size+missing.Low))
		a.Gaps = append(a.Gaps, Coverage{
			Of: of, Accounts: size + missing.Value, Share: share, Missing: missing, Partial: share.Value < enoughCovered, Inferred: true,
		})
	}
}

// beyond is how many of some accounts lie outside the population, given how many it
// is estimated to hold. That estimate errs as the size does. A community that no walker
// has entered would be missing too, so that allowance is taken off.
func (a *Analysis) beyond(accounts, reached float64) weights.Estimate {
	perMember, high := reached/a.Size.Value, max(a.Size.Value, a.Size.High/math.Exp(a.Sample.Unseen))
	return weights.Between(accounts-reached, accounts-perMember*high, accounts-perMember*a.Size.Low)
}

// findGaps looks for accounts that a walk cannot reach.
func (a *Analysis) findGaps() {
	g, slotsTo := a.graph, a.slotsTo
	if slotsTo == nil {
		slotsTo = a.slotsIn(a.Visited)
	}
	if math.IsNaN(a.Size.Value) {
		return
	}
	if longest := g.Tally().LongestUnread; longest.Entries > 0 && g.Traits.Threads == g.IsThread(longest.Owner) {
		reached := 0.0
		if !longest.EndedEarly {
			reached = slotsTo(longest.Owner)
		}
		of := fmt.Sprintf("or more, going by a list with %d entries that were not read", longest.Entries)
		a.addGap(of, a.beyond(float64(longest.Entries), reached))
	}
	a.addGap("or so, going by a list that ends before all who are in it", a.beyondCutLists())
	if g.Tally().EndlessLists > 0 && a.Sample.Exact {
		a.addShortfall("in lists whose pages went round in a circle", 0)
	}
	a.addGap("or more, going by those that links have shown", a.beyond(openAccountsSeen(g), a.Size.Value))
}

// beyondCutLists estimates the accounts that only the unserved ends of lists hold.
//
// A server may end a list without saying so. That shows in members who list its
// owner and are not listed back. Those with no other link cannot be reached, but
// the served part of the list tells how common they are beside those with one:
//
//	missing = (not listed, one other link) · (listed, no other) / (listed, one other)
func (a *Analysis) beyondCutLists() weights.Estimate {
	g, s := a.graph, a.Visited
	if g.Traits.OneWay || g.Traits.Tidy {
		return weights.Unknown()
	}
	// listed weighs each owner's entries by their number of other links.
	listed, unreturned := [2]map[known.Node]float64{{}, {}}, map[int][]known.Node{}
	for i, v := range s.Nodes {
		slots := g.Slots(v)
		if slots == nil {
			continue
		}
		open := openEntries(g, v)
		for _, owner := range open {
			if len(open) <= 2 {
				listed[len(open)-1][owner] += s.Full[i]
			}
		}
		for slot, state := range slots.States {
			if state == adapters.OneWay && len(open) == 1 {
				unreturned[i] = append(unreturned[i], slots.To[slot])
			}
		}
	}
	if len(unreturned) == 0 {
		return weights.Unknown()
	}
	standsFor := make([]float64, len(s.Nodes))
	for i, owners := range unreturned {
		for _, owner := range owners {
			if listed[1][owner] > 0 {
				standsFor[i] += listed[0][owner] / listed[1][owner]
			}
		}
	}
	return s.Total(standsFor)
}

// openAccountsSeen is how many of the nodes seen are open, going by those whose
// pages have told.
func openAccountsSeen(g *known.Graph) float64 {
	var open, closed, untold float64
	for v := range known.Node(g.Len()) {
		switch isOpen := g.WallOf(v) == known.NoWall; {
		case g.IsThread(v):
		case isOpen && (g.Profiled(v) || g.HasFields(v) && g.Traits.EntryWalls):
			open++
		case isOpen:
			untold++
		case g.Downloaded(v) || g.Traits.LookupSize > 0:
			closed++
		}
	}
	return open + untold*open/max(1, open+closed)
}

// slotsIn counts from a sample of opened nodes how many slots list a node.
func (a *Analysis) slotsIn(s *weights.Sample) func(known.Node) float64 {
	return func(owner known.Node) (slots float64) {
		for i, v := range s.Nodes {
			if listed := a.graph.Slots(v); listed != nil && slices.Contains(listed.To, owner) {
				slots += s.Full[i]
			}
		}
		return slots
	}
}

// WholeSite bounds a share for the whole site, whatever the missing accounts would
// answer (Manski 1989). among is the part of the population that the share is of.
// With c the share of all such accounts that are covered, the bounds are
//
//	c·low  and  c·high + 1 − c
//
// It reports false if nobody is known to be missing.
func WholeSite(share weights.Estimate, among float64, coverage []Coverage) (low, high float64, ok bool) {
	covered := 1.0
	for _, c := range coverage {
		if math.IsNaN(c.Accounts) {
			return 0, 1, true
		}
		if inside := among * c.Share.Low * c.Accounts; c.Share.High < 1 {
			covered, ok = min(covered, inside/(inside+c.Missing.High)), true
		}
	}
	return covered * share.Low, covered*share.High + 1 - covered, ok
}
