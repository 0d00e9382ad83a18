package poll_test

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/crawlsample/crawlsample/demo"
	"github.com/crawlsample/crawlsample/internal/testenv"
	"github.com/crawlsample/crawlsample/poll"
)

// These tests count how often each figure's interval holds the truth, among the rows
// that are not marked unreliable.

// The 200 seeds are spread over 20 sites. On one, the systematic samples of an index
// would overlap so much that they were worth a dozen runs.
const studySites, seedsPerSite = 20, 10

func liveNetwork(site uint64) *demo.Network {
	return demo.Generate(demo.Options{Accounts: 100_000, Seed: site, Shape: demo.Live(), Now: network().Now()})
}

func seedsOf(site uint64) (seeds []uint64) {
	for i := range uint64(seedsPerSite) {
		seeds = append(seeds, site*seedsPerSite+i)
	}
	return seeds
}

// route is a way into a generated site, with the population that it reaches.
type route struct {
	view     *demo.View
	accounts demo.Census
	budget   int
	seeds    []uint64
	score    *score
}

// score counts, by figure, the rows, those that were trusted, and those that held.
type score struct {
	figures map[string]*[3]int
	widths  map[string]*mean
}

func (s *score) add(figure string, i poll.Interval, verdict poll.Verdict, truth float64) {
	if s.figures[figure] == nil {
		s.figures[figure], s.widths[figure] = new([3]int), new(mean)
	}
	counts := s.figures[figure]
	if counts[0]++; verdict != poll.Unreliable {
		counts[1]++
		s.widths[figure].add(float64(i.High - i.Low))
		if holds(i, truth) {
			counts[2]++
		}
	}
}

func (s *score) judge(t *testing.T) {
	for _, figure := range slices.Sorted(maps.Keys(s.figures)) {
		c := s.figures[figure]
		t.Logf("%-32s held %5.1f%% of %4d trusted rows, of %4d; width %.3g", figure, 100*float64(c[2])/float64(c[1]), c[1], c[0], s.widths[figure].value())
		if float64(c[2]) < 0.92*float64(c[1]) || 2*c[1] < c[0] {
			t.Errorf("%s: too few intervals held, or were trusted", figure)
		}
	}
}

func newScore() *score { return &score{map[string]*[3]int{}, map[string]*mean{}} }

func byEachRoute(t *testing.T, sitesByIndex uint64, test func(*testing.T, route)) {
	testenv.Long(t)
	for name, r := range map[string]struct {
		api        demo.API
		population demo.Population
		budget     int
		sites      uint64
	}{"index": {demo.Bluesky, demo.All, 400, sitesByIndex}, "walk": {demo.Own, demo.Connected, 3000, studySites}} {
		t.Run(name, func(t *testing.T) {
			s := newScore()
			for site := range r.sites {
				view := liveNetwork(site).View(r.api)
				test(t, route{view, slices.Collect(view.Members(r.population)), r.budget, seedsOf(site), s})
			}
			s.judge(t)
		})
	}
}

func TestStudyDistributionsAndRakingOver200Seeds(t *testing.T) {
	byEachRoute(t, studySites, func(t *testing.T, r route) {
		var followers, ages []float64
		months := map[string]float64{}
		for _, a := range r.accounts {
			followers, ages = append(followers, float64(a.Followers)), append(ages, float64(r.view.Now().Unix()-a.Created.Unix())/86400)
			months[a.Created.Format("2006-01")] += 1 / float64(len(r.accounts))
		}
		sorted := map[string][]float64{"followers": slices.Sorted(slices.Values(followers)), "age(created)": slices.Sorted(slices.Values(ages))}
		cells := map[string]float64{}
		for _, bot := range []bool{false, true} {
			for _, followed := range []bool{false, true} {
				cells[fmt.Sprint(bot, poll.GroupJoint, followed)] = r.accounts.Where(func(a *demo.Account) bool { return a.Bot == bot && a.Followers > 1 == followed }).Share(noBio)
			}
		}
		shares := writeFile(t, fmt.Sprintf("field,value,share\nbot,true,%v\npost_count > 0,true,%v\n",
			r.accounts.Share(func(a *demo.Account) bool { return a.Bot }), r.accounts.Share(func(a *demo.Account) bool { return a.PostCount > 0 })))
		withoutBio := r.accounts.Share(noBio)
		for _, seed := range r.seeds {
			o := poll.Options{Seed: seed, Budget: r.budget, Fractions: []string{`bio == ""`}, By: []string{"bot", "followers > 1"}}
			o.Quantiles, o.Tops = []string{"followers", "age(created)"}, []string{"month(created)"}
			for _, row := range estimate(t, r.view, o).Estimates {
				switch {
				case row.Kind == poll.KindQuantile && row.Group == "":
					all := sorted[row.Expr]
					r.score.add("quantiles of "+row.Expr, row.Interval, row.Verdict, all[int(math.Ceil(row.Q*float64(len(all))))-1])
				case row.Kind == poll.KindTop:
					r.score.add("commonest months", row.Interval, row.Verdict, months[row.Group])
				case row.Kind == poll.KindFraction && row.Group != "":
					r.score.add("cells of a cross-table", row.Interval, row.Verdict, cells[row.Group])
				}
			}
			raked := estimate(t, r.view, poll.Options{Seed: seed, Budget: r.budget, Fractions: o.Fractions, Rake: shares}).Estimates[0]
			r.score.add("a raked share", raked.Interval, raked.Verdict, withoutBio)
		}
	})
}

