package weights

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestOnlyAHeavyTailCastsDoubtOnAMean(t *testing.T) {
	const n = 10_000
	s := OfDraws(Rows(n), slices.Repeat([]float64{1}, n), Groups)
	for index, want := range map[float64]Doubt{0.25: NoDoubt, 0.9: HeavyTail} {
		// These are the quantiles of a Pareto distribution with that tail index.
		values := make([]float64, n)
		for i := range values {
			values[i] = math.Pow((float64(i)+0.5)/n, -index)
		}
		if e := s.Mean(values); e.Doubt != want || e.Low <= 0 || e.High-e.Value <= e.Value-e.Low {
			t.Errorf("the index %v gives %+v", index, e)
		}
	}
}

func TestDriftsSeesAStepAndHardlyEverNoise(t *testing.T) {
	random, alarms := rand.New(rand.NewPCG(1, 2)), [2]int{}
	const rounds = 2000
	for range rounds {
		for stepped := range alarms {
			series := make([]float64, Groups)
			for i := range series {
				series[i] = random.NormFloat64() + float64(6*stepped*(2*i/Groups))
			}
			if Drifts(series) {
				alarms[stepped]++
			}
		}
	}
	if alarms[0] > rounds/100 || alarms[1] < rounds*99/100 {
		t.Errorf("of %d series, noise and a step raise %v alarms", rounds, alarms)
	}
}
