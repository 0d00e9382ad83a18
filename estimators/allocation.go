package estimators

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/crawlsample/crawlsample/estimators/weights"
)

// This file shares a budget between the crawl and the posts.

// Importance says how much more likely an account's posts are to be read, from
// their number. Few posts seldom show an opinion, so their answers vary less. It
// has four classes, from ½ to 1, and is 1 for a number that is not known.
func Importance(posts float64) float64 {
	switch {
	case posts < 2:
		return 0.5
	case posts < 6:
		return 0.65
	case posts < 25:
		return 0.8
	}
	return 1
}

// PostsPerPage is how many feeds to read for each page of the crawl. importance is
// 0 for an account whose feed is not needed. postShare is the share of
// the questions that need posts.
//
// With n₁ pages and n₂ feeds, a share's variance is in proportion to
//
//	1/(e·w·n₁) + s/n₂
//
// Here e is the effective sample size that a page brings, w the share of the
// accounts that are asked, and s the share of those whose feed is needed. The sum
// over the questions is least at n₂/n₁ = √(e·w·s·postShare) (Neyman 1934). e is
// measured on what the crawl knows: activity and degree.
func (a *Analysis) PostsPerPage(s *weights.Sample, importance []float64, postShare float64) float64 {
	const least, most = 0.1, 4.0
	pages := float64(a.graph.Pages())
	logDegrees := a.Slots(s)
	needed := make([]float64, len(importance))
	for i, x := range importance {
		logDegrees[i], needed[i] = math.Log1p(logDegrees[i]), math.Ceil(x)
	}
	inverses := []float64{1 / s.Kish()}
	for _, proxy := range [][]float64{importance, logDegrees} {
		if n := s.Mean(proxy).EffectiveN; n > 0 {
			inverses = append(inverses, 1/n)
		}
	}
	perPage := float64(len(inverses)) / floats.Sum(inverses) / pages
	ratio := math.Sqrt(perPage * weights.Average(s.Full, needed) * postShare)
	if math.IsNaN(ratio) {
		return 1
	}
	// There are no more feeds to read than the sample has.
	return min(max(least, ratio), most, floats.Sum(needed)/pages)
}
