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
		Forecast: &poll.Forecast{Kind: poll.KindFraction, Expr: "bot", Margin: 0.006, Requests: 4000, Flag: "--budget 4000", Hours: 1.1},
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

// study is a result with names, a model, labels, a trend and a panel.
func study() *poll.Result {
	r := fixture()
	r.Title, r.Verdict, r.Warnings, r.By, r.Trend, r.Differences = "Nuclear power", poll.Partial, nil, "month(created)", true, nil
	r.Design, r.Cost.Requests, r.Forecast = "a made-up design (Nobody 2020)", 301, nil
	r.Coverage = []poll.Coverage{{Of: "accounts", Declared: 60000, Share: around(0.6, 0.03)}}
	share := func(group string, value float64) poll.Row {
		return poll.Row{Kind: poll.KindFraction, Expr: "favours", Name: "In favour", Group: group, Interval: around(value, 0.04)}
	}
	r.Estimates = []poll.Row{
		share("", 0.31), {Kind: poll.KindFraction, Expr: "angry", Interval: around(0.08, 0.01), ModelLabelled: true},
		{Kind: poll.KindQuantile, Expr: "followers", Q: 0.5, Interval: around(12, 1)}, {Kind: poll.KindTop, Expr: "lang", Group: "en", Interval: around(0.4, 0.02)},
		{Kind: poll.KindSize, Interval: around(36000, 2000)}, share("2026-01", 0.2), share("2026-02", 0.3),
	}
	r.Posts = &poll.PostsRead{Accounts: 12000, Pages: 12400}
	r.Classifier = &poll.Classified{Accounts: 12000, Fields: []string{"angry", "favours"}, Model: "m-7b", Prompts: []poll.Prompt{
		{Ask: poll.Ask{Name: "angry", Question: "Is it angry?"}, Instructions: "You code data. Is it angry?"},
	}}
	r.Labels = &poll.Labelled{Rows: 300, Pages: 600, Fields: []string{"favours"}, Corrected: true, MoreForHalf: 950, Accuracy: []poll.Accuracy{{
		Field: "favours", Agreement: around(0.9, 0.03), Classes: []poll.Class{
			{Name: "yes", Precision: around(0.83, 0.07), Recall: around(0.83, 0.07), Confusion: []poll.Number{0.25, 0.05}},
			{Name: "no", Precision: around(0.93, 0.03), Recall: around(0.93, 0.03), Confusion: []poll.Number{0.05, 0.65}},
		},
	}}}
	june := time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)
	r.Panel = &poll.Panel{First: poll.Period{From: june, To: june}, Accounts: 900, Gone: 9, Left: around(0.01, 0.005), Changes: []poll.Change{
		{Kind: poll.KindFraction, Expr: "favours", Interval: around(0.05, 0.01), First: 0.26, Second: 0.31},
	}}
	return r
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
