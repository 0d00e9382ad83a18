package graph

import (
	"math"
	"math/rand/v2"
)

// GNP draws an Erdős–Rényi graph: each pair of n nodes is joined with
// probability p.
func GNP(n int, p float64, rng *rand.Rand) *Graph {
	b := NewBuilder(n)
	b.addGNP(0, n, p, rng)
	return b.Graph()
}

// addGNP skips a geometric number of pairs between edges, so that its time is
// linear in the edges. See Batagelj and Brandes (2005), Phys. Rev. E 71.
func (b *Builder) addGNP(first, n int, p float64, rng *rand.Rand) {
	if p <= 0 {
		return
	}
	rate := -math.Log1p(-min(p, 1))
	for u, v := 1, -1; ; {
		v += 1 + int(min(rng.ExpFloat64()/rate, float64(n)*float64(n)))
		for ; v >= u && u < n; u++ {
			v -= u
		}
		if u >= n {
			return
		}
		b.Add(int32(first+u), int32(first+v))
	}
}

// TwoCommunities draws two independent G(half, p), on the nodes below half and
// on the rest, and joins them by a random matching of bridges ≤ half edges.
func TwoCommunities(half int, p float64, bridges int, rng *rand.Rand) *Graph {
	b := NewBuilder(2 * half)
	b.addGNP(0, half, p, rng)
	b.addGNP(half, half, p, rng)
	left, right := rng.Perm(half), rng.Perm(half)
	for i := range bridges {
		b.Add(int32(left[i]), int32(half+right[i]))
	}
	return b.Graph()
}

// Configuration wires nodes of the given degrees at random. Self-loops and
// repeated edges are erased, so a few nodes fall short of their degree.
func Configuration(degrees []int, rng *rand.Rand) *Graph {
	var stubs []int32
	for node, degree := range degrees {
		for range degree {
			stubs = append(stubs, int32(node))
		}
	}
	rng.Shuffle(len(stubs), func(i, j int) { stubs[i], stubs[j] = stubs[j], stubs[i] })
	b := NewBuilder(len(degrees))
	for i := 1; i < len(stubs); i += 2 {
		b.Add(stubs[i-1], stubs[i])
	}
	return b.Graph()
}
