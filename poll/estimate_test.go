package poll_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/edgelist"
	"github.com/crawlsample/crawlsample/demo"
	"github.com/crawlsample/crawlsample/internal/graph"
	"github.com/crawlsample/crawlsample/poll"
)

func asJSON(t *testing.T, value any) string {
	t.Helper()
	data, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func isBot(a *demo.Account) bool { return a.Bot }

func TestEveryMethodFindsTheTruth(t *testing.T) {
	for _, method := range []string{"", "rejection", "max-degree", "metropolis", "reweighted"} {
		o := poll.Options{Method: method, Fractions: []string{"bot"}, Means: []string{"degree"}}
		if method == "rejection" || method == "max-degree" {
			// These two rest on their own samples, which cost hundreds of pages each.
			o.Budget, o.MixingTime = 20_000, 10
		}
		r := estimate(t, demoSite(), o)
		wantNear(t, method+" fraction", r.Estimates[0].Interval, population().Share(isBot))
		wantNear(t, method+" mean", r.Estimates[1].Interval, population().AvgDegree())
		wantNear(t, method+" size", find(t, r, poll.KindSize, "", "").Interval, float64(len(population())))
		if r.Stopped != poll.StoppedBudget || r.Cost.Pages != cmp.Or(o.Budget, poll.DefaultBudget) || !r.Cost.Ratio.Known() || r.Forecast == nil {
			t.Errorf("%s: %s", method, asJSON(t, r))
		}
	}
}

func TestAnExhaustedSiteGivesExactFigures(t *testing.T) {
	all := tiny().Population()
	r := estimate(t, tiny().Site(), poll.Options{Fractions: []string{inFavour}, By: []string{"lang"}})
	english := all.Where(speaks("en"))
	for truth, row := range map[float64]poll.Row{
		all.Share(favours): r.Estimates[0], float64(len(all)): find(t, r, poll.KindSize, "", ""),
		english.Share(favours): find(t, r, poll.KindFraction, "", "en"), float64(len(english)): find(t, r, poll.KindSize, "", "en"),
	} {
		if math.Abs(float64(row.Value)-truth) > 1e-9 || row.Low != row.High || row.Thin {
			t.Errorf("got %+v, want exactly %v", row, truth)
		}
	}
	if r.Stopped != poll.StoppedExhausted || r.Verdict != poll.OK || r.Forecast != nil {
		t.Errorf("got %s", asJSON(t, r))
	}
}

func TestActiveAccountsByLanguage(t *testing.T) {
	const where = "age(last_post) <= 30"
	r := estimate(t, demoSite(), poll.Options{Fractions: []string{inFavour}, Where: where, By: []string{"lang"}})
	active := population().Where(func(a *demo.Account) bool { return network().Now().Sub(a.LastPost) <= 30*24*time.Hour })
	speaking := func(lang string) demo.Census {
		return active.Where(speaks(lang))
	}
	wantNear(t, "share", r.Estimates[0].Interval, active.Share(favours))
	wantNear(t, "size", find(t, r, poll.KindSize, where, "").Interval, float64(len(active)))
	wantNear(t, "share in English", find(t, r, poll.KindFraction, where, "en").Interval, speaking("en").Share(favours))
	wantNear(t, "size in English", find(t, r, poll.KindSize, where, "en").Interval, float64(len(speaking("en"))))
	d := r.Differences[0]
	wantNear(t, "difference", d.Interval, speaking(d.Group).Share(favours)-speaking(d.Versus).Share(favours))
}

func TestMissingAnswersAreCountedAndLeftOut(t *testing.T) {
	r := estimate(t, demoSite(), poll.Options{Budget: 1000, Fractions: []string{`lang == "en" ? bot : nil`}, By: []string{`bot ? nil : "person"`}})
	english := population().Where(speaks("en"))
	row := r.Estimates[0]
	wantNear(t, "share", row.Interval, english.Share(isBot))
	wantNear(t, "no group", find(t, r, poll.KindSize, "", poll.GroupMissing).Interval, float64(len(population().Where(isBot))))
	if missing := 1 - float64(len(english))/float64(len(population())); math.Abs(float64(row.MissingShare)-missing) > 0.15 ||
		row.Missing == 0 || row.Denominator != "accounts that have an answer" || !warned(r, "have no answer") {
		t.Errorf("got %+v and %v, want %.2f missing", row.Answers, r.Warnings, missing)
	}
}

func TestSmallGroupsAreThinAndPooled(t *testing.T) {
	r := estimate(t, demoSite(), poll.Options{Budget: 300, Fractions: []string{"bot"}, By: []string{"id"}})
	if last := r.Estimates[len(r.Estimates)-1]; last.Group != poll.GroupOther || !r.Estimates[3].Thin || len(r.Differences) > 0 || !warned(r, "groups") {
		t.Errorf("got %s", asJSON(t, r))
	}
}

func TestWhatCannotBeEstimatedIsNull(t *testing.T) {
	for _, o := range []poll.Options{{Budget: 1}, {Budget: 500, Where: "followers < 0"}} {
		o.Fractions, o.By, o.Detail, o.Deposit = []string{"bot", inFavour}, []string{"lang"}, true, true
		r := estimate(t, demoSite(), o)
		if text := asJSON(t, r); strings.Count(text, `"value":null,"low":null,"high":null`) < 2 || r.Verdict != poll.Unreliable {
			t.Errorf("got %s", text)
		}
	}
}

func TestANewQuestionSendsNoRequest(t *testing.T) {
	site := cached(demoSite())
	first := estimate(t, site, poll.Options{Budget: 600, PostsBudget: 600, Fractions: []string{inFavour}})
	sent := site.sent()
	if site.kinds[adapters.KindPosts] != first.Posts.Pages || first.Posts.Pages > 600 || sent > 1200 {
		t.Errorf("sent %v for %+v", site.kinds, first.Posts)
	}
	for _, o := range []poll.Options{
		{Fractions: []string{`mentions(posts, "cat")`, "bot"}, Means: []string{"len(posts)", "degree"}},
		{Fractions: []string{inFavour}, By: []string{"language(posts)"}},
		{Fractions: []string{"favours"}, Classifier: noisyClassifier, ClassifyBudget: 100},
	} {
		o.Budget, o.PostsBudget = 600, 600
		if estimate(t, site, o); site.sent() != sent {
			t.Errorf("%+v sent %d requests", o, site.sent()-sent)
		}
	}
	again := estimate(t, site, poll.Options{Budget: 600, PostsBudget: 600, Fractions: []string{inFavour}, Detail: true, Progress: func(poll.Progress) {}})
	if asJSON(t, again.Estimates) != asJSON(t, first.Estimates) {
		t.Errorf("a replay gave %+v, not %+v", again.Estimates, first.Estimates)
	}
}

func TestPostsAreReadOnlyWhenNamed(t *testing.T) {
	site := cached(demoSite())
	if r := estimate(t, site, poll.Options{Budget: 200, Fractions: []string{"bot"}}); site.kinds[adapters.KindPosts] > 0 || r.Posts != nil {
		t.Errorf("sent %v", site.kinds)
	}
}

func TestPostsSinceGivesEveryAccountTheSameWindow(t *testing.T) {
	site, since := cached(demoSite()), network().Now().AddDate(0, 0, -20)
	r := estimate(t, site, poll.Options{Budget: 1000, PostsBudget: 500, PostsSince: since, Means: []string{"len(posts)"}})
	posts, some := 0, population()[:0:0]
	for i := 0; i < len(population()); i += 10 {
		some = append(some, population()[i])
		for _, post := range network().Posts(population()[i]) {
			if !post.Date.Before(since) {
				posts++
			}
		}
	}
	wantNear(t, "posts in the window", r.Estimates[0].Interval, float64(posts)/float64(len(some)))
	// Only a feed whose ten pages of 20 all lie in the window may be cut short.
	keen := 0
	for _, account := range population() {
		if feed := network().Feed(account, 199, 2); len(feed) == 2 && !feed[0].Date.Before(since) {
			if _, read, _ := site.ReadNow(adapters.Request{Kind: adapters.KindPosts, ID: account.ID}); read {
				keen++
			}
		}
	}
	if sent := site.kinds[adapters.KindPosts]; sent > 500 || sent < 490 || r.Posts.CutShort != keen || r.Posts.Accounts >= sent {
		t.Errorf("sent %d pages of posts for %+v, with %d longer feeds", sent, r.Posts, keen)
	}
	long := estimate(t, site, poll.Options{Budget: 1000, PostsBudget: 8000, PostsSince: since.AddDate(-20, 0, 0), Means: []string{"len(posts)"}})
	if long.Posts.CutShort == 0 {
		t.Errorf("no feed was cut short: %+v", long.Posts)
	}
}

func TestMargin(t *testing.T) {
	for _, c := range []struct {
		o    poll.Options
		want poll.Stopped
	}{
		{poll.Options{Margin: poll.Margin{Width: 0.01}, Fractions: []string{"bot"}}, poll.StoppedMargin},
		{poll.Options{Margin: poll.Margin{Width: 0.04}, Fractions: []string{inFavour}}, poll.StoppedMargin},
		{poll.Options{Margin: poll.Margin{Width: 0.9}, Fractions: []string{"bot"}, By: []string{"followers"}}, poll.StoppedMargin},
		{poll.Options{Margin: poll.Margin{Width: 0.1, Relative: true}}, poll.StoppedMargin},
		{poll.Options{Margin: poll.Margin{Width: 0.001}, Fractions: []string{"bot"}, Budget: 700}, poll.StoppedBudget},
		{poll.Options{Margin: poll.Margin{Width: 0.001}, Fractions: []string{inFavour}, PostsBudget: 2000}, poll.StoppedBudget},
	} {
		r := estimate(t, demoSite(), c.o)
		row, target := r.Estimates[0], poll.Number(c.o.Margin.Width)
		if c.o.Margin.Relative {
			target *= row.Value
		}
		if reached := max(row.High-row.Value, row.Value-row.Low) <= target; r.Stopped != c.want || reached != (c.want == poll.StoppedMargin) || r.Cost.Pages < 500 {
			t.Errorf("%+v: stopped by %s after %d pages at %+v", c.o, r.Stopped, r.Cost.Pages, row)
		}
		if c.o.PostsBudget > 0 && r.Posts.Pages > c.o.PostsBudget {
			t.Errorf("read %d pages of posts", r.Posts.Pages)
		}
	}
}

func TestInterruptionGivesTheResultSoFar(t *testing.T) {
	for _, after := range []time.Duration{0, 800 * time.Second, 1200 * time.Second} {
		site := cached(demoSite())
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), after)
			defer cancel()
			r, err := poll.Estimate(ctx, slowSite{site, time.Tick(time.Second)}, poll.Options{Budget: 1000, PostsBudget: 1000, Fractions: []string{"bot", inFavour}, Detail: true})
			if err != nil {
				t.Fatal(err)
			}
			if r.Stopped != poll.StoppedInterrupted || r.Estimates[0].Value.Known() != (after > 0) || r.Estimates[1].Value.Known() != (after > 1000*time.Second) {
				t.Errorf("after %s: %s", after, asJSON(t, r.Estimates))
			}
		})
	}
}

