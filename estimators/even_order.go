package estimators

import (
	"math/bits"
	"math/rand/v2"
)

// evenOrder draws numbers below a size without replacement, each with the same chance.
// Wherever it is cut, those drawn are evenly spread: the j-th is ⌊size·((o + j/φ) mod 1)⌋,
// for a random o and the golden ratio φ, unless that one has been drawn.
//
// Neighbors then change places at random. Without that, the error of a large sample would
// hang on a few periods in the data, which the jackknife cannot see.
type evenOrder struct {
	size uint64
	// point is o + j/φ as a share of 2⁶⁴.
	point, seed uint64
	taken       map[uint64]bool
}

func newEvenOrder(size int64, random *rand.Rand) *evenOrder {
	return &evenOrder{size: uint64(size), point: random.Uint64(), seed: random.Uint64(), taken: map[uint64]bool{}}
}

// next must be called no more often than there are numbers.
func (o *evenOrder) next() int64 {
	const (
		goldenStep = 0x9e3779b97f4a7c15 // 2⁶⁴/φ
		neighbors  = 16
	)
	for {
		o.point += goldenStep
		if number, _ := bits.Mul64(o.point, o.size); !o.taken[number] {
			o.taken[number] = true
			first := number - number%neighbors
			places := Stream(o.seed, first).Perm(int(min(neighbors, o.size-first)))
			return int64(first) + int64(places[number-first])
		}
	}
}
