package report

import (
	"math"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/poll"
)

// hostile is what a site might send to attack a terminal, a page or a spreadsheet.
const hostile = "=cmd|'/c calc'!A1\x1b[2J\u009b\u202e</text></svg><script>document.title='run'</script><img src=x onerror=\"document.title='run'\">"

func around(value, halfWidth float64) poll.Interval {
	return poll.Interval{Value: poll.Number(value), Low: poll.Number(value - halfWidth), High: poll.Number(value + halfWidth)}
}

func unknownInterval() poll.Interval { return around(math.NaN(), 0) }

// fixture is a result with every part that a report can show.
func fixture() *poll.Result {
	share := func(group string, in poll.Interval, thin bool) poll.Row {
		return poll.Row{Kind: poll.KindFraction, Expr: "bot", Group: group, Interval: in, Thin: thin}
	}
	all := share("", around(0.1234, 0.0123), false)
	all.EffectiveN = 2750.4
	all.Answers = &poll.Answers{Answered: 900, Missing: 100, MissingShare: 0.1, Denominator: "the accounts with an answer"}
	began := time.Date(2027, 1, 2, 9, 0, 0, 0, time.UTC)
	return &poll.Result{
		Site: "demo", Method: "auto", Seed: 1, Stopped: poll.StoppedBudget, Version: "0.1.0", Unit: "accounts",
		Starts: []string{"7"}, Crawled: poll.Period{From: began, To: began.Add(time.Hour)},
		Walls: map[string]float64{"hidden": 0.02, "long_list": 0.11}, Population: "Accounts reachable from the start.",
		By: "lang",
		Estimates: []poll.Row{
			all,
			{Kind: poll.KindSize, Interval: around(37100, 2000)},
			{Kind: poll.KindAvgDegree, Interval: unknownInterval()},
			share("en", around(0.2, 0.02), false), share(hostile, around(0.1, 0.03), false), share("ann.example", around(0.5, 0.45), true),
		},
		Differences: []poll.Difference{
			{Kind: poll.KindFraction, Expr: "bot", Group: "en", Versus: hostile, Interval: around(0.1, 0.04)},
			{Kind: poll.KindFraction, Expr: "bot", Group: "en", Versus: "ann.example", Interval: around(-0.3, 0.45)},
		},
		Cost: poll.Cost{
			Pages: 1000, Requests: 1004, NodesDownloaded: 962, Steps: 1105, MixingTime: 31, MixingTimeSource: "estimated",
			Bound: 471, DownloadsPerSample: 2.6, Ratio: 0.0055,
			WorstCase: []poll.WorstCase{{Kind: poll.KindFraction, Expr: "bot", Error: 0.0123, Downloads: 9326000, Formula: "T·d_avg·ln(1/δ)/ε²"}},
		},
		Forecast: &poll.Forecast{Kind: poll.KindFraction, Expr: "bot", Margin: 0.006, Requests: 4000, Hours: 1.1},
		Verdict:  poll.Unreliable,
		Warnings: []poll.Warning{{Found: "The walkers disagree.", Means: "The interval may be too narrow.", Do: "Raise --budget."}},
		Detail: &poll.Detail{
			Curves: []poll.Curve{{Kind: poll.KindFraction, Expr: "bot", Points: []poll.Point{
				{Pages: 100, Interval: unknownInterval()}, {Pages: 300, Interval: around(0.15, 0.04)}, {Pages: 1000, Interval: all.Interval},
			}}},
			Walkers: []poll.Comparison{{Kind: poll.KindFraction, Expr: "bot", Walkers: []poll.Interval{around(0.1, 0.02), around(0.14, math.NaN())}}},
			Degrees: []poll.DegreeBin{{From: 1, To: 1, Share: around(0.3, 0.02)}, {From: 2, To: 3, Share: around(0.7, 0.02)}},
		},
	}
}

// sheet is a sample of two accounts: one with every kind of field, one with none.
func sheet() *poll.Result {
	var w adapters.FieldWriter
	w.Text("bio", hostile).Number("score", -1.5).Bool("bot", false).
		Set("created", adapters.Value{Type: adapters.Time, Time: time.Unix(86400, 0)}).
		Set("tags", adapters.Value{Type: adapters.TextList, List: []string{"+a", "b"}})
	return &poll.Result{
		Columns: []string{"bio", "score", "bot", "created", "tags"}, BlankColumns: []string{"label"},
		Samples: []poll.Account{
			{ID: "@ann", Degree: 3, Weight: 1.0 / 3, Fields: w.Fields(), Posts: []adapters.Post{{Text: "-one"}, {Text: "two"}}},
			{ID: "007", Degree: -1, Weight: 1},
		},
	}
}
