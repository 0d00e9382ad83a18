package weights

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestTiltBalancesEveryColumn(t *testing.T) {
	// Three rows of 1 and one of −1 balance at e^λ = 1/√3.
	if g := Tilt(4, [][]float64{{1, 1, 1, -1}}, 0); math.Abs(g[0]-1/math.Sqrt(3)) > 1e-4 || math.Abs(g[3]-math.Sqrt(3)) > 1e-4 {
		t.Errorf("the factors are %v", g)
	}
	columns := [][]float64{{1, 2, -1, -1, 0.5}, {1, -1, 2, -3, 0}}
	g := Tilt(5, columns, 0)
	for c, x := range columns {
		if sum := floats.Dot(g, x); math.Abs(sum) > 0.01 {
			t.Errorf("column %d sums to %v", c, sum)
		}
	}
}

func TestComponentsAreThePrincipalAxes(t *testing.T) {
	// The axes are (1, 1, 0) and (1, −1, 0), with sums of squares 36 and 4. There is no third.
	got := Components([][]float64{{3, 3, 0}, {-3, -3, 0}, {1, -1, 0}, {-1, 1, 0}}, 3)
	want := [][]float64{{1 / math.Sqrt(72), 1 / math.Sqrt(72), 0}, {1 / math.Sqrt(8), -1 / math.Sqrt(8), 0}}
	if len(got) != 2 || !floats.EqualApprox(got[0], want[0], 1e-9) || !floats.EqualApprox(got[1], want[1], 1e-9) {
		t.Errorf("the loadings are %v, want %v", got, want)
	}
}