func TestStudyPostsOver200Seeds(t *testing.T) {
	byEachRoute(t, studySites, func(t *testing.T, r route) {
		until := r.view.Now().AddDate(0, 0, -7)
		o := poll.Options{
			Per: poll.PerPost, PostsSince: until.AddDate(0, -3, 0), PostsUntil: until, By: []string{"month(date)"}, Budget: r.budget, PostsBudget: 1000,
			Fractions: []string{"reply", `text contains "` + demo.CommonTag + `"`, "author.followers > 10"}, Means: []string{"len(text)"},
		}
		truths := map[string]*mean{}
		for author, post := range postsBetween(r.view.Network, r.accounts, o.PostsSince, until) {
			for _, group := range []string{"", post.Date.Format("2006-01")} {
				for _, expr := range slices.Concat(o.Fractions, o.Means) {
					if truths[expr+group] == nil {
						truths[expr+group] = new(mean)
					}
				}
				truths[o.Fractions[0]+group].addIf(post.Reply)
				truths[o.Fractions[1]+group].addIf(strings.Contains(post.Text, demo.CommonTag))
				truths[o.Fractions[2]+group].addIf(author.Followers > 10)
				truths[o.Means[0]+group].add(float64(len([]rune(post.Text))))
			}
		}
		for _, o.Seed = range r.seeds {
			for _, row := range estimate(t, r.view, o).Estimates {
				switch {
				case row.Per != poll.PerPost:
				case row.Kind == poll.KindSize:
					r.score.add("numbers of posts", row.Interval, row.Verdict, truths["reply"+row.Group].count)
				case row.Group != "":
					r.score.add("trends by month", row.Interval, row.Verdict, truths[row.Expr+row.Group].value())
				default:
					r.score.add(row.Expr, row.Interval, row.Verdict, truths[row.Expr].value())
				}
			}
		}
	})
}

func TestStudyChangesOver200Seeds(t *testing.T) {
	// The same ids leave every site, so the runs by index are more alike, and it takes more of them.
	byEachRoute(t, 3*studySites, func(t *testing.T, r route) {
		stayers := r.accounts.Where(stays)
		change, left := stayers.Share(noBioLater)-stayers.Share(noBio), 1-r.accounts.Share(stays)
		for _, seed := range r.seeds {
			archive := memoryArchive{}
			o := poll.Options{Seed: seed, Budget: r.budget, Fractions: []string{`bio == ""`}, Archive: archive}
			first := estimate(t, r.view, o)
			o.Seed, o.Archive = seed+1000, nil
			// A walk cannot pass those who have left, so two polls of one date give the known truth.
			unpaired, err := poll.Compare(first, estimate(t, r.view, o))
			if err != nil {
				t.Fatal(err)
			}
			r.score.add("a difference of two polls", unpaired[0].Interval, unpaired[0].Verdict, 0)
			o.Panel = archive.wave(first)
			panel := estimate(t, laterSite{r.view}, o).Panel
			r.score.add("a panel's change", panel.Changes[0].Interval, panel.Changes[0].Verdict, change)
			r.score.add("the share that has left", panel.Left, panel.Changes[0].Verdict, left)
		}
		if paired, unpaired := r.score.widths["a panel's change"].value(), r.score.widths["a difference of two polls"].value(); paired > unpaired/2 {
			t.Errorf("a panel's interval is %.2f times as wide as that of two polls", paired/unpaired)
		}
	})
}

func TestStudySheetsOver200Seeds(t *testing.T) {
	byEachRoute(t, studySites, func(t *testing.T, r route) {
		truth := r.accounts.Share(favours)
		for _, seed := range r.seeds {
			o := poll.Options{Seed: seed, Budget: r.budget, SheetSize: 300}
			sheet := fillInFrom(t, r.view.Network, estimate(t, r.view, o).Sheet.Samples, "label", favours)
			row := estimate(t, r.view, poll.Options{Seed: seed, Budget: r.budget, Labels: sheet, Fractions: []string{"label"}}).Estimates[0]
			r.score.add("a share by a sheet's labels", row.Interval, row.Verdict, truth)
		}
	})
}

func TestStudyLinksOver200Seeds(t *testing.T) {
	testenv.Long(t)
	s := newScore()
	for site := range uint64(studySites) {
		view := liveNetwork(site).View(demo.Own)
		truths := linkTruths(t, view, slices.Collect(view.Members(demo.Connected)))
		for _, seed := range seedsOf(site) {
			for i, row := range estimate(t, view, poll.Options{Seed: seed, Per: poll.PerLink, Fractions: linkQuestions}).Estimates[:len(truths)] {
				s.add(row.Expr, row.Interval, row.Verdict, truths[i].value())
			}
		}
	}
	s.judge(t)
}

func TestStudyAudiencesOver200Seeds(t *testing.T) {
	testenv.Long(t)
	s := newScore()
	for site := range uint64(studySites) {
		n := liveNetwork(site)
		owner := followedBy(slices.Collect(n.View(demo.Own).Members(demo.All)), n.Len()).ID
		for name, api := range map[string]demo.API{"pages": demo.Own, "keys": demo.Mastodon} {
			view := n.View(api)
			audience := listed(t, view, owner, 0)
			for _, seed := range seedsOf(site) {
				r := estimate(t, view, poll.Options{Seed: seed, Budget: 100, FollowersOf: owner, Fractions: []string{`bio == ""`}})
				s.add("a share, by "+name, r.Estimates[0].Interval, r.Estimates[0].Verdict, audience.Share(noBio))
				s.add("the size, by "+name, r.Estimates[1].Interval, r.Estimates[1].Verdict, float64(len(audience)))
			}
		}
	}
	s.judge(t)
}
