package poll

import "github.com/crawlsample/crawlsample/estimators/weights"

// Detail is what a report plots. It describes no individual account.
type Detail struct {
	// Curves follow each estimate outside the groups as the run went on.
	Curves []Curve `json:"curves"`
	// Walkers sets the walkers' own estimates side by side.
	Walkers []Comparison `json:"walkers"`
	// Degrees is the degree distribution, corrected for the walk's bias.
	Degrees []DegreeBin `json:"degrees"`
}

// Curve is one estimate against the pages read.
type Curve struct {
	Kind   Kind    `json:"kind"`
	Expr   string  `json:"expr,omitempty"`
	Points []Point `json:"points"`
}

// Point is an estimate after some pages, those of posts included.
type Point struct {
	Pages int `json:"pages"`
	Interval
}

// Comparison is one estimate from each walker alone. Low and High may be unknown.
type Comparison struct {
	Kind    Kind       `json:"kind"`
	Expr    string     `json:"expr,omitempty"`
	Walkers []Interval `json:"walkers"`
}

// DegreeBin is the share of accounts with a degree from From to To, inclusive.
type DegreeBin struct {
	From  int      `json:"from"`
	To    int      `json:"to"`
	Share Interval `json:"share"`
}

// DepositTable reproduces one estimate with no id and no text. With the rows'
// values v and weights w, a size is θ = Σwv and anything else is θ = Σwv / Σw.
// Its variance is Scale·Σ(θ_r − θ)², where θ_r uses the r-th replicate weights.
type DepositTable struct {
	// Estimate is the row that the table reproduces.
	Estimate Row
	Scale    float64
	// Unseen widens two intervals, for parts of the graph that the walk may have missed. A
	// size's upper end is multiplied by exp(Unseen), and the average degree's lower end is
	// divided by exp(Unseen/2).
	Unseen float64
	Rows   []weights.Pooled
	// Seen is the least that the size can be, and 0 for any other estimate.
	Seen float64
}
