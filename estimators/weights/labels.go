package weights

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	// labelGroups bounds the replicates of a jackknife over labelled rows.
	labelGroups = 300
	// minCorrected is the fewest labelled rows with a prediction on which a
	// regression is steadier than none.
	minCorrected = 20
)

// Labels is a random sample of the population whose true values are known.
type Labels struct {
	// Weights undo unequal chances, such as those of a stratified sample.
	Weights []float64
	// Predicted is a classifier's value for each row, and Crowd its value for
	// each node of the first stage. NaN marks what is outside the estimate. Both
	// are nil without a classifier.
	Predicted, Crowd []float64
}

// Weigh returns weights for the labelled rows, numbered from 0, that sum to the
// first stage's total. Their replicates hold the variance of both the first
// stage and the labels, the latter by a delete-a-group jackknife.
//
// With predictions h, the mean of the true values f under these weights is the
// prediction-powered estimate (PPI++; Angelopoulos, Duchi and Zrnic 2023):
//
//	θ = mean_labels(f) + λ·(mean_crowd(h) − mean_labels(h)),  λ = s·Cov(f, h)/Var(h)
//
// Here s = V_labels/(V_labels + V_crowd) compares the variances of the two means
// of h. As θ is linear in f, it can be written as a change of weights (Deville
// and Särndal 1992). Each replicate fits λ anew, so its noise is counted too.
func (l Labels) Weigh(first *Sample) *Sample {
	c := newCorrection(l, first)
	w := &Sample{Nodes: Rows(len(l.Weights)), Full: c.apply(l.Weights, first.Full), Scale: first.Scale, Unseen: first.Unseen, Sized: first.Sized}
	for _, crowd := range first.Replicates() {
		w.replicates = append(w.replicates, c.apply(l.Weights, crowd))
	}
	rows := OfDraws(w.Nodes, l.Weights, labelGroups)
	total, target := c.summarize(first.Full)
	for r, weights := range rows.replicates {
		rows.replicates[r] = rescale(c.calibrate(weights, target), total)
	}
	w.addStage(rows.replicates, rows.Scale)
	return w
}

// correction holds the predictions as deviations from the crowd's mean, with 0
// for what is outside the estimate. That is a ratio's linear form.
type correction struct {
	rows, crowd []float64
	shrink      float64
}

func newCorrection(l Labels, first *Sample) correction {
	if l.Predicted == nil {
		return correction{}
	}
	centre, inside := Average(first.Full, l.Crowd), 0
	for _, h := range l.Predicted {
		if !math.IsNaN(h) {
			inside++
		}
	}
	if inside < minCorrected || math.IsNaN(centre) {
		return correction{}
	}
	c := correction{rows: centred(l.Predicted, centre), crowd: centred(l.Crowd, centre)}
	crowdVariance := first.Variance(first.Means(c.crowd))
	mean, total, labelVariance := Average(l.Weights, c.rows), floats.Sum(l.Weights), 0.0
	for row, x := range c.rows {
		share := l.Weights[row] / total * (x - mean)
		labelVariance += share * share
	}
	if c.shrink = labelVariance / (labelVariance + crowdVariance); math.IsNaN(c.shrink) {
		return correction{}
	}
	return c
}

func centred(values []float64, centre float64) []float64 {
	deviations := make([]float64, len(values))
	for i, x := range values {
		if !math.IsNaN(x) {
			deviations[i] = x - centre
		}
	}
	return deviations
}

func (c correction) apply(weights, crowdWeights []float64) []float64 {
	total, target := c.summarize(crowdWeights)
	return rescale(c.calibrate(slices.Clone(weights), target), total)
}

// summarize gives the crowd's total weight and its mean prediction.
func (c correction) summarize(crowdWeights []float64) (total, mean float64) {
	if total = floats.Sum(crowdWeights); total == 0 {
		return 1, 0
	}
	return total, Average(crowdWeights, c.crowd)
}

// calibrate tilts weights in place, moving the rows' mean prediction toward target.
func (c correction) calibrate(weights []float64, target float64) []float64 {
	if c.shrink == 0 {
		return weights
	}
	var squares, variance float64
	mean, total := Average(weights, c.rows), floats.Sum(weights)
	for row, x := range c.rows {
		squares += weights[row] / total * x * x
		variance += weights[row] / total * (x - mean) * (x - mean)
	}
	if variance <= 1e-9*squares { // All predictions are equal, up to rounding.
		return weights
	}
	for row, x := range c.rows {
		weights[row] *= 1 + c.shrink*(target-mean)*(x-mean)/variance
	}
	return weights
}

// addStage appends the replicates of an independent stage, whose variance is
// scale·Σ_r (θ_r − θ)². More replicates shorten Student's t, so the earlier
// stage's variance is raised until it keeps the margin that it had alone
// (Banerjee 1961).
func (s *Sample) addStage(replicates [][]float64, scale float64) {
	earlier, before := s.ReplicateCount(), s.quantile()
	s.replicates = append(s.replicates, replicates...)
	if earlier == 0 {
		s.Scale = scale
		return
	}
	ratio := before / s.quantile()
	s.Scale *= ratio * ratio
	stretch := math.Sqrt(scale / s.Scale)
	for _, weights := range replicates {
		for j, full := range s.Full {
			weights[j] = full + stretch*(weights[j]-full)
		}
	}
}
