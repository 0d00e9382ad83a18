package estimators

import (
	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/estimators/weights"
)

// Links is a weighted sample of the links within the population. The fields of both
// ends are known, and a link without a direction counts both ways.
type Links struct {
	From, To []known.Node
	// Sample's nodes number the rows.
	*weights.Sample
}

// Links returns the sample of links. It is nil unless the run was a walk that
// [Plan.Links] asked for it, or has read the whole population.
//
// A walk stands on a list in proportion to its stationary weight W, so each link
// that the list shows weighs 1/W. Where lists show no fields, only the link that was
// taken is known, and it stands for all d of its list.
func (a *Analysis) Links() *Links {
	if a.walks == nil || !a.Sample.Exact && a.links == nil {
		return nil
	}
	rows := &linkRows{graph: a.graph}
	if !a.Sample.Exact {
		links := a.links(rows)
		links.Scale, links.Unseen = a.Sample.Scale, a.Sample.Unseen
		return links
	}
	for _, v := range a.Sample.Nodes {
		slots := a.graph.Slots(v)
		for i, u := range slots.To {
			if list := slots.ListOf(i); slots.State(i) == known.NoWall && !rows.leadsIn(list) {
				rows.add(v, list, u, 0, 1)
			}
		}
	}
	return &Links{rows.from, rows.to, weights.Census(weights.Rows(len(rows.from)))}
}

// linkRows collects links, each with its weight in one block of steps.
type linkRows struct {
	graph    *known.Graph
	from, to []known.Node
	blocks   []int
	weights  []float64
}

// leadsIn reports whether a list holds the links that point at its owner.
func (r *linkRows) leadsIn(list int) bool {
	l := r.graph.Traits.Lists[list]
	return l.Inverse != list && (l.Name == "followers" || l.Name == "backlinks")
}

func (r *linkRows) add(owner known.Node, list int, entry known.Node, block int, weight float64) {
	if r.leadsIn(list) {
		owner, entry = entry, owner
	}
	r.from, r.to, r.blocks, r.weights = append(r.from, owner), append(r.to, entry), append(r.blocks, block), append(r.weights, weight)
}

func (r *linkRows) jackknife() *Links {
	return &Links{r.from, r.to, weights.Jackknife(weights.Rows(len(r.from)), blockCount, func(leftOut int) []float64 {
		kept := make([]float64, len(r.from))
		for i, block := range r.blocks {
			if block != leftOut {
				kept[i] = r.weights[i]
			}
		}
		return kept
	})}
}

func (t *estimator) links(rows *linkRows) *Links {
	byEntries := t.trustsEntries()
	for _, s := range t.terms {
		for _, u := range s.entries {
			if _, open := t.across(s.at, u); open && byEntries && t.graph.WallOf(u) == known.NoWall {
				rows.add(s.at.node, int(s.at.list), u, s.block, s.weight*s.inverse)
			}
		}
		if !byEntries && s.taken.to.node != known.NoNode && s.taken.weight > 0 {
			rows.add(s.at.node, t.listOf(s.at, s.taken.slot), s.taken.to.node, s.block, s.weight/s.taken.weight)
		}
	}
	return rows.jackknife()
}

// linksTaken is the same for a walk that draws its slots uniformly.
func (r *walks) linksTaken(blocks [][]step) func(*linkRows) *Links {
	return func(rows *linkRows) *Links {
		for b, block := range blocks {
			for _, s := range block {
				slots := r.graph.Slots(s.node)
				if s.slot != noSlot && r.drawn(s) == known.NoWall && r.graph.HasFields(slots.To[s.slot]) {
					rows.add(s.node, slots.ListOf(int(s.slot)), slots.To[s.slot], b, float64(len(slots.To))/r.weightOf(s.node))
				}
			}
		}
		return rows.jackknife()
	}
}
