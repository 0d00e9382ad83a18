package poll_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/demo"
	"github.com/crawlsample/crawlsample/poll"
)

func rowsOf(r *poll.Result, kind poll.Kind) []poll.Row {
	return slices.DeleteFunc(slices.Clone(r.Estimates), func(row poll.Row) bool { return row.Kind != kind })
}

func wantExactly(t *testing.T, what string, i poll.Interval, truth float64) {
	t.Helper()
	if math.Abs(float64(i.Value)-truth) > 1e-9 || i.Low != i.High {
		t.Errorf("%s: got %+v, want exactly %v", what, i, truth)
	}
}

func TestAFullCountHasExactQuantilesAndCommonestValues(t *testing.T) {
	all := tiny().Population()
	r := estimate(t, tiny().Site(), poll.Options{Quantiles: []string{"followers"}, Tops: []string{"lang", "hashtags(posts)"}})
	var followers []float64
	for _, a := range all {
		followers = append(followers, float64(a.Followers))
	}
	slices.Sort(followers)
	for i, row := range rowsOf(r, poll.KindQuantile) {
		wantExactly(t, fmt.Sprint("the quantile ", row.Q), row.Interval, followers[int(math.Ceil(poll.Levels[i]*float64(len(all))))-1])
	}
	top := rowsOf(r, poll.KindTop)
	wantExactly(t, "the commonest language", top[0].Interval, all.Share(speaks("en")))
	wantExactly(t, "the hashtag", top[slices.IndexFunc(top, func(row poll.Row) bool { return row.Group == "yestonuclear" })].Interval, all.Share(favours))
}

func TestPostsCountWithinTheirWindow(t *testing.T) {
	n := tiny()
	o := poll.Options{Per: poll.PerPost, PostsSince: n.Now().AddDate(0, -4, 0), PostsUntil: n.Now().AddDate(0, -1, 0), Budget: 20_000}
	o.Fractions, o.Where, o.By = []string{"reply"}, "!author.bot", []string{"month(date)"}
	r := estimate(t, n.Site(), o)
	replies := map[string]*mean{"": {}}
	for author, post := range postsBetween(n, n.Population(), o.PostsSince, o.PostsUntil) {
		if month := post.Date.Format("2006-01"); !author.Bot {
			if replies[month] == nil {
				replies[month] = new(mean)
			}
			replies[month].addIf(post.Reply)
			replies[""].addIf(post.Reply)
		}
	}
	shares := rowsOf(r, poll.KindFraction)
	for _, row := range shares {
		wantExactly(t, "replies in "+row.Group, row.Interval, replies[row.Group].value())
	}
	wantExactly(t, "the posts", find(t, r, poll.KindSize, o.Where, "").Interval, replies[""].count)
	if !r.Trend || len(shares) != len(replies) || !slices.IsSortedFunc(shares, func(a, b poll.Row) int { return strings.Compare(a.Group, b.Group) }) {
		t.Errorf("no trend in %+v", shares)
	}
}

func TestFeedsThatAreCutShortStillCountInFull(t *testing.T) {
	n := tiny()
	var keen mean
	for _, a := range n.Population() {
		for range a.PostCount {
			keen.addIf(a.PostCount > 200)
		}
	}
	// A feed gets 10 pages of 20 posts.
	r := estimate(t, n.Site(), poll.Options{Per: poll.PerPost, Fractions: []string{"author.post_count > 200"}, PostsBudget: 250})
	wantNear(t, "keen posters' share", r.Estimates[0].Interval, keen.value())
	if row := r.Estimates[0]; r.Posts.CutShort == 0 || !(r.Posts.Imputed > 0) || math.Abs(float64(row.Value)-keen.value()) > float64(r.Posts.Imputed)/3 {
		t.Errorf("got %+v from %+v, want %v", row, r.Posts, keen.value())
	}
}

func TestLinksHaveADirection(t *testing.T) {
	r := estimate(t, tiny().Site(), poll.Options{Per: poll.PerLink, Fractions: linkQuestions, Budget: 5000})
	truths := linkTruths(t, tiny().View(demo.Own), tiny().Population())
	for i, truth := range truths {
		wantExactly(t, linkQuestions[i], r.Estimates[i].Interval, truth.value())
	}
	wantExactly(t, "the links", r.Estimates[len(r.Estimates)-1].Interval, truths[0].count)
}

