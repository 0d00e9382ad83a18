package weights

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Tilt returns a positive factor g_i = exp(λ·x_i) for each row of x, such that
//
//	Σ g_i·x_i + ridge·λ = 0
//
// With no ridge the rows then sum to zero. This is calibration by raking (Deville
// and Särndal 1992). A ridge gives up some of that balance for factors nearer 1.
func Tilt(x *mat.Dense, ridge float64) []float64 {
	rows, columns := x.Dims()
	lambda, factors := make([]float64, columns), make([]float64, rows)
	const rounds, longestStep = 20, 1.0
	for round := 0; ; round++ {
		gradient, curvature := floats.ScaleTo(make([]float64, columns), ridge, lambda), mat.NewSymDense(columns, nil)
		for i := range factors {
			factors[i] = math.Exp(floats.Dot(lambda, x.RawRowView(i)))
			floats.AddScaled(gradient, factors[i], x.RawRowView(i))
			curvature.SymRankOne(curvature, factors[i], x.RowView(i))
		}
		for c := range columns {
			curvature.SetSym(c, c, curvature.At(c, c)+ridge)
		}
		var step, changes mat.VecDense
		if round == rounds || step.SolveVec(curvature, mat.NewVecDense(columns, gradient)) != nil {
			return factors
		}
		// Newton's step is cut short where it would change a factor by much.
		changes.MulVec(x, &step)
		largest := mat.Norm(&changes, math.Inf(1))
		if !(largest > 1e-4) {
			return factors
		}
		floats.AddScaled(lambda, -min(1, longestStep/largest), step.RawVector().Data)
	}
}
