package weights

import (
	"math"
	"testing"
)

func TestQuantileAgreesWithTablesOfStudentsT(t *testing.T) {
	for replicates, want := range map[int]float64{0: 1.959964, 2: 12.706205, 11: 2.228139, 101: 1.983972} {
		s := Sample{replicates: make([][]float64, replicates)}
		if got := s.quantile(); !(math.Abs(got-want) < 1e-6) {
			t.Errorf("%d replicates: got %v, want %v", replicates, got, want)
		}
	}
}
