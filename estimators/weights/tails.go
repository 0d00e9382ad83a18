package weights

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// heaviestTail is the tail index above which a mean settles too slowly for any
// interval (Vehtari et al. 2024, J. Machine Learning Research 25).
const heaviestTail = 0.7

// tailIndex is Hill's (1975) estimate, from the largest √n of the terms w·|x − mean|.
// The variance is infinite above 0.5, and the mean itself above 1. An account's own
// unit of weight is counted exactly, and is left out.
func (s *Sample) tailIndex(values []float64, mean float64) (index float64) {
	// Only the largest terms are kept, which spares sorting them all.
	var terms []float64
	count, least, needed := 0, 0.0, 1+tailLength(len(values))
	for i, weight := range s.Full {
		if s.Sized {
			weight--
		}
		term := weight * math.Abs(values[i]-mean)
		if term > 0 {
			count++
		}
		if term > least {
			terms = append(terms, term)
		}
		if len(terms) == 2*needed {
			slices.Sort(terms)
			terms = slices.Delete(terms, 0, needed)
			least = terms[0]
		}
	}
	if count < FewestAccounts {
		return 0
	}
	slices.Sort(terms)
	first := len(terms) - tailLength(count)
	for _, term := range terms[first:] {
		index += math.Log(term / terms[first-1])
	}
	return index / float64(len(terms)-first)
}

func tailLength(terms int) int { return max(fewCases, int(math.Sqrt(float64(terms)))) }

// Drifts reports whether neighbors in a series are more alike than independent values
// would be. Von Neumann's (1941) ratio Σ(x_i − x_{i−1})²/Σ(x_i − x̄)² then lies below
// its mean of 2, here by so much that chance does it once in 200 times.
func Drifts(series []float64) bool {
	series = slices.DeleteFunc(slices.Clone(series), math.IsNaN)
	n := float64(len(series))
	mean := floats.Sum(series) / n
	var steps, squares float64
	for i, x := range series {
		steps, squares = steps+square(x-series[max(0, i-1)]), squares+square(x-mean)
	}
	const deviations = 2.5
	return steps < squares*(2-deviations*2*math.Sqrt((n-2)/(n*n-1)))
}
