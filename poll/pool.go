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

// poolFactor bounds the accounts looked at for each one that a sample keeps,
// unless a budget does.
const poolFactor = 20

// pool is random draws that passed --where, by stratum. Each stratum is in the
// order drawn, so that its first draws are a random sample of it.
type pool struct {
	strata map[string][]draw
	// seen counts the draws looked at.
	seen int
}

// drawFromPool draws until each stratum can fill its share of the sample.
func (s *survey) drawFromPool(ctx, crawling context.Context) ([]draw, Stopped, error) {
	p, n, stopped := &pool{strata: map[string][]draw{}}, s.options.N, StoppedSamples
	limit := s.poolLimit()
	for goal := n; stopped == StoppedSamples; goal = min(limit, p.seen+max(1, p.seen/5)) {
		var err error
		if stopped, err = s.advance(crawling, crawler.Limit{Samples: goal}); err != nil {
			return nil, "", err
		}
		if err = s.fill(ctx, p, goal); err != nil {
			return nil, "", err
		}
		if s.stratify != nil && len(p.strata) > max(2, n/2) {
			return nil, "", badinput.Errorf("--stratify '%s' makes %d groups or more, too many for %d samples: use something coarser", s.stratify.source, len(p.strata), n)
		}
		if p.smallest()*len(p.strata) >= n && (s.stratify == nil || len(p.strata) > 1) {
			return s.choose(p), StoppedSamples, nil
		}
		if stopped == StoppedSamples && (p.seen < goal || p.seen >= limit) {
			stopped = StoppedBudget
		}
	}
	draws := s.choose(p)
	if len(draws) == n && stopped == StoppedBudget {
		stopped = StoppedSamples
	}
	return draws, stopped, nil
}

func (s *survey) poolLimit() int {
	n, o := needsOfAll(s.where, s.stratify), s.options
	if o.Budget > 0 && !n.any(needSubsample) || n.any(needPosts) && o.PostsBudget > 0 || n.any(needClassifier) && o.ClassifyBudget > 0 {
		return max(poolFactor*o.N, o.Budget, o.PostsBudget, o.ClassifyBudget)
	}
	return poolFactor * o.N
}

func (s *survey) fill(ctx context.Context, p *pool, goal int) error {
	draws, err := s.drawn(ctx, p.seen, goal)
	if err != nil {
		return err
	}
	count, err := s.enrichDraws(ctx, draws, needsOfAll(s.where, s.stratify))
	for _, d := range draws[:count] {
		if s.where != nil && s.where.expr.Number(d.Account) != 1 {
			continue
		}
		if s.stratify != nil {
			d.stratum = cmp.Or(s.stratify.expr.Group(d.Account), GroupMissing)
		}
		p.strata[d.stratum] = append(p.strata[d.stratum], d)
	}
	p.seen += count
	return err
}

// smallest is the size of the smallest stratum that is worth drawing on for.
func (p *pool) smallest() int {
	smallest := p.seen
	for name, draws := range p.strata {
		if name != GroupMissing {
			smallest = min(smallest, len(draws))
		}
	}
	return smallest
}

// choose takes equal numbers from the strata, and more from the larger ones
// where a smaller one runs out. Each draw stands for the pool's draws in its
// stratum, and the order is shuffled so that it gives no stratum away.
func (s *survey) choose(p *pool) []draw {
	names := slices.SortedFunc(maps.Keys(p.strata), func(a, b string) int {
		return cmp.Or(len(p.strata[a])-len(p.strata[b]), cmp.Compare(a, b))
	})
	var chosen []draw
	for i, name := range names {
		stratum, share := p.strata[name], (s.options.N-len(chosen))/(len(names)-i)
		taken := min(share, len(stratum))
		if taken < share && s.stratify != nil && name != GroupMissing {
			s.remarks = append(s.remarks, estimators.Finding{
				Found: fmt.Sprintf("Among %d draws, only %d are in the group %s.", p.seen, taken, name),
				Means: "It has less than an equal share of the sample; the weights allow for that.",
				Do:    "To look further, give a larger --budget, or --posts-budget and --classify-budget where those are spent.",
			})
		}
		for _, d := range stratum[:taken] {
			d.weight *= float64(len(stratum)) / float64(taken)
			chosen = append(chosen, d)
		}
	}
	if s.stratify != nil {
		estimators.Stream(s.options.Seed, streamShuffle).Shuffle(len(chosen), func(i, j int) { chosen[i], chosen[j] = chosen[j], chosen[i] })
	}
	return chosen
}
