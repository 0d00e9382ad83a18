package estimators

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/crawlsample/crawlsample/estimators/weights"
)

// This file sets a run's cost beside theory, and forecasts that of a longer one.

// logOneOverDelta is ln(1/δ) for intervals that may miss one time in twenty.
var logOneOverDelta = math.Log(20)

// Bound is T·d_avg: the downloads that one uniform sample needs on the hardest
// graph, up to a constant (Chierichetti and Haddadan 2018, ICALP). It is NaN for
// a run without a walk.
func (a *Analysis) Bound() float64 { return a.mixing() * a.AvgDegree().Value }

func (a *Analysis) mixing() float64 {
	if a.MixingTime == 0 {
		return math.NaN()
	}
	return float64(a.MixingTime)
}

// WorstCase is the downloads that an error may need on the hardest graph, up to a constant.
type WorstCase struct {
	Error, Downloads float64
	Formula          string
}

// WorstCaseOfShare is the bound of the same paper for a mean of values in [0, 1].
func (a *Analysis) WorstCaseOfShare(margin float64) WorstCase {
	return WorstCase{margin, a.Bound() * logOneOverDelta / square(margin), "T·d_avg·ln(1/δ)/ε²"}
}

// WorstCaseOfSize is the known bound for the size, whose error is relative. π is
// the simple walk's stationary distribution, so ‖π‖₂ = √(Σd²)/Σd.
func (a *Analysis) WorstCaseOfSize() WorstCase {
	e := (a.Size.High - a.Size.Low) / 2 / a.Size.Value
	if !(e < 1) {
		return WorstCase{Downloads: math.NaN()}
	}
	s, degree := a.WithDegrees(), a.AvgDegree().Value
	squares := a.Slots(s)
	floats.Mul(squares, squares)
	norm := math.Sqrt(weights.Average(s.Full, squares)/a.Size.Value) / degree
	return WorstCase{e, a.mixing() * max(degree, 1/norm) * logOneOverDelta * math.Log(1/e) / square(e), "T·max(d_avg, 1/‖π‖₂)·ln(1/δ)·ln(1/ε)/ε²"}
}

// EffectiveN is the number of independent uniform draws that the weights are worth.
func (a *Analysis) EffectiveN() float64 { return a.Sample.Kish() }

// Target is a kind of figure, for a forecast.
type Target uint8

// The kinds of figure.
const (
	// OfProfiles is a share or a mean that the crawl alone answers.
	OfProfiles Target = iota
	// OfSubsample is one that rests on a second stage.
	OfSubsample
	OfSize
)

// TimesForHalf forecasts how many times the pages it takes to halve a margin.
//
// Where the sample is a sliver of the network, a mean's error falls as 1/√pages.
// It falls faster the more of the population is counted exactly. A walk's size
// rests on pairs of pages, so that its error falls about as 1/pages at first.
func (a *Analysis) TimesForHalf(target Target) float64 {
	const (
		forSliver, forWhole = 4.0, 1.5
		forSize             = 2.7
	)
	share := 0.0
	if a.Size.Value > 0 && target != OfSubsample {
		share = min(1, a.counted/a.Size.Value)
	}
	if a.walks == nil {
		// A frame's variance is in proportion to (1 − f)/f, with f the share read.
		return forSliver / (1 + (forSliver-1)*share)
	}
	factor := forSliver - (forSliver-forWhole)*math.Pow(share, 0.7)
	if target == OfSize {
		return min(factor, forSize)
	}
	return factor
}
