package graph

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Spectrum says how fast a chain forgets its start.
type Spectrum struct {
	// SLEM is the second largest eigenvalue modulus, to within 1e-6. It is 1 if
	// the chain is periodic or its graph is not connected.
	SLEM float64
	// Rough is set when the SLEM is so near 1 that the gap 1−SLEM is not known
	// to three digits. The true gap may be smaller, and mixing slower.
	Rough bool

	leastLikely float64
}

// Relaxation is 1/(1−SLEM), the steps in which the distance from the stationary
// distribution falls by a factor e at the slowest.
func (s Spectrum) Relaxation() float64 { return 1 / (1 - s.SLEM) }

// MixingTime bounds the steps after which a walk from any start is within ε of
// the stationary distribution π in total variation:
//
//	ln(1/2ε) · SLEM/(1−SLEM)  ≤  t(ε)  ≤  ln(1/(ε·min π)) / (1−SLEM)
//
// Both are infinite where the SLEM is 1. See Levin and Peres, Markov Chains and
// Mixing Times, 2nd edition, theorems 12.4 and 12.5.
func (s Spectrum) MixingTime(epsilon float64) (atLeast, atMost float64) {
	return math.Ceil(math.Log(1/(2*epsilon)) * s.SLEM * s.Relaxation()),
		math.Ceil(math.Log(1/(epsilon*s.leastLikely)) * s.Relaxation())
}

// patience is how many matrix entries are read in search of the gap's digits,
// once the SLEM itself is good to 1e-6. It is a few seconds' worth.
const patience = 4e9

// Spectrum finds the SLEM by the Lanczos method, in memory linear in the graph.
// Its only error is that of ctx.
func (c *Chain) Spectrum(ctx context.Context) (Spectrum, error) {
	s := Spectrum{SLEM: 1, leastLikely: slices.Min(c.stationary)}
	if _, sizes := c.Graph.Components(); len(sizes) > 1 || c.periodic() {
		return s, nil
	}
	l := newLanczos(c)
	// Each end of the spectrum is approached from inside. It has arrived when
	// the last third of the steps did not move it.
	var earlier, before ends
	for checkAt := 32; ; checkAt += checkAt / 4 {
		exhausted := false
		for len(l.diagonal) < checkAt && !exhausted {
			if err := ctx.Err(); err != nil {
				return s, err
			}
			exhausted = l.step()
		}
		now := l.ends()
		s.SLEM = min(1, max(now.high, -now.low, 0))
		drift := now.drift(earlier)
		if exhausted || drift <= max(1e-15, min(1e-10, 1e-4*(1-s.SLEM))) {
			return s, nil
		}
		if work := float64(checkAt) * float64(len(c.move)+4*len(c.stay)); drift < 1e-7 && work > patience {
			s.Rough = drift > 1e-3*(1-s.SLEM)
			return s, nil
		}
		earlier, before = before, now
	}
}

// ends are the lowest and highest eigenvalue found so far.
type ends struct{ low, high float64 }

// drift is how far the ends have moved, apart from one that cannot catch up
// with the other in modulus.
func (e ends) drift(earlier ends) float64 {
	up, down := math.Abs(e.high-earlier.high), math.Abs(e.low-earlier.low)
	switch {
	case -e.low+20*down < e.high:
		return up
	case e.high+20*up < -e.low:
		return down
	}
	return max(up, down)
}

// lanczos reduces the symmetric matrix √π·P/√π, without its top eigenvector √π,
// to a tridiagonal one with the same extreme eigenvalues. Lost orthogonality
// only repeats eigenvalues (Paige 1980), so three vectors are enough.
type lanczos struct {
	chain                   *Chain
	symmetric, top          []float64
	previous, current, next []float64
	// beside[i] joins the rows i−1 and i.
	diagonal, beside []float64
}

func newLanczos(c *Chain) *lanczos {
	n := len(c.stay)
	l := &lanczos{
		chain: c, symmetric: make([]float64, 0, len(c.move)), top: make([]float64, n), beside: []float64{0},
		previous: make([]float64, n), current: make([]float64, n), next: make([]float64, n),
	}
	rng := rand.New(rand.NewPCG(1, 2))
	for u, p := range c.stationary {
		l.top[u], l.current[u] = math.Sqrt(p), rng.NormFloat64()
	}
	for u := range int32(n) {
		for k, v := range c.Graph.Neighbors(u) {
			l.symmetric = append(l.symmetric, c.Moves(u)[k]*l.top[u]/l.top[v])
		}
	}
	l.normalize(l.current)
	return l
}

// normalize takes the top eigenvector out of v and scales it to length 1.
func (l *lanczos) normalize(v []float64) (length float64) {
	floats.AddScaled(v, -floats.Dot(v, l.top), l.top)
	length = math.Sqrt(floats.Dot(v, v))
	floats.Scale(1/length, v)
	return length
}

// step adds a row, and reports whether no direction is left to explore.
func (l *lanczos) step() (exhausted bool) {
	g, current, beside := l.chain.Graph, l.current, l.beside[len(l.beside)-1]
	for u, stay := range l.chain.stay {
		sum := stay*current[u] - beside*l.previous[u]
		neighbors := g.Neighbors(int32(u))
		weights := l.symmetric[g.offsets[u]:][:len(neighbors)]
		for k, v := range neighbors {
			sum += weights[k] * current[v]
		}
		l.next[u] = sum
	}
	diagonal := floats.Dot(l.next, current)
	floats.AddScaled(l.next, -diagonal, current)
	beside = l.normalize(l.next)
	l.diagonal, l.beside = append(l.diagonal, diagonal), append(l.beside, beside)
	l.previous, l.current, l.next = current, l.next, l.previous
	return beside < 1e-12
}

func (l *lanczos) ends() ends { return ends{l.eigenvalue(1), l.eigenvalue(len(l.diagonal))} }

// eigenvalue finds the rank-th lowest eigenvalue of the tridiagonal matrix by
// bisection: as many lie below x as T−x has negative pivots. This takes linear
// time, where LAPACK's routine for all of them takes quadratic.
func (l *lanczos) eigenvalue(rank int) float64 {
	low, high := -1.5, 1.5
	for range 56 {
		middle, below, pivot := (low+high)/2, 0, 1.0
		for i, diagonal := range l.diagonal {
			if pivot = diagonal - middle - l.beside[i]*l.beside[i]/pivot; pivot <= 0 {
				below, pivot = below+1, min(pivot, -1e-300)
			}
		}
		if below >= rank {
			high = middle
		} else {
			low = middle
		}
	}
	return (low + high) / 2
}
