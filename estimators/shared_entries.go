package estimators

import (
	"cmp"
	"math"
	"slices"

	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/estimators/weights"
)

// blendWithSharedEntries sharpens L for bare lists. In a large network few steps
// land on a listed account, but lists share entries long before that (Hardiman and
// Katzir 2013). If each list x of K gives its entries 1/d(x), then
//
//	E[ what the entries of p were given / W(p) ] = Σ_u given(u) · (open slots of u) / S
//
// An entry that has not been read is taken to have the mean degree of a step. That
// holds only while K is a sliver of the network. So the two estimates are
// averaged by the inverses of their variances, with K's share as an error of this one.
func (t *estimator) blendWithSharedEntries(slots weights.Statistic) weights.Statistic {
	open := make([]float64, len(t.terms))
	for i, s := range t.terms {
		if s.slots > 0 {
			open[i] = float64(len(openEntries(t.graph, s.at.node)))
		}
	}
	found, read, unread := t.sharedEntries()
	var shared weights.Statistic
	for _, stepWeights := range t.stepWeights {
		var degrees, steps float64
		for i, s := range t.terms {
			if !s.jumped && open[i] > 0 {
				// An entry's own slot to the list is not open.
				degrees, steps = degrees+stepWeights[i]*(open[i]-1), steps+stepWeights[i]
			}
		}
		perList := max(0, degrees/steps) * (1 - t.closedShare)
		shared = append(shared, t.findSlots(stepWeights, func(i int) (float64, float64) { return found[i], read[i] + unread[i]*perList }))
	}
	landings := 0.0
	for i, s := range t.terms {
		if s.hits > 0 {
			landings++
		}
		if found[i] > 0 {
			t.sharing++
		}
	}
	// Where finds are few the jackknife sees too little, and Poisson counts set a floor.
	own := max(logVariance(slots), 1/(1+landings))
	other := max(logVariance(shared), 1/float64(t.sharing)) + square(sharedError*landings/float64(len(t.terms)))
	part := 1 / (1 + other/own)
	if !(part > 0) || t.graph.Traits.OneWay {
		return slots
	}
	for r := range slots {
		slots[r] = 1 / ((1-part)/slots[r] + part/shared[r])
	}
	return slots
}

func logVariance(statistic weights.Statistic) float64 {
	logs := make(weights.Statistic, len(statistic))
	for r, value := range statistic {
		logs[r] = math.Log(value)
	}
	return (&weights.Sample{Scale: (blockCount - 1.0) / blockCount}).Variance(logs)
}

// sharedEntries returns for each term what its entries were given, over W. Of all that
// was given, read is the part on read nodes times their open slots, and unread the rest.
func (t *estimator) sharedEntries() (found, read, unread []float64) {
	found, read, unread = make([]float64, len(t.terms)), make([]float64, len(t.terms)), make([]float64, len(t.terms))
	type entry struct {
		given         float64
		open          int32
		stepped, read bool
	}
	nodes := make([]entry, t.graph.Len())
	for _, s := range t.terms {
		nodes[s.at.node].stepped = nodes[s.at.node].stepped || s.slots > 0 && !s.jumped
	}
	var onRead, onUnread float64
	count := func(e *entry, sign float64) {
		if e.read {
			onRead += sign * e.given * float64(max(0, e.open))
		} else {
			onUnread += sign * e.given
		}
	}
	places := t.frontier.read
	for _, i := range t.termsByMark() {
		s := &t.terms[i]
		for ; len(places) > 0 && t.frontier.isRead(places[0], s.mark); places = places[1:] {
			x, shown := &nodes[places[0].node], openEntries(t.graph, places[0].node)
			count(x, -1)
			x.read, x.open = true, x.open+int32(len(shown))
			count(x, 1)
			for _, u := range shown {
				count(&nodes[u], -1)
				if nodes[u].open--; x.stepped {
					nodes[u].given += 1 / float64(len(shown))
				}
				count(&nodes[u], 1)
			}
		}
		if read[i], unread[i] = onRead, onUnread; s.mass > 0 {
			for _, u := range openEntries(t.graph, s.at.node) {
				found[i] += nodes[u].given * s.inverse
			}
		}
	}
	return found, read, unread
}

// openEntries returns the entries behind slots that are not known to be walls. A member
// whose list is too long to come back through is in many lists, and no step's degree shows that.
func openEntries(g *known.Graph, v known.Node) (open []known.Node) {
	slots := g.Slots(v)
	for i, u := range slots.To {
		if u != known.NoNode && g.WallOf(u) == known.NoWall && !known.IsWall(g.StateNow(slots, i)) {
			open = append(open, u)
		}
	}
	return open
}

// termsByMark lists the terms' positions, from the earliest K to the latest.
func (t *estimator) termsByMark() []int {
	order := make([]int, len(t.terms))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Or(cmp.Compare(t.terms[i].mark, t.terms[j].mark), i-j) })
	return order
}
