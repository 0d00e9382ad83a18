package poll

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/crawlsample/crawlsample/crawler"
	"github.com/crawlsample/crawlsample/estimators"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

// With --where or --stratify, a sample of n is chosen from at most poolFactor·n draws,
// unless a budget allows more.
const poolFactor = 20

const lookFurther = "To look further, give a larger --budget, or --posts-budget and --classify-budget where those are spent."

// pool is random draws that passed --where, by stratum. Each stratum is in the
// order drawn, so that its first draws are a random sample of it.
type pool struct {
	strata map[string][]draw
	// seen counts the draws looked at.
	seen int
}

// drawFromPool draws until each stratum can fill its share of the sample.
func (d *drawing) drawFromPool(ctx, crawling context.Context) ([]draw, Stopped, error) {
	p, n, stopped := &pool{strata: map[string][]draw{}}, d.options.N, StoppedSamples
	limit := d.poolLimit()
	for goal := n; stopped == StoppedSamples; goal = min(limit, p.seen+max(1, p.seen/5)) {
		var err error
		if stopped, err = d.study.advance(crawling, crawler.Limit{Samples: goal}); err != nil {
			return nil, "", err
		}
		if err = d.fill(ctx, p, goal); err != nil {
			return nil, "", err
		}
		if d.queries.stratify != nil && len(p.strata) > max(2, n/2) {
			return nil, "", badinput.Errorf("--stratify '%s' makes %d groups or more, too many for %d samples: use something coarser", d.queries.stratify.source, len(p.strata), n)
		}
		if p.smallest()*len(p.strata) >= n && (d.queries.stratify == nil || len(p.strata) > 1) {
			return d.choose(p), StoppedSamples, nil
		}
		if stopped == StoppedSamples && (p.seen < goal || p.seen >= limit) {
			stopped = StoppedBudget
		}
	}
	draws := d.choose(p)
	if len(draws) == n && stopped == StoppedBudget {
		stopped = StoppedSamples
	}
	return draws, stopped, nil
}

func (d *drawing) poolLimit() int {
	n, o := needsOfAll(d.queries.where, d.queries.stratify), d.options
	if o.Budget > 0 && !n.any(needSubsample) || n.any(needPosts) && o.PostsBudget > 0 || n.any(needClassifier) && o.ClassifyBudget > 0 {
		return max(poolFactor*o.N, o.Budget, o.PostsBudget, o.ClassifyBudget)
	}
	return poolFactor * o.N
}

func (d *drawing) fill(ctx context.Context, p *pool, goal int) error {
	draws, err := d.drawn(ctx, p.seen, goal)
	if err != nil {
		return err
	}
	count, err := d.enrichDraws(ctx, draws, needsOfAll(d.queries.where, d.queries.stratify))
	for _, one := range draws[:count] {
		if d.queries.where != nil && d.queries.where.expr.Number(one.Account) != 1 {
			continue
		}
		if d.queries.stratify != nil {
			one.stratum = d.queries.stratify.group(one.Account)
		}
		p.strata[one.stratum] = append(p.strata[one.stratum], one)
	}
	p.seen += count
	return err
}

// smallest is the size of the smallest stratum. That of the accounts without an answer
// does not count, as no more are drawn for its sake.
func (p *pool) smallest() int {
	smallest := p.seen
	for name, draws := range p.strata {
		if name != GroupMissing {
			smallest = min(smallest, len(draws))
		}
	}
	return smallest
}

// choose takes equal numbers from the strata, and more from the larger ones where a
// smaller one runs out. A draw's weight is multiplied by its stratum's size over the
// number taken. The result is shuffled, so that a row's position does not show its
// stratum.
func (d *drawing) choose(p *pool) []draw {
	names := slices.SortedFunc(maps.Keys(p.strata), func(a, b string) int {
		return cmp.Or(len(p.strata[a])-len(p.strata[b]), cmp.Compare(a, b))
	})
	var sizes []int
	for _, name := range names {
		sizes = append(sizes, len(p.strata[name]))
	}
	var chosen []draw
	for i, taken := range estimators.AllocateEqually(d.options.N, sizes) {
		name, stratum, share := names[i], p.strata[names[i]], d.options.N/len(names)
		if taken < share && d.queries.stratify != nil && name != GroupMissing {
			d.remarks = append(d.remarks, Warning{
				Found: fmt.Sprintf("Among %d draws, only %d are in the group %s.", p.seen, taken, name),
				Means: "It has less than an equal share of the sample; the weights allow for that.",
				Do:    lookFurther,
			})
		}
		for _, one := range stratum[:taken] {
			one.weight *= float64(len(stratum)) / float64(taken)
			chosen = append(chosen, one)
		}
	}
	if d.queries.stratify != nil {
		estimators.Stream(d.options.Seed, streamShuffle).Shuffle(len(chosen), func(i, j int) { chosen[i], chosen[j] = chosen[j], chosen[i] })
	}
	return chosen
}