// slowSite sends one request a second.
type slowSite struct {
	*cachedSite
	turns <-chan time.Time
}

func (s slowSite) Read(ctx context.Context, req adapters.Request) (adapters.Page, error) {
	select {
	case <-s.turns:
		return s.cachedSite.Read(ctx, req)
	case <-ctx.Done():
		return adapters.Page{}, ctx.Err()
	}
}

func TestMaxTimeLeavesTimeForPosts(t *testing.T) {
	site := cached(demoSite())
	synctest.Test(t, func(t *testing.T) {
		began, stages, current := time.Now(), map[poll.Stage]bool{}, false
		r := estimate(t, slowSite{site, time.Tick(time.Second)}, poll.Options{
			MaxTime: 10 * time.Minute, Fractions: []string{inFavour},
			Progress: func(p poll.Progress) { stages[p.Stage], current = true, p.Current != nil },
		})
		if r.Stopped != poll.StoppedTime || time.Since(began) > 10*time.Minute || !r.Estimates[0].Value.Known() || len(stages) != 2 || !current {
			t.Errorf("after %s and %v: %s", time.Since(began), stages, asJSON(t, r))
		}
	})
}

func TestPostsAreClassifiedAsTheyCome(t *testing.T) {
	site := cached(demoSite())
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	site.onSend = func(_ context.Context, sent int, _ adapters.Kind) error {
		if sent >= 1200 {
			cancel()
		}
		return ctx.Err()
	}
	r, err := poll.Estimate(ctx, site, poll.Options{Budget: 1000, PostsBudget: 1000, Fractions: []string{"favours"}, Classifier: noisyClassifier})
	if err != nil || r.Stopped != poll.StoppedInterrupted || r.Estimates[0].Answered < 100 {
		t.Errorf("got %s, %v", asJSON(t, r), err)
	}
}

