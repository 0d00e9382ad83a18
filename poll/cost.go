package poll

import (
	"math"
	"slices"
)

// logOneOverDelta is ln(1/δ) for intervals that may miss one time in twenty.
var logOneOverDelta = math.Log(20)

func (t *tally) cost() Cost {
	a := t.analysis
	c := Cost{
		Pages: t.crawl.Pages(), Requests: t.crawl.Pages() + t.feeds.spent + t.extraPages,
		NodesDownloaded: t.crawl.Downloaded(), Steps: a.Steps, MixingTime: Unknown(), MixingTimeSource: "estimated",
	}
	if t.options.Requests != nil {
		c.Requests = t.options.Requests()
	}
	if t.options.MixingTime > 0 {
		c.MixingTime, c.MixingTimeSource = Number(t.options.MixingTime), "given"
	} else if a.MixingTime > 0 {
		c.MixingTime = Number(a.MixingTime)
	}
	c.Bound = c.MixingTime * Number(a.AvgDegree.Value)
	c.perSample(a.EffectiveN)
	for _, row := range t.rows {
		if bound := t.worstCase(row, c); bound.Downloads.Known() && row.Group == "" && row.Where == "" {
			c.WorstCase = append(c.WorstCase, bound)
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

func halfWidth(i Interval) float64 { return float64(i.High-i.Low) / 2 }

// worstCase evaluates the bounds of Chierichetti and Haddadan (ICALP 2018) for
// a mean of values in [0, 1], and the known one for the size.
func (t *tally) worstCase(row Row, c Cost) WorstCase {
	bound := WorstCase{Kind: row.Kind, Expr: row.Expr, Downloads: Unknown()}
	switch e := halfWidth(row.Interval); {
	case row.Kind == KindFraction:
		bound.Error, bound.Formula = Number(e), "T·d_avg·ln(1/δ)/ε²"
		bound.Downloads = c.Bound * Number(logOneOverDelta/(e*e))
	case row.Kind == KindSize && e < float64(row.Value):
		e /= float64(row.Value)
		bound.Error, bound.Formula = Number(e), "T·max(d_avg, 1/‖π‖₂)·ln(1/δ)·ln(1/ε)/ε²"
		bound.Downloads = c.MixingTime * Number(max(t.analysis.AvgDegree.Value, 1/t.analysis.PiNorm)*logOneOverDelta*math.Log(1/e)/(e*e))
	}
	return bound
}

// forecast is about the first estimate that more pages would sharpen.
func (t *tally) forecast(r *Result) *Forecast {
	at := slices.IndexFunc(t.rows, func(row Row) bool { return halfWidth(row.Interval) > 0 && Number(halfWidth(row.Interval)).Known() })
	if at < 0 || t.labels != nil || t.options.N > 0 {
		return nil
	}
	row := t.rows[at]
	requests := t.analysis.PagesForHalf(row.Kind == KindSize)
	if r.Posts != nil {
		// Posts come from a subsample, whose error falls as 1/√pages.
		requests = 4 * (t.crawl.Pages() + r.Posts.Pages)
	}
	f := &Forecast{Kind: row.Kind, Expr: row.Expr, Margin: Number(halfWidth(row.Interval) / 2), Requests: requests, Hours: Unknown()}
	if t.options.RequestsPerHour > 0 {
		f.Hours = Number(float64(requests) / t.options.RequestsPerHour)
	}
	return f
}
