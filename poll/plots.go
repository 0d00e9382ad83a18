package poll

import (
	"maps"
	"math"
	"math/bits"
	"slices"

	"github.com/crawlsample/crawlsample/crawler"
	"github.com/crawlsample/crawlsample/estimators"
)

// curves follows the estimates as a run goes on.
type curves struct {
	all []Curve
	// lastPoint is the number of pages at the last point.
	lastPoint int
}

// pointIsDue thins out the curves of a long crawl, as each point costs an analysis.
func (cs *curves) pointIsDue(pages, budget int) bool {
	const growth = 3
	nearTheEnd := budget > 0 && 2*pages > budget
	if pages > DefaultBudget && (pages < growth*cs.lastPoint || nearTheEnd) {
		return false
	}
	cs.lastPoint = pages
	return true
}

// add extends the curves of the rows that are known.
func (cs *curves) add(pages int, rows []Row) {
	for _, row := range rows {
		if !row.Value.Known() || row.Group != "" || row.Kind == KindQuantile || row.Kind == KindSize && (row.Where != "" || row.Per != "") {
			continue
		}
		at := slices.IndexFunc(cs.all, func(c Curve) bool { return c.Kind == row.Kind && c.Expr == row.Expr })
		if at < 0 {
			at, cs.all = len(cs.all), append(cs.all, Curve{Kind: row.Kind, Expr: row.Expr})
		}
		c := &cs.all[at]
		c.Points = append(slices.DeleteFunc(c.Points, func(p Point) bool { return p.Pages >= pages }), Point{pages, row.Interval})
	}
}

// detail ends the curves at a study's rows, and adds the other plots.
func (cs *curves) detail(t *tabulator, feeds *crawler.Feeds) *Detail {
	pages := t.data.accounts.crawl.Pages()
	rows := t.rows
	if firstStage := *t.data; firstStage.stage != nil || firstStage.sheet != nil {
		firstStage.stage, firstStage.sheet = nil, nil
		rows = newTabulator(&firstStage, Options{Where: t.options.Where}).headlines()
	}
	cs.add(pages, rows)
	cs.traceSecondStage(t, pages, feeds)
	order := func(c Curve) int {
		return slices.IndexFunc(t.rows, func(row Row) bool { return row.Kind == c.Kind && row.Expr == c.Expr })
	}
	slices.SortFunc(cs.all, func(a, b Curve) int { return order(a) - order(b) })
	return &Detail{Curves: cs.all, Walkers: compareWalkers(t.data), Degrees: degreeBins(t.data.analysis)}
}

// traceSecondStage adds the curves of the questions that need the second stage. Each point
// is the estimate from the first so many accounts of the subsample.
func (cs *curves) traceSecondStage(t *tabulator, crawled int, feeds *crawler.Feeds) {
	whole, size := t.data.stage, 0
	if whole != nil {
		size = whole.head()
	}
	// Each point costs a pass over the whole sample, so there are few.
	const growth = 2
	for head := min(estimators.FirstCheckpoint, size); ; head = min(size, head*growth) {
		part, pages := *t.data, crawled
		if whole != nil {
			free := len(whole.subsample.Free)
			part.stage = &secondStage{whole.subsample, whole.accounts[:free+head]}
			for _, account := range part.stage.accounts[free:] {
				pages += feeds.All()[account.ID].Pages
			}
		}
		for _, q := range t.queries.averages() {
			if needsOfAll(q, t.queries.where).any(needSubsample | needLabels) {
				cs.add(pages, []Row{newTabulator(&part, Options{Where: t.options.Where}).answer(q)})
			}
		}
		if head == size {
			return
		}
	}
}

// compareWalkers covers the average degree and the questions that the crawl alone answers.
func compareWalkers(data *dataset) (comparisons []Comparison) {
	walkers := data.analysis.ByWalker()
	if len(walkers) == 0 {
		return nil
	}
	compare := func(kind Kind, expr string, values func(*table) []float64) {
		comparison := Comparison{Kind: kind, Expr: expr}
		for _, s := range walkers {
			comparison.Walkers = append(comparison.Walkers, interval(series{sample: s, values: values(data.accounts.table(s))}.estimate(kind)))
		}
		comparisons = append(comparisons, comparison)
	}
	for _, q := range data.queries.averages() {
		if where := data.queries.where; !needsOfAll(q, where).any(needSubsample|needLabels) && data.queries.per == PerAccount {
			compare(q.kind(), q.source, func(t *table) []float64 { return t.numbersWhere(q, where) })
		}
	}
	compare(KindAvgDegree, "", func(t *table) []float64 { return data.analysis.Degrees(t.sample) })
	return comparisons
}

// degreeBins gives the degree distribution in bins that double in width. A hub's exact
// degree could identify it.
func degreeBins(a *estimators.Analysis) []DegreeBin {
	w := a.WithDegrees()
	degrees, used := a.Slots(w), map[int]bool{}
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
