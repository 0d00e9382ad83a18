package weights_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/crawlsample/crawlsample/estimators"
	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/estimators/weights"
)

// townsfolk is a population in which holding an opinion goes with being easy to draw.
type townsfolk struct {
	chance, holds, guess []float64
	share                float64
}

func newTownsfolk(share float64) *townsfolk {
	const size = 4000
	p, random := &townsfolk{}, estimators.Stream(1, 1)
	for i := range size {
		holds, chance := 0.0, 0.1+0.4*random.Float64()
		if float64(i) < share*size {
			holds, chance = 1, 2*chance
		}
		guess := holds
		if random.Float64() < 0.15 {
			guess = 1 - holds
		}
		p.chance, p.holds, p.guess = append(p.chance, chance), append(p.holds, holds), append(p.guess, guess)
	}
	p.share = share
	return p
}

// everyone is a first stage that has read the whole population.
func (p *townsfolk) everyone(*rand.Rand) *weights.Sample {
	w := &weights.Sample{Sized: true, Exact: true}
	for i := range p.holds {
		w.Nodes, w.Full = append(w.Nodes, known.Node(i)), append(w.Full, 1)
	}
	return w
}

// some is a first stage of unequal draws with replacement, and their jackknife.
func (p *townsfolk) some(random *rand.Rand) *weights.Sample {
	const groups, draws = 20, 600
	replicates := make([][]float64, groups)
	w := weights.New(nil, nil, replicates, (groups-1.0)/groups)
	for len(w.Nodes) < draws {
		i := random.IntN(len(p.holds))
		if random.Float64() > p.chance[i] {
			continue
		}
		for g := range replicates {
			replicates[g] = append(replicates[g], 1/p.chance[i])
		}
		replicates[len(w.Nodes)%groups][len(w.Nodes)] = 0
		w.Nodes, w.Full = append(w.Nodes, known.Node(i)), append(w.Full, 1/p.chance[i])
	}
	return w
}

func valuesAt(nodes []known.Node, values []float64) []float64 {
	picked := make([]float64, len(nodes))
	for i, v := range nodes {
		picked[i] = values[v]
	}
	return picked
}

// wantHonest checks that estimates have no bias, and intervals neither miss nor
// are needlessly wide. It returns their root mean squared error.
func wantHonest(t *testing.T, truth float64, estimate func(*rand.Rand) weights.Estimate) float64 {
	t.Helper()
	const runs = 300
	var bias, squares, held, margin float64
	for seed := range uint64(runs) {
		e := estimate(estimators.Stream(seed, 2))
		bias, squares, margin = bias+(e.Value-truth)/runs, squares+(e.Value-truth)*(e.Value-truth)/runs, margin+(e.High-e.Low)/2/runs
		if e.Low <= truth && truth <= e.High {
			held++
		}
	}
	typical := math.Sqrt(squares)
	if math.Abs(bias) > 3*typical/math.Sqrt(runs) || held < 0.92*runs || margin > 1.2*1.96*typical {
		t.Errorf("bias %.4f, error %.4f, margin %.4f, %.0f of %d held", bias, typical, margin, held, runs)
	}
	return typical
}

func TestSubsampleIntervalsHoldBothStages(t *testing.T) {
	p := newTownsfolk(0.3)
	for name, c := range map[string]struct {
		first func(*rand.Rand) *weights.Sample
		k     int
	}{"census": {p.everyone, 200}, "sparse": {p.some, 100}, "dense": {p.some, 500}} {
		t.Run(name, func(t *testing.T) {
			wantHonest(t, p.share, func(random *rand.Rand) weights.Estimate {
				first := c.first(random)
				s := weights.NewSubsample(first, p.importance(first), func(known.Node) float64 { return 1 - random.Float64() })
				w := s.Weights(c.k, random)
				return w.Share(valuesAt(w.Nodes, p.holds))
			})
		})
	}
}

func TestASubsampleOfEveryoneIsExact(t *testing.T) {
	p, random := newTownsfolk(0.3), estimators.Stream(1, 3)
	s := weights.NewSubsample(p.everyone(nil), p.importance(p.everyone(nil)), func(known.Node) float64 { return 1 - random.Float64() })
	w := s.Weights(len(s.Order), random)
	if e := w.Total(valuesAt(w.Nodes, p.holds)); e.Low != 1200 || e.High != 1200 {
		t.Errorf("got %+v", e)
	}
}

// importance makes the likely holders twice as likely to be read, and a tenth of the others free.
func (p *townsfolk) importance(first *weights.Sample) (importance []float64) {
	for _, v := range first.Nodes {
		if importance = append(importance, 0.5+0.5*p.guess[v]); v%10 == 0 && p.guess[v] == 0 {
			importance[len(importance)-1] = 0
		}
	}
	return importance
}
