package bench

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/crawlsample/crawlsample/demo"
	"github.com/crawlsample/crawlsample/estimators/weights"
	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/internal/lab"
	"github.com/crawlsample/crawlsample/poll"
)

// liveRoute is one way to poll a generated site, with the population that it speaks for.
type liveRoute struct {
	name       string
	api        demo.API
	frame      string
	population demo.Population
}

var liveRoutes = []liveRoute{
	{"bluesky, index", demo.Bluesky, poll.FrameAuto, demo.All},
	{"bluesky, walk", demo.Bluesky, poll.FrameNone, demo.Reached},
	{"mastodon, index and walk", demo.Mastodon, poll.FrameAuto, demo.Findable},
	{"mastodon, walk", demo.Mastodon, poll.FrameNone, demo.Connected},
}

// Live polls a generated site with the proportions of a live one, as `estimate` would.
// Profiles and posts are asked about in separate polls, each with the whole budget.
func Live(ctx context.Context, accounts int, seed uint64, o Options) (*lab.Table, error) {
	const fewest = 10_000
	if accounts < fewest || accounts > mostGenerated || len(o.Budgets) == 0 {
		return nil, badinput.Errorf("--live takes between %d and %d accounts, and needs --budgets", fewest, mostGenerated)
	}
	budget := slices.Max(o.Budgets)
	table := &lab.Table{Key: "live", Title: fmt.Sprintf("A live-shaped site of %d accounts, from %d requests", accounts, budget), Columns: []lab.Column{
		{Key: "route", Title: "route"},
		{Key: "question", Title: "question"},
		errorColumn("rmse", "error"),
		{Key: "effective_n", Title: "worth", Format: "%.0f"},
		shareColumn("misses_when_sound", "misses when sound"), shareColumn("sound", "sound"), ratioColumn("width", "width"),
	}, Notes: []string{"A poll is worth the number of independent uniform draws that have its error."}}
	network := demo.Generate(demo.Options{Accounts: accounts, Seed: seed, Shape: demo.Live()})
	for _, route := range liveRoutes {
		o.Note(fmt.Sprintf("%s: %d runs", route.name, o.Seeds))
		view := network.View(route.api)
		truth, starts := view.Truth(route.population), network.Starts(o.Seeds)
		for _, questions := range [][]demo.Question{demo.Questions[:2], demo.Questions[2:3]} {
			results, err := eachSeed(ctx, o, func(ctx context.Context, seed uint64) (*poll.Result, error) {
				return poll.Estimate(ctx, view, poll.Options{
					Seed: seed, Starts: []string{starts[seed%uint64(len(starts))]}, Budget: budget, Frame: route.frame,
					Fractions: each(questions, func(q demo.Question) string { return q.Expr }),
				})
			})
			if err != nil {
				return nil, err
			}
			for i, q := range questions {
				addLiveRow(table, route.name, q.Name, Fraction, Truth{Fraction: truth.Shares[q.Name]}, results, i)
			}
			if len(questions) > 1 {
				addLiveRow(table, route.name, Size.String(), Size, Truth{Size: float64(truth.Accounts)}, results, len(questions))
			}
		}
	}
	return table, nil
}

func addLiveRow(table *lab.Table, route, question string, task Task, truth Truth, results []*poll.Result, at int) {
	c := &Cell{Key: Key{Task: task}}
	c.scoreOurs("", truth, each(results, func(r *poll.Result) (a answer) {
		row := r.Estimates[at]
		a.byTask[task], a.sound[task] = weights.Between(float64(row.Value), float64(row.Low), float64(row.High)), row.Verdict != poll.Unreliable
		return a
	}))
	worth := math.NaN()
	if task == Fraction {
		worth = truth.Fraction * (1 - truth.Fraction) / (c.Ours.RMSE * c.Ours.RMSE)
	}
	table.Add(lab.Text(route), lab.Text(question), lab.Number(c.Ours.RMSE), lab.Number(worth),
		lab.Number(c.MissRate()), lab.Number(c.Share(c.OK)), lab.Number(c.Width()))
}
