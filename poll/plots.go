package poll

import (
	"maps"
	"math"
	"math/bits"
	"slices"

	"github.com/crawlsample/crawlsample/estimators"
)

// addPoints extends the curves of the rows that are known.
func (s *survey) addPoints(pages int, rows []Row) {
	for _, row := range rows {
		if !row.Value.Known() || row.Group != "" || row.Kind == KindSize && row.Where != "" {
			continue
		}
		at := slices.IndexFunc(s.curves, func(c Curve) bool { return c.Kind == row.Kind && c.Expr == row.Expr })
		if at < 0 {
			at, s.curves = len(s.curves), append(s.curves, Curve{Kind: row.Kind, Expr: row.Expr})
		}
		c := &s.curves[at]
		c.Points = append(slices.DeleteFunc(c.Points, func(p Point) bool { return p.Pages >= pages }), Point{pages, row.Interval})
	}
}

func (t *tally) detail() *Detail {
	t.addPoints(t.crawl.Pages(), (&tally{survey: t.survey, analysis: t.analysis}).headlines())
	t.traceSecondStage()
	order := func(c Curve) int {
		return slices.IndexFunc(t.rows, func(row Row) bool { return row.Kind == c.Kind && row.Expr == c.Expr })
	}
	slices.SortFunc(t.curves, func(a, b Curve) int { return order(a) - order(b) })
	return &Detail{Curves: t.curves, Walkers: t.compareWalkers(), Degrees: t.degreeBins()}
}

// traceSecondStage draws the curves of the questions that waited for it, from
// ever longer heads of the subsample.
func (t *tally) traceSecondStage() {
	var whole secondStage
	if t.stage != nil {
		whole = *t.stage
	}
	size := max(len(whole.read), len(whole.classified))
	for head := min(firstCheckpoint, size); ; head = min(size, head*3/2) {
		part := &tally{survey: t.survey, analysis: t.analysis, sheet: t.sheet, stage: &secondStage{
			subsample: whole.subsample, read: whole.read[:min(head, len(whole.read))], classified: whole.classified[:min(head, len(whole.classified))],
		}}
		if t.stage == nil {
			part.stage = nil
		}
		pages := t.crawl.Pages()
		for _, account := range whole.read[:min(head, len(whole.read))] {
			pages += t.feeds.byID[account.ID].pages
		}
		for _, q := range t.asked {
			if needsOfAll(q, t.where).any(needSubsample | needLabels) {
				t.addPoints(pages, []Row{part.answer(q)})
			}
		}
		if head == size {
			return
		}
	}
}

// compareWalkers covers the average degree and the questions that the crawl alone answers.
func (t *tally) compareWalkers() []Comparison {
	walkers := t.analysis.Walkers()
	if len(walkers) == 0 {
		return nil
	}
	var comparisons []Comparison
	compare := func(kind Kind, expr string, values func(*panel) []float64) {
		comparison := Comparison{Kind: kind, Expr: expr}
		for _, w := range walkers {
			comparison.Walkers = append(comparison.Walkers, interval(series{w, values(t.crawledPanel(w))}.estimate(kind)))
		}
		comparisons = append(comparisons, comparison)
	}
	for _, q := range t.asked {
		if !needsOfAll(q, t.where).any(needSubsample | needLabels) {
			compare(q.kind(), q.source, func(p *panel) []float64 {
				inside := p.numbers(t.where)
				return only(p.numbers(q), func(i int) bool { return inside[i] == 1 })
			})
		}
	}
	compare(KindAvgDegree, "", func(p *panel) []float64 { return t.degrees(p.weights) })
	return comparisons
}

func (s *survey) degrees(w *estimators.Weights) []float64 {
	degrees := make([]float64, len(w.Nodes))
	for i, v := range w.Nodes {
		if degrees[i] = float64(s.crawl.Degree(v)); degrees[i] < 0 {
			degrees[i] = math.NaN()
		}
	}
	return degrees
}

// degreeBins doubles its bins' widths, so that none shows an account's own degree.
func (t *tally) degreeBins() []DegreeBin {
	w := t.firstStage(needDegree)
	degrees, used := t.degrees(w), map[int]bool{}
	for _, degree := range degrees {
		if !math.IsNaN(degree) {
			used[bits.Len(uint(degree))] = true
		}
	}
	var bins []DegreeBin
	for _, power := range slices.Sorted(maps.Keys(used)) {
		bin := DegreeBin{From: 1 << power >> 1, To: 1<<power - 1}
		in := indicator(len(degrees), func(i int) bool { return degrees[i] >= float64(bin.From) && degrees[i] <= float64(bin.To) })
		bin.Share = interval(w.Share(only(in, func(i int) bool { return !math.IsNaN(degrees[i]) })))
		bins = append(bins, bin)
	}
	return bins
}