func TestAFeedThatFailsStopsTheRun(t *testing.T) {
	site, broken := cached(demoSite()), errors.New("503")
	site.onSend = func(_ context.Context, sent int, _ adapters.Kind) error {
		return map[bool]error{true: broken}[sent > 250]
	}
	if _, err := poll.Estimate(t.Context(), site, poll.Options{Budget: 200, PostsBudget: 200, Fractions: []string{inFavour}}); !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
}

func TestDegreeIsAskedOfFetchedNodesOnly(t *testing.T) {
	g := graph.Social(graph.SocialOptions{Nodes: 20_000}, rand.New(rand.NewPCG(1, 2))).Graph
	for _, access := range []edgelist.Access{edgelist.Plain, edgelist.Batched, edgelist.Rich} {
		r := estimate(t, edgelist.New(g, access), poll.Options{Means: []string{"degree"}})
		if wantNear(t, fmt.Sprint(access), r.Estimates[0].Interval, g.AvgDegree()); r.Estimates[0].Missing > 0 {
			t.Errorf("%v: %+v", access, r.Estimates[0].Answers)
		}
	}
}

func TestAFrameReplacesTheWalk(t *testing.T) {
	listed, ids := population()[:5000], "id\n"
	for _, a := range listed {
		ids += a.ID + "\n"
	}
	r := estimate(t, demoSite(), poll.Options{Frame: writeFile(t, ids), Budget: 800, Fractions: []string{inFavour}, Detail: true})
	wantNear(t, "share", r.Estimates[0].Interval, listed.Share(favours))
	if !strings.Contains(r.Population, "listed in") || r.Cost.Bound.Known() || len(r.Starts) > 0 {
		t.Errorf("got %s", asJSON(t, r))
	}
}

