package weights

import (
	"math"
	"sort"
)

// Confusion compares a classifier's classes with the true ones of the labelled rows.
// Under the rows' weights it speaks for the population, however the sheet was stratified.
type Confusion struct {
	// Shares is the population's share of each true class, then of each predicted one.
	Shares [][]float64
	// Precision is how often each class is right when predicted, and Recall how often
	// it is predicted when right.
	Precision, Recall []Estimate
	// Agreement is the share of the population that is classified rightly.
	Agreement Estimate
}

// NewConfusion takes each row's true and predicted class, from 0 up to classes.
func NewConfusion(weights []float64, truth, predicted []int, classes int) Confusion {
	rows := OfDraws(Rows(len(weights)), weights, labelGroups)
	share := func(among, hit func(row int) bool) []float64 {
		values := make([]float64, len(weights))
		for row := range values {
			if !among(row) {
				values[row] = math.NaN()
			} else if hit(row) {
				values[row] = 1
			}
		}
		return values
	}
	all, right := func(int) bool { return true }, func(row int) bool { return truth[row] == predicted[row] }
	c := Confusion{Agreement: rows.Share(share(all, right)), Shares: make([][]float64, classes)}
	for class := range classes {
		c.Precision = append(c.Precision, rows.Share(share(func(row int) bool { return predicted[row] == class }, right)))
		c.Recall = append(c.Recall, rows.Share(share(func(row int) bool { return truth[row] == class }, right)))
		for guess := range classes {
			c.Shares[class] = append(c.Shares[class], Average(weights, share(all, func(row int) bool { return truth[row] == class && predicted[row] == guess })))
		}
	}
	return c
}

// TimesForHalf is the multiple of the labels that would halve the margin of the mean
// of their values, with the first stage as it is. With k times as many, the variance
// of the estimate in [Labels.Weigh] is
//
//	V(k) = V_alone/k − G/(k·(s + k·(1 − s)))
//
// where V_alone is that of the labels alone, and G = V_alone − V(1) is what the
// classifier gains. Without a gain, k is 4.
func (l Labels) TimesForHalf(first *Sample, values []float64) float64 {
	const least, most, step = 4, 256, 0.1
	rows, corrected := Labels{Weights: l.Weights}.Weigh(first), l.Weigh(first)
	alone, now := rows.Variance(rows.Means(values)), corrected.Variance(corrected.Means(values))
	gain, s := alone-now, newCorrection(l, first).shrink
	if !(gain > 0) {
		return least
	}
	return least + step*float64(sort.Search((most-least)/step, func(steps int) bool {
		k := least + step*float64(steps)
		return alone/k-gain/(k*(s+k*(1-s))) <= now/4
	}))
}