func TestLinksAreWalkedForEvenWhereThereIsAnIndex(t *testing.T) {
	view := network().View(demo.Bluesky)
	r := estimate(t, view, poll.Options{Per: poll.PerLink, Fractions: linkQuestions[1:], Rows: true})
	truths := linkTruths(t, view, slices.Collect(view.Members(demo.Connected)))
	for i, row := range r.Estimates[:3] {
		// These lists show no counts, so the last must be right or say that it is not.
		if t.Logf("%+v %v", row, truths[i+1].value()); row.Verdict != poll.Unreliable || i < 2 {
			wantNear(t, row.Expr, row.Interval, truths[i+1].value())
		}
	}
	if r.DataFrame.Rows != r.Estimates[0].Answered {
		t.Errorf("%d rows for %d links", r.DataFrame.Rows, r.Estimates[0].Answered)
	}
}

func TestAnAudienceIsCountedSampledOrPartial(t *testing.T) {
	n := demo.Generate(demo.Options{Accounts: 50_000, Seed: 2, Shape: demo.Live()})
	owner := followedBy(slices.Collect(n.View(demo.Own).Members(demo.All)), 2800)
	ask := func(api demo.API, budget int, fraction string) (*poll.Result, demo.Census) {
		return estimate(t, n.View(api), poll.Options{FollowersOf: owner.Handle(), Fractions: []string{fraction}, Budget: budget}), listed(t, n.View(api), owner.ID, 0)
	}
	r, audience := ask(demo.Bluesky, 0, `bio == ""`)
	wantExactly(t, "a list that fits", r.Estimates[0].Interval, audience.Share(noBio))
	if r.Cost.Requests > 2+owner.Followers/100 || r.Verdict != poll.OK || r.Stopped != poll.StoppedExhausted {
		t.Errorf("%d followers took %d requests: %s, %s", owner.Followers, r.Cost.Requests, r.Verdict, r.Stopped)
	}
	r, audience = ask(demo.Bluesky, 70, "followers > 1")
	wantNear(t, "a list whose profiles do not fit", r.Estimates[0].Interval, audience.Share(func(a *demo.Account) bool { return a.Followers > 1 }))

	r, audience = ask(demo.Own, 15, `bio == ""`)
	if wantNear(t, "a list of pages", r.Estimates[0].Interval, audience.Share(noBio)); r.Verdict != poll.OK || r.Estimates[0].Low == r.Estimates[0].High {
		t.Errorf("a list of pages is %s: %+v", r.Verdict, r.Estimates[0])
	}
	r, audience = ask(demo.Bluesky, 10, `bio == ""`)
	whole := r.Estimates[0].Whole
	if r.Verdict != poll.Partial || !strings.Contains(r.Population, "head") || !holds(poll.Interval{Low: whole.Low, High: whole.High}, audience.Share(noBio)) {
		t.Errorf("the head of a list is %s: %s %+v", r.Verdict, r.Population, whole)
	}
	owner = followedBy(slices.Collect(n.View(demo.Own).Members(demo.All)), 60)
	if r, _ = ask(demo.Mastodon, 0, "bot"); r.Verdict != poll.Partial {
		t.Errorf("a list with many accounts out of scope is %s: %+v", r.Verdict, r.Walls)
	}
}

func TestAPanelOfOpinionsIsOverTwiceAsSharpAsTwoPolls(t *testing.T) {
	view, archive := network().View(demo.Bluesky), memoryArchive{}
	o := poll.Options{Fractions: []string{inFavour}, Budget: 1500, Archive: archive}
	first := estimate(t, view, o)
	o.Seed++
	unpaired, err := poll.Compare(first, estimate(t, laterSite{view}, o))
	if err != nil {
		t.Fatal(err)
	}
	o.Panel = archive.wave(first)
	second := estimate(t, laterSite{view}, o)
	paired, err := poll.Compare(first, second)
	if err != nil {
		t.Fatal(err)
	}
	all := demo.Census(slices.Collect(view.Members(demo.All)))
	wantNear(t, "the change", paired[0].Interval, all.Where(stays).Share(favoursLater)-all.Where(stays).Share(favours))
	wantNear(t, "those who left", second.Panel.Left, 1-all.Share(stays))
	ratio := (paired[0].High - paired[0].Low) / (unpaired[0].High - unpaired[0].Low)
	if t.Logf("the panel's interval is %.2f times as wide", ratio); ratio > 0.5 || !paired[0].Paired || unpaired[0].Paired || second.Cost.Requests > o.Budget {
		t.Errorf("got %+v, and unpaired %+v", paired, unpaired)
	}
	if reversed, _ := poll.Compare(second, first); reversed[0].Low != -paired[0].High {
		t.Errorf("the other way round gives %+v", reversed)
	}
}

