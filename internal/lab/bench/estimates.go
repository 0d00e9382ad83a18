package bench

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/crawlsample/crawlsample/adapters/edgelist"
)

// measureEstimates adds the cells and forecasts of one graph and access model.
func (r *Results) measureEstimates(ctx context.Context, s *Subject, access edgelist.Access) error {
	o, cuts := r.Options, r.Options.cuts()
	ours, err := eachSeed(ctx, o, func(ctx context.Context, seed uint64) ([]answer, error) {
		return s.runOurs(ctx, access, seed, o)
	})
	if err != nil {
		return err
	}
	var published [][][]publishedAnswer
	if o.Compare || !o.Baselines.covers(s, access, o.Budgets) {
		published, err = eachSeed(ctx, o, func(ctx context.Context, seed uint64) ([][]publishedAnswer, error) {
			return s.runPublished(ctx, access, seed, cuts)
		})
		if err != nil {
			return err
		}
	}
	for i, budget := range cuts {
		for _, task := range s.tasks() {
			c := &Cell{Key: Key{s.Name, access, budget, task}}
			c.scoreOurs(o.Method, s.Truth, column(ours, i))
			if c.Published = o.Baselines[c.Key]; published != nil {
				c.Published, c.RunHere = scorePublished(task, s.Truth, column(published, i)), true
			}
			r.plotted = append(r.plotted, c)
		}
		if o.ForecastSeeds > 0 && slices.Contains(o.Budgets, budget) {
			r.Forecasts = append(r.Forecasts, s.scoreForecasts(access, budget, ours[:min(o.Seeds, o.ForecastSeeds)], i))
		}
	}
	return nil
}

func column[T any](rows [][]T, i int) []T {
	cells := make([]T, len(rows))
	for k, row := range rows {
		cells[k] = row[i]
	}
	return cells
}

func (c *Cell) scoreOurs(method string, truth Truth, answers []answer) {
	want := truth.of(c.Task)
	var errs, widths []float64
	for _, a := range answers {
		e := a.byTask[c.Task]
		value := e.Value
		if math.IsNaN(value) {
			// Leaving out the runs that give a lower bound only would flatter the method.
			value = e.Low
			c.Unanswered++
		}
		errs, widths = append(errs, c.Task.errorOf(value, want)), append(widths, c.Task.halfWidth(e))
		missed := want < e.Low*(1-rounding) || want > e.High*(1+rounding)
		c.Runs++
		c.OK += int(indicator(a.sound[c.Task]))
		c.Misses += int(indicator(missed))
		c.SilentMisses += int(indicator(missed && a.sound[c.Task]))
	}
	c.Ours, c.HalfWidth = score(method, errs), median(widths)
}

// rounding keeps an exact answer from counting as a miss.
const rounding = 1e-12

func scorePublished(task Task, truth Truth, runs [][]publishedAnswer) []Score {
	errs := map[string][]float64{}
	for _, answers := range runs {
		for _, a := range answers {
			if value := a.of(task); !math.IsNaN(value) {
				errs[a.method] = append(errs[a.method], task.errorOf(value, truth.of(task)))
			}
		}
	}
	var scores []Score
	for _, method := range slices.Sorted(maps.Keys(errs)) {
		scores = append(scores, score(method, errs[method]))
	}
	return scores
}
