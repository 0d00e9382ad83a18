package estimators

import (
	"cmp"
	"maps"
	"slices"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/estimators/weights"
)

// overLists calls each for every list that a step stood on, with the number of
// lists that it stands for.
func (t *estimator) overLists(each func(v *visit, weight float64)) {
	since, counted := t.stepsSince(weights.NoGroup), map[place]bool{}
	for i, s := range t.terms {
		weight := 0.0
		if !t.frontier.isRead(s.at, s.mark) {
			weight = t.stepWeights[0][i] * s.inverse / since[0]
		}
		if read := t.frontier.record(s.at).read; read != never && !counted[s.at] && s.slots > 0 {
			weight, counted[s.at] = weight+since[read]/since[0], true
		}
		each(s.visit, weight)
	}
}

// slotsTo estimates how many of the population's slots list a node.
func (t *estimator) slotsTo(owner known.Node) (slots float64) {
	t.overLists(func(v *visit, weight float64) {
		if slices.Contains(v.entries, owner) {
			slots += weight
		}
	})
	return slots
}

// walls estimates the share of all slots behind each kind of wall. A list shows
// some. The others are as common as among the links that the walk has tried.
func (t *estimator) walls() map[known.Wall]float64 {
	walls, met := map[known.Wall]float64{}, map[known.Wall]float64{}
	var slots, tries float64
	t.overLists(func(v *visit, weight float64) {
		slots += weight * v.slots
		for slot := range v.entries {
			if wall := t.wallShown(v, slot); wall != known.NoWall {
				walls[wall] += weight
			}
		}
		if unlisted := v.slots - float64(len(v.entries)); unlisted > 0 {
			walls[adapters.Unlisted] += weight * unlisted
		}
		if v.taken.weight > 0 || known.IsWall(v.wall) {
			tries++
		}
		if known.IsWall(v.wall) {
			met[v.wall]++
		}
	})
	unshown := 1.0
	for _, wall := range slices.Sorted(maps.Keys(walls)) {
		walls[wall] /= slots
		unshown -= walls[wall]
	}
	for wall, count := range met {
		walls[wall] += max(0, unshown) * count / tries
	}
	return walls
}

func (t *estimator) wallShown(v *visit, slot int) known.Wall {
	at, u := v.at, v.entries[slot]
	switch q, open := t.across(at, u); {
	case open && !t.profiles && t.frontier.isRead(q, v.mark) && known.IsWall(t.graph.Slots(at.node).State(slot)):
		// The walk never tries a link to a list that it has read.
		return t.graph.Slots(at.node).State(slot)
	case open:
		return known.NoWall
	case u == known.NoNode:
		return adapters.Unlisted
	case u == at.node:
		return adapters.Duplicate
	}
	return cmp.Or(t.graph.WallOf(u), adapters.LongList)
}
