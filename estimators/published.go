package estimators

import "math"

// Published is the answer of one published method. What it does not estimate is NaN.
type Published struct {
	Method                    string
	Fraction, Size, AvgDegree float64
}

// Published applies every published method that a [Baseline] walk and the site's
// pages allow. label is 0 or 1, and is asked only of nodes whose fields are known.
func (r *Run) Published(label func(Node) float64) []Published {
	if len(r.Walks) == 0 {
		return nil
	}
	path, access := r.Walks[0].Nodes, &r.Known.Access
	switch r.plan.Baseline.Walk {
	case SimpleWalk:
		return []Published{r.reweighted("reweighted", path, label)}
	case MetropolisWalk:
		return []Published{r.unweighted(path, label)}
	case LookupWalk:
		return []Published{r.star(path, label)}
	case Tours:
		return []Published{r.toured(path, label)}
	case NonBacktrackingWalk:
		all := append(r.publishedSizes(r.Walks[0]), r.reweighted("non-backtracking", path, label))
		if access.EntryFields {
			all = append(all, r.ego(path, label))
		}
		if access.EntryFields && access.EntryDegrees {
			all = append(all, r.star(path, label))
		}
		return all
	}
	return nil
}

// totals are weighted sums of 1, the label and the degree.
type totals struct{ nodes, labelled, degrees float64 }

func (t *totals) add(weight, label, degree float64) {
	t.nodes, t.labelled, t.degrees = t.nodes+weight, t.labelled+weight*label, t.degrees+weight*degree
}

func (t totals) ratios(method string) Published {
	return Published{Method: method, Fraction: t.labelled / t.nodes, Size: math.NaN(), AvgDegree: t.degrees / t.nodes}
}

// reweighted keeps every visit, at the inverse of its degree:
//
//	p = Σ f(x_i)/d_i / Σ 1/d_i        D = r / Σ 1/d_i
//
// See Volz and Heckathorn (2008), J. Official Statistics 24(1), and for the
// non-backtracking walk Lee, Xu and Eun (2012), SIGMETRICS.
func (r *Run) reweighted(method string, path []Node, label func(Node) float64) Published {
	var t totals
	for _, x := range path {
		degree := float64(r.Known.Degree(x))
		t.add(1/degree, label(x), degree)
	}
	return t.ratios(method)
}

// unweighted takes plain means over a Metropolis walk, stays included (Gjoka,
// Kurant, Butts and Markopoulou 2011, JSAC).
func (r *Run) unweighted(path []Node, label func(Node) float64) Published {
	var t totals
	for _, x := range path {
		t.add(1, label(x), float64(r.Known.Degree(x)))
	}
	return t.ratios("metropolis")
}

// toured counts the core S exactly, and the rest from the tours that leave it by
// its c exits:
//
//	Σ g = Σ_S g + c · mean over tours of Σ g(x)/d(x)
//
// The tour that the budget cuts short counts as far as it went. See Avrachenkov,
// Ribeiro and Sreedharan (2016), SIGMETRICS.
func (r *Run) toured(path []Node, label func(Node) float64) Published {
	state := &r.baseline
	var t totals
	for v := range state.core {
		// Whole numbers, so the order of the map does not show in the sum.
		t.add(1, label(v), float64(r.Known.Degree(v)))
	}
	for _, x := range path[state.coreSteps:] {
		if degree := float64(r.Known.Degree(x)); state.tours > 0 && !state.core[x] {
			t.add(float64(len(state.exits))/float64(state.tours)/degree, label(x), degree)
		}
	}
	answer := t.ratios("tours")
	if t.nodes > 0 {
		answer.Size = t.nodes
	}
	return answer
}

// visitCounts returns a path's distinct nodes, and how often each stands in it.
func (r *Run) visitCounts(path []Node) (nodes []Node, times []float64) {
	row := make([]int32, r.Known.Len())
	for _, x := range path {
		if row[x] == 0 {
			nodes, times = append(nodes, x), append(times, 0)
			row[x] = int32(len(nodes))
		}
		times[row[x]-1]++
	}
	return nodes, times
}

// listedBy returns the node in a slot of x, or x for a wall that its entry shows.
// Walls found later do not count: the walk finds those of high degree first.
func (r *Run) listedBy(x Node, slots *Slots, i int) Node {
	if u := slots.To[i]; u != NoNode && r.Known.HasFields(u) {
		return u
	}
	return x
}

// star reads the neighbors of each visit, whose labels and degrees its list shows:
//
//	s(x, g) = mean over u in N(x) of g(u)/d(u)        p = Σ s(x_i, f) / Σ s(x_i, 1)
//
// After a [LookupWalk] the mean is over the neighbors looked up. See Kurant et
// al. (2012), "Coarse-grained topology estimation via graph sampling", and Wang
// et al. (2014), "Practical characterization of large networks using neighborhood
// information".
func (r *Run) star(path []Node, label func(Node) float64) Published {
	var t totals
	add := func(x Node, slot int, weight float64) {
		u := r.listedBy(x, r.Known.Slots(x), slot)
		if r.Known.Degree(u) < 1 {
			// Its lookup showed a wall.
			u = x
		}
		degree := float64(r.Known.Degree(u))
		t.add(weight/degree, label(u), degree)
	}
	for i, chosen := range r.baseline.lookedUp {
		for _, slot := range chosen {
			add(path[i], slot, 1/float64(len(chosen)))
		}
	}
	if r.plan.Baseline.Walk != LookupWalk {
		nodes, times := r.visitCounts(path)
		for k, x := range nodes {
			for slot := range r.Known.Degree(x) {
				add(x, slot, times[k]/float64(r.Known.Degree(x)))
			}
		}
	}
	return t.ratios("star")
}

// ego balances the links between the labelled group A and the rest, B:
//
//	p = s_BA·D_B / (s_AB·D_A + s_BA·D_B)
//
// s_AB is the mean share of neighbors in B over the visits to A, and D_A the
// harmonic mean degree of those visits. See Lu (2013), Social Networks 35(4).
func (r *Run) ego(path []Node, label func(Node) float64) Published {
	// By group: Σ share of neighbors in the other group, and Σ 1/d.
	var across, inverse [2]float64
	nodes, times := r.visitCounts(path)
	for k, x := range nodes {
		slots, own, others := r.Known.Slots(x), label(x), 0.0
		for slot := range slots.To {
			others += math.Abs(label(r.listedBy(x, slots, slot)) - own)
		}
		weight := times[k] / float64(len(slots.To))
		across[int(own)] += weight * others
		inverse[int(own)] += weight
	}
	// The number of visits cancels in s·D.
	fromB, fromA := across[0]/inverse[0], across[1]/inverse[1]
	share := fromB / (fromA + fromB)
	if math.IsNaN(share) {
		// The walk has met one group only.
		share = inverse[1] / (inverse[0] + inverse[1])
	}
	return Published{Method: "ego", Fraction: share, Size: math.NaN(), AvgDegree: math.NaN()}
}
