package weights

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Tilt returns a positive factor g_i = exp(Σ_c λ_c·x_ci) for each of some rows, such
// that for each column c
//
//	Σ_i g_i·x_ci + ridge·λ_c = 0
//
// With no ridge the columns then sum to zero. This is calibration by raking (Deville
// and Särndal 1992). A ridge gives up some of that balance for factors nearer 1.
// As in raking, the columns are mended in turn until none moves.
func Tilt(rows int, columns [][]float64, ridge float64) []float64 {
	lambda, factors := make([]float64, len(columns)), slices.Repeat([]float64{1}, rows)
	const mostRounds, settled = 100, 1e-3
	for round, moved := 0, math.Inf(1); round < mostRounds && moved > settled; round++ {
		moved = 0
		for c, x := range columns {
			slope := ridge
			for i, g := range factors {
				slope += g * x[i] * x[i]
			}
			// Newton's step is cut short where it would change a factor by more than e.
			step := -(floats.Dot(factors, x) + ridge*lambda[c]) / slope
			change := math.Abs(step) * floats.Norm(x, math.Inf(1))
			step /= max(1, change)
			for i := range factors {
				factors[i] *= math.Exp(step * x[i])
			}
			lambda[c], moved = lambda[c]+step, max(moved, change)
		}
	}
	return factors
}

// Components returns the loadings of the first principal components of some rows,
// which it overwrites. Each is scaled so that its scores have a sum of squares of 1.
// They are found one at a time by power iteration (Wold 1966).
func Components(rows [][]float64, most int) (loadings [][]float64) {
	const rounds, negligible = 20, 1e-6
	scores, first := make([]float64, len(rows)), 0.0
	for len(loadings) < most {
		axis := slices.Clone(slices.MaxFunc(rows, func(a, b []float64) int { return cmp.Compare(floats.Dot(a, a), floats.Dot(b, b)) }))
		if first = max(first, floats.Norm(axis, 2)); !(floats.Norm(axis, 2) > negligible*first) {
			break
		}
		for round := 0; ; round++ {
			floats.Scale(1/floats.Norm(axis, 2), axis)
			for i, row := range rows {
				scores[i] = floats.Dot(row, axis)
			}
			if round == rounds {
				break
			}
			clear(axis)
			for i, row := range rows {
				floats.AddScaled(axis, scores[i], row)
			}
		}
		for i, row := range rows {
			floats.AddScaled(row, -scores[i], axis)
		}
		floats.Scale(1/floats.Norm(scores, 2), axis)
		loadings = append(loadings, axis)
	}
	return loadings
}
