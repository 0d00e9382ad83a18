package estimators

// spacing chooses the gap between sample points, so that the samples are close to
// independent whatever is asked of them.
//
// Places in different rounds are independent. Two places in one round, s steps
// apart, are taken to be correlated by 1 − s/T, and by no less than a part of K's
// share of the mass, because both then lie outside K. The gap is the smallest at
// which the design effect 1 + 2·Σ_j correlation(j·gap) is within a limit.
type spacing struct {
	// related[i] sums mass × correlation with the place that lies i lags earlier.
	related [lagCount]float64
	// mass is all that was laid, and drawn the part of it from draws in K.
	mass, drawn float64
	chosen, due float64
}

const (
	lagCount = 256
	// lagsPerUnit is how finely the lags, in units of mass, are resolved.
	lagsPerUnit = 4
	// trailSteps is how far back in a round correlation is looked for.
	trailSteps = 256
	// shortestMemory is the least T assumed, and roundCorrelation the part of K's
	// share by which a round's places stay correlated.
	shortestMemory, roundCorrelation = 16, 0.5
	// highestEffect is the limit on the design effect.
	highestEffect = 1.25
	// rememberedMass is how much of the line the gap is chosen from.
	rememberedMass = 300
)

// observe adds a step to the masses of a round's last steps, and returns those.
func (s *spacing) observe(trail []float64, mass float64, mixingTime int) []float64 {
	floor := roundCorrelation * s.drawn / max(s.mass, 1)
	// The step's middle is compared with what lies each lag before it.
	behind, lag := mass/2, 0
	for back := 0; back < trailSteps && lag < lagCount; back++ {
		correlation := max(floor, 1-float64(back)/float64(max(mixingTime, shortestMemory)))
		for ; lag < lagCount && float64(lag) < behind*lagsPerUnit; lag++ {
			s.related[lag] += mass * correlation
		}
		if back == len(trail) {
			break
		}
		behind += trail[len(trail)-1-back]
	}
	if len(trail) == 0 {
		s.drawn += mass
	}
	if s.mass += mass; s.mass >= s.due {
		s.choose()
	}
	if len(trail) == 4*trailSteps {
		trail = append(trail[:0], trail[3*trailSteps:]...)
	}
	return append(trail, mass)
}

// choose sets the gap, and lets the past fade: rounds shorten as K grows.
func (s *spacing) choose() {
	gap := lagsPerUnit
	for ; gap < lagCount; gap++ {
		effect := 1.0
		for lag := gap; lag < lagCount; lag += gap {
			effect += 2 * s.related[lag] / s.mass
		}
		if effect <= highestEffect {
			break
		}
	}
	s.chosen = float64(gap) / lagsPerUnit
	if fade := rememberedMass / s.mass; fade < 1 {
		for lag := range s.related {
			s.related[lag] *= fade
		}
		s.mass, s.drawn = rememberedMass, s.drawn*fade
	}
	s.due = s.mass + 4
}

func (s *spacing) gap() float64 { return max(1, s.chosen) }