func TestASheetAndItsLabelsCostNoRequest(t *testing.T) {
	site := cached(demoSite())
	o := poll.Options{Fractions: []string{inFavour}, Budget: 1500, Where: `lang == "en"`}
	estimate(t, site, o)
	paid := site.sent()
	o.SheetSize = 200
	sheet := estimate(t, site, o).Sheet
	for _, a := range sheet.Samples {
		if a.Posts == nil || a.Fields.Get("lang").Text != "en" {
			t.Fatalf("the sheet has %+v", a)
		}
	}
	o.SheetSize, o.Labels, o.Fractions = 0, fillIn(t, sheet.Samples, "label", favours), []string{inFavour, "label"}
	wantNear(t, "the labels", estimate(t, site, o).Estimates[1].Interval, population().Where(speaks("en")).Share(favours))
	if len(sheet.Samples) != 200 || site.sent() != paid {
		t.Errorf("%d rows took %d requests", len(sheet.Samples), site.sent()-paid)
	}
}

func TestLabelsForAClassifierReadNoFeedThatTheStudySkipped(t *testing.T) {
	site := cached(demoSite())
	o := poll.Options{Fractions: []string{"favours"}, Classifier: noisyClassifier, Store: memoryStore{}, Budget: 600, SheetSize: 150}
	sheet := estimate(t, site, o).Sheet.Samples
	if !slices.ContainsFunc(sheet, func(a poll.Account) bool { return a.Fields.Get("post_count").Number == 0 }) {
		t.Fatal("every account on the sheet has posts")
	}
	paid := site.sent()
	o.SheetSize, o.Labels = 0, fillIn(t, sheet, "favours", favours)
	if labels := estimate(t, site, o).Labels; site.sent() != paid || labels.Pages != 0 {
		t.Errorf("the labels took %d requests, and count as %d more pages", site.sent()-paid, labels.Pages)
	}
}

func TestSharesThatCannotBeRakedToAreUnreliable(t *testing.T) {
	for shares, want := range map[string]string{
		"lang,German,0.3\nlang,en,0.4":                   "German",
		"lang,de,0.3\nlang,en,0.7":                       "other values",
		"bot,true,0.3\n!bot,true,0.3\nlang,en,0.4":       "No weights",
		"lang,en,0.4\nlang,de,0.2\nfollowers > 5,no,0.6": "",
	} {
		r := estimate(t, demoSite(), poll.Options{Fractions: []string{`lang == "en"`}, Budget: 1500, Rake: writeFile(t, "field,value,share\n"+shares)})
		if want == "" && math.Abs(float64(r.Estimates[0].Value)-0.4) > 1e-6 || want != "" && (r.Verdict != poll.Unreliable || !warned(r, want)) {
			t.Errorf("%q: got %+v, %+v", shares, r.Estimates[0], r.Warnings)
		}
	}
}

func TestGroupsAreComparedWithTheOneThatIsNamed(t *testing.T) {
	r := estimate(t, demoSite(), poll.Options{Fractions: []string{"bot"}, By: []string{"lang"}, Versus: "de", Budget: 1000})
	if len(r.Differences) != 4 || slices.ContainsFunc(r.Differences, func(d poll.Difference) bool { return d.Versus != "de" }) {
		t.Errorf("got %+v", r.Differences)
	}
}

func TestOptionsThatContradictEachOtherAreRefused(t *testing.T) {
	for want, o := range map[string]poll.Options{
		"--per must":     {Per: "posts"},
		"only one":       {FollowersOf: "1", FollowingOf: "1"},
		"needs a walk":   {Per: poll.PerLink, FollowersOf: "1"},
		"about accounts": {Per: poll.PerPost, SheetSize: 10},
		"must be later":  {PostsSince: network().Now().AddDate(0, -1, 0), PostsUntil: network().Now().AddDate(0, -2, 0)},
		"cannot be read": {FollowersOf: "nobody"},
		"commonest":      {Tops: []string{"created"}},
	} {
		if _, err := poll.Estimate(t.Context(), demoSite(), o); !adapters.IsBadInput(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// BenchmarkQuestions asks of some 100,000 accounts whose pages are at hand.
func BenchmarkQuestions(b *testing.B) {
	site := cached(demo.Generate(demo.Options{Accounts: 1_000_000, Shape: demo.Live()}).View(demo.Bluesky))
	shares := writeFile(b, "field,value,share\nbot,true,0.1\nfollowers > 5,true,0.3\n")
	for name, o := range map[string]poll.Options{
		"share":              {Fractions: []string{"bot"}},
		"quantiles by month": {Quantiles: []string{"followers"}, By: []string{"month(created)"}},
		"cross-table":        {Fractions: []string{"bot"}, By: []string{"year(created)", "followers % 10"}},
		"top":                {Tops: []string{"words(bio)"}},
		"rake":               {Fractions: []string{`bio == ""`}, Rake: shares},
	} {
		o.Budget = 7600
		accounts := estimate(b, site, o).Estimates[0].Answered
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				estimate(b, site, o)
			}
			b.ReportMetric(float64(accounts), "accounts")
		})
	}
}
