package estimators

// scaleBySharedEntries estimates S = Σ d(v) from the entries that the lists of
// two distant steps x and y share (Hardiman and Katzir 2013, WWW):
//
//	E[|N(x)∩N(y)| / (d(x)·d(y))] = E[d(x)] / S
//
// Lists meet long before steps do, so this carries the size of a large network.
// It also returns the number of entries shared.
func (l *timeline) scaleBySharedEntries() (scales replicated, meetings int) {
	var steps, degrees byBlock
	byNode := make([]byBlock, len(l.visited.nodes))
	// A walk's first steps are close to those of the walk that it branched off.
	const branching = 10
	taken := make([]int32, len(l.roamers))
	for i, m := range l.moments {
		t := &l.ticks[i]
		if taken[t.walker] += t.steps; t.steps > 0 && taken[t.walker] > branching {
			// A run of free steps is left to its first, which is as much a draw as any.
			weight := m.weight * float64(t.steps)
			degree := float64(l.paid.Degree(t.node))
			steps[m.block], degrees[m.block] = steps[m.block]+weight, degrees[m.block]+weight*degree
			byNode[l.visited.rank[t.node]-1][m.block] += weight / degree
		}
	}
	shared, meetings := l.sharedByBlocks(byNode)
	allSteps, allDegrees := steps.replicate(), degrees.replicate()
	for r := range scales {
		var hits, pairs float64
		for b := range blockCount {
			for c := b + 2; c < blockCount; c++ {
				if r != 1+b && r != 1+c {
					hits, pairs = hits+shared[b][c], pairs+steps[b]*steps[c]
				}
			}
		}
		scales[r] = pairs * allDegrees[r] / allSteps[r] / hits
	}
	return scales, meetings
}

// sharedByBlocks sums, for blocks b < c, the product of their weights on each entry.
func (l *timeline) sharedByBlocks(byNode []byBlock) (shared *[blockCount]byBlock, meetings int) {
	shared = new([blockCount]byBlock)
	// earlier holds, by entry, the weights of the blocks so far as a linked list.
	type link struct {
		weight      float64
		block, next int32
	}
	earlier, links := make([]int32, l.paid.Len()), make([]link, 1)
	for c := range int32(blockCount) {
		for at, v := range l.visited.nodes {
			weight := byNode[at][c]
			if weight == 0 {
				continue
			}
			for _, u := range l.paid.Slots(v).To {
				for i := earlier[u]; i > 0; i = links[i].next {
					shared[links[i].block][c] += links[i].weight * weight
					if links[i].block+1 < c {
						meetings++
					}
				}
				if head := earlier[u]; head > 0 && links[head].block == c {
					links[head].weight += weight
				} else {
					earlier[u], links = int32(len(links)), append(links, link{weight, c, head})
				}
			}
		}
	}
	return shared, meetings
}

// blend averages two estimates of the scale by the inverse of their variances.
func blend(a, b replicated, varianceOfA, varianceOfB float64) replicated {
	share := varianceOfA / (varianceOfA + varianceOfB)
	if !(share > 0 && share <= 1) {
		return a
	}
	for r := range a {
		a[r] = 1 / ((1-share)/a[r] + share/b[r])
	}
	return a
}