func TestDetailSurvivesJSONAndNamesNoAccount(t *testing.T) {
	r := estimate(t, demoSite(), poll.Options{Budget: 800, PostsBudget: 800, Fractions: []string{inFavour, "bot"}, Detail: true})
	for i, curve := range r.Detail.Curves {
		if last := curve.Points[len(curve.Points)-1]; len(curve.Points) < 5 || last.Interval != r.Estimates[i].Interval {
			t.Errorf("the curve %+v does not end at %+v", curve, r.Estimates[i])
		}
	}
	total := poll.Number(0)
	for _, bin := range r.Detail.Degrees {
		total += bin.Share.Value
	}
	if len(r.Detail.Curves) != 4 || len(r.Detail.Walkers) != 2 || math.Abs(float64(total)-1) > 0.01 {
		t.Errorf("got %s", asJSON(t, r.Detail))
	}
	var back poll.Result
	if err := json.Unmarshal([]byte(asJSON(t, r)), &back); err != nil || asJSON(t, back) != asJSON(t, r) || !reflect.DeepEqual(back.Walls, r.Walls) {
		t.Errorf("got %s, %v", asJSON(t, back), err)
	}
}

func TestBadInputIsRefusedBeforeAnyRequest(t *testing.T) {
	for want, o := range map[string]poll.Options{
		`--fraction 'boot': there is no field "boot"`: {Fractions: []string{"boot"}},
		"--mean 'bio': it gives text":                 {Means: []string{"bio"}},
		"--by 'created': it gives a date":             {By: []string{"created"}},
		"--posts-budget is 0":                         {Where: inFavour, PostsBudget: poll.NoPosts},
		"--margin needs a --fraction":                 {Margin: poll.Margin{Width: 0.1}},
		"unknown method":                              {Method: "guess"},
		"--size-method":                               {SizeMethod: "guess"},
		"for sample":                                  {Distinct: true},
		"later than":                                  {PostsSince: time.Now().AddDate(1, 0, 0)},
		"absent.txt":                                  {Frame: "absent.txt"},
		"absent.csv":                                  {Labels: "absent.csv"},
		"not found":                                   {Classifier: "no-such-classifier"},
	} {
		site := cached(demoSite())
		if _, err := poll.Estimate(t.Context(), site, o); !adapters.IsBadInput(err) || !strings.Contains(err.Error(), want) || site.sent() > 0 {
			t.Errorf("got %v after %d requests, want %q", err, site.sent(), want)
		}
	}
}

func TestParseMargin(t *testing.T) {
	for text, want := range map[string]poll.Margin{"": {}, "0.02": {Width: 0.02}, "10 %": {Width: 0.1, Relative: true}} {
		if got, err := poll.ParseMargin(text); got != want || err != nil {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"2", "0", "-1%", "NaN", "tight"} {
		if _, err := poll.ParseMargin(text); !adapters.IsBadInput(err) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func BenchmarkEstimate(b *testing.B) {
	for name, o := range map[string]poll.Options{
		"size":     {},
		"fraction": {Fractions: []string{"bot"}},
		"groups":   {Fractions: []string{"bot"}, By: []string{"followers"}},
		"watched":  {Fractions: []string{"bot"}, Detail: true, Progress: func(poll.Progress) {}},
		"posts":    {Fractions: []string{inFavour}, By: []string{"lang"}, Detail: true},
	} {
		b.Run(name, func(b *testing.B) {
			site := demoSite()
			for b.Loop() {
				estimate(b, site, o)
			}
		})
	}
}
