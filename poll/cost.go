package poll

import (
	"fmt"
	"math"
	"slices"

	"github.com/crawlsample/crawlsample/estimators"
)

// Cost is what a result took, beside what theory says it may take.
type Cost struct {
	// Pages are the distinct pages of the graph behind the result, cached or not.
	Pages int `json:"pages"`
	// Requests is what this process sent, retries and posts included.
	Requests        int    `json:"requests"`
	NodesDownloaded int    `json:"nodes_downloaded"`
	Steps           int    `json:"steps"`
	MixingTime      Number `json:"mixing_time"`
	// MixingTimeSource is given, estimated or computed.
	MixingTimeSource string `json:"mixing_time_source"`
	// Bound is T·d_avg, and Ratio is DownloadsPerSample over it.
	Bound              Number `json:"bound"`
	DownloadsPerSample Number `json:"downloads_per_sample"`
	Ratio              Number `json:"ratio"`
	// WorstCase holds the known bounds for the errors reached.
	WorstCase []WorstCase `json:"worst_case,omitempty"`
}

// WorstCase is the number of downloads that an estimate's error may need on the
// hardest graph, up to a constant.
type WorstCase struct {
	Kind Kind   `json:"kind"`
	Expr string `json:"expr,omitempty"`
	// Error is the ε reached: absolute for a fraction, relative for the size.
	Error     Number `json:"error"`
	Downloads Number `json:"downloads"`
	Formula   string `json:"formula"`
}

// Forecast is what half the margin would take, counting the pages already read.
type Forecast struct {
	// Kind and Expr name the estimate that it is about.
	Kind Kind   `json:"kind"`
	Expr string `json:"expr,omitempty"`
	// Margin is the half-width that it aims at.
	Margin   Number `json:"margin"`
	Requests int    `json:"requests"`
	// Flag is what to type for it.
	Flag  string `json:"flag"`
	Hours Number `json:"hours"`
}

func (s *study) cost(t *tabulator) Cost {
	a := t.data.analysis
	c := Cost{
		Pages: s.crawl.Pages(), Requests: s.pages() + s.crawl.ExtraPages(), NodesDownloaded: s.crawl.Graph().Tally().Downloaded,
		Steps: a.Steps, MixingTime: Unknown(), MixingTimeSource: "estimated", Bound: Number(a.Bound()),
	}
	if t.data.sheet != nil {
		c.Requests += t.data.sheet.feedPagesBeyond(t.data.feeds)
	}
	if s.options.Requests != nil {
		c.Requests = s.options.Requests()
	}
	if a.MixingTime > 0 {
		c.MixingTime = Number(a.MixingTime)
	}
	if s.options.MixingTime > 0 {
		c.MixingTimeSource = "given"
	}
	c.perSample(a.EffectiveN())
	for _, row := range t.rows {
		bound := estimators.WorstCase{Downloads: math.NaN()}
		switch {
		case row.Group != "" || row.Where != "" || row.Per != "":
		case row.Kind == KindFraction:
			bound = a.WorstCaseOfShare(float64(row.margin()))
		case row.Kind == KindSize:
			bound = a.WorstCaseOfSize()
		}
		if downloads := Number(bound.Downloads); downloads.Known() {
			c.WorstCase = append(c.WorstCase, WorstCase{Kind: row.Kind, Expr: row.Expr, Error: Number(bound.Error), Downloads: downloads, Formula: bound.Formula})
		}
	}
	return c
}

func (c *Cost) perSample(samples float64) {
	if c.DownloadsPerSample = Number(float64(c.NodesDownloaded) / samples); !c.DownloadsPerSample.Known() {
		c.DownloadsPerSample = Unknown()
	}
	c.Ratio = c.DownloadsPerSample / c.Bound
}

// forecast is about the first estimate that more pages would sharpen.
func (s *study) forecast(t *tabulator, posts *PostsRead) *Forecast {
	at := slices.IndexFunc(t.rows, func(row Row) bool {
		return row.margin() > 0 && row.margin().Known() && row.Kind != KindQuantile && row.Kind != KindTop
	})
	if at < 0 || s.queries.labels != nil || s.options.N > 0 {
		return nil
	}
	row, target := t.rows[at], estimators.OfProfiles
	switch {
	case posts != nil && row.Kind != KindSize:
		target = estimators.OfSubsample
	case row.Kind == KindSize:
		target = estimators.OfSize
	}
	requests := int(math.Ceil(t.data.analysis.TimesForHalf(target) * float64(s.pages())))
	f := &Forecast{Kind: row.Kind, Expr: row.Expr, Margin: row.margin() / 2, Requests: requests, Hours: Unknown()}
	f.Flag = fmt.Sprintf("--budget %d", requests)
	if posts != nil && s.options.PostsBudget > 0 {
		forPosts := requests * posts.Pages / s.pages()
		f.Flag = fmt.Sprintf("--budget %d --posts-budget %d", requests-forPosts, forPosts)
	}
	if limit := s.options.ClassifyBudget; limit > 0 {
		f.Flag += fmt.Sprintf(" --classify-budget %d", limit*requests/s.pages())
	}
	if s.options.RequestsPerHour > 0 {
		f.Hours = Number(float64(requests) / s.options.RequestsPerHour)
	}
	return f
}
