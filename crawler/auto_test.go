package crawler_test

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/edgelist"
	"github.com/crawlsample/crawlsample/crawler"
	"github.com/crawlsample/crawlsample/estimators"
	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/estimators/weights"
	"github.com/crawlsample/crawlsample/internal/graph"
)

// wantUnbiased allows a ratio estimator 1%, and the mean of the seeds three standard errors.
func wantUnbiased(t *testing.T, what string, ratios []float64) {
	t.Helper()
	mean, deviation := stat.MeanStdDev(ratios, nil)
	if !(math.Abs(mean-1) < 0.01+3*stat.StdErr(deviation, float64(len(ratios)))) || deviation > 0.3 {
		t.Errorf("%s is %.3f ± %.3f of the truth", what, mean, deviation)
	}
}

func TestAutoSurvivesWhatEntriesDoNotShow(t *testing.T) {
	const accounts, seeds, maxList = 5000, 16, 150
	counts := func(s *fakeSite) { s.traits.EntryCounts, s.traits.LookupSize = true, 0 }
	kinds := map[string]func(*fakeSite){
		"lookups":      func(s *fakeSite) { s.traits.LookupSize = 25 },
		"hidden walls": counts,
		"many hosts":   func(s *fakeSite) { counts(s); s.traits.ManyHosts = true },
		"random pages": func(s *fakeSite) { counts(s); s.traits.RandomPages, s.traits.PageSize = true, 5 },
		"walls said to be shown": func(s *fakeSite) {
			counts(s)
			s.traits.EntryWalls = true
			s.edit = func(_ adapters.Request, chunk *adapters.Chunk) {
				for i, entry := range chunk.Entries {
					if v, _ := strconv.Atoi(entry.ID); s.hidden[v] {
						chunk.Entries[i].Wall, chunk.Entries[i].Counts = adapters.NoWall, []int{len(s.lists[v][0]), len(s.lists[v][1])}
						chunk.Entries[i].Fields = new(adapters.FieldWriter).Bool("label", s.label[v]).Fields()
					}
				}
			}
		},
		"entries without counts": func(s *fakeSite) {
			counts(s)
			s.edit = func(_ adapters.Request, chunk *adapters.Chunk) {
				for i, entry := range chunk.Entries {
					if v, _ := strconv.Atoi(entry.ID); s.label[v] {
						chunk.Entries[i].Counts = nil
					}
				}
			}
		},
	}
	for kind, set := range kinds {
		s := randomFake(accounts)
		set(s)
		// A fifth of the label's holders hide their lists, so that counting them in would show.
		for v := 10; v < accounts; v++ {
			s.hidden[v], s.gone[v], s.inflate[v] = s.label[v] && v%5 == 0, v%37 == 0 && !s.traits.EntryCounts, v%3
		}
		want := s.population(maxList)
		var shares, sizes, visited []float64
		for seed := range uint64(seeds) {
			c, _ := crawl(t, s, crawler.Options{Budget: 1500, MaxList: maxList, Plan: estimators.Plan{Seed: seed, Starts: []string{"101"}}}, crawler.Limit{})
			a := c.Analyze()
			shares, sizes = append(shares, s.share(c, a).Value/s.trueShare(want)), append(sizes, a.Size.Value/float64(len(want)))
			a.Sample = a.Visited
			visited = append(visited, s.share(c, a).Value/s.trueShare(want))
		}
		wantUnbiased(t, kind+": the share", shares)
		wantUnbiased(t, kind+": the share among visited accounts", visited)
		wantUnbiased(t, kind+": the size", sizes)
	}
}

func TestCountsFarAboveAListDoNotBiasItsOwner(t *testing.T) {
	const accounts, seeds, maxList = 5000, 16, 1000
	s := randomFake(accounts)
	s.traits.EntryCounts, s.traits.LookupSize, s.traits.RandomPages, s.traits.PageSize = true, 0, true, 40
	for v := 10; v < accounts; v++ {
		if s.label[v] {
			s.inflate[v] = 300
		}
	}
	var shares []float64
	for seed := range uint64(seeds) {
		c, _ := crawl(t, s, crawler.Options{Budget: 3000, MaxList: maxList, Plan: estimators.Plan{Seed: seed, Starts: []string{"101"}}}, crawler.Limit{})
		shares = append(shares, s.share(c, c.Analyze()).Value/s.trueShare(s.population(maxList)))
	}
	wantUnbiased(t, "the share", shares)
}

var accesses = []edgelist.Access{edgelist.Plain, edgelist.Batched, edgelist.Rich}

// reading is what one crawl of an edge list says of a label.
type reading struct {
	*estimators.Analysis
	share    weights.Estimate
	findings []estimators.Finding
}

func read(c *crawler.Crawl, label func(node int) bool) reading {
	a := c.Analyze()
	values := make([]float64, len(a.Sample.Nodes))
	for i, v := range a.Sample.Nodes {
		if label(number(c, v)) {
			values[i] = 1
		}
	}
	return reading{a, a.Sample.Share(values), slices.Concat(a.Findings, a.Check(a.Sample, values))}
}

func (r reading) unreliable() bool {
	return slices.ContainsFunc(r.findings, func(f estimators.Finding) bool { return f.Unreliable })
}

func holds(e weights.Estimate, truth float64) bool { return e.Low <= truth && truth <= e.High }

func TestIntervalsHoldForRareAndAbsentLabels(t *testing.T) {
	const nodes, seeds = 40_000, 30
	social := graph.Social(graph.SocialOptions{Nodes: nodes}, rand.New(rand.NewPCG(1, 2)))
	rare := func(node int) bool { return social.Label[node] && node%70 == 0 }
	truth := 0.0
	for node := range nodes {
		if rare(node) {
			truth += 1.0 / nodes
		}
	}
	misses := 0
	for _, access := range accesses {
		site := edgelist.New(social.Graph, access)
		for seed := range uint64(seeds) {
			c, _ := crawl(t, site, crawler.Options{Budget: 600, Plan: estimators.Plan{Seed: seed}}, crawler.Limit{})
			if !holds(read(c, rare).share, truth) {
				misses++
			}
			if none := read(c, func(int) bool { return false }).share; none.Value != 0 || !(none.High > 0.0005 && none.High < 0.1) {
				t.Fatalf("%v, seed %d: no hit gives %+v", access, seed, none)
			}
		}
	}
	if misses > 3*seeds/10 {
		t.Errorf("%d of %d intervals miss a share of %.4f", misses, 3*seeds, truth)
	}
}

func TestNoOverlapGivesOnlyALowerBound(t *testing.T) {
	const nodes = 1_000_000
	g := graph.Configuration(slices.Repeat([]int{4}, nodes), rand.New(rand.NewPCG(3, 4)))
	for _, access := range accesses {
		bounds := 0
		for seed := range uint64(10) {
			c, _ := crawl(t, edgelist.New(g, access), crawler.Options{Budget: 300, Plan: estimators.Plan{Seed: seed}}, crawler.Limit{})
			size := c.Analyze().Size
			if math.IsNaN(size.Value) && math.IsNaN(size.High) && size.Low > 1000 && size.Low < nodes {
				bounds++
			}
		}
		if bounds < 9 {
			t.Errorf("%v: %d of 10 runs give a lower bound alone", access, bounds)
		}
	}
}

func TestTwoCommunitiesAreNeverMissedInSilence(t *testing.T) {
	const half, seeds = 20_000, 20
	g := graph.TwoCommunities(half, 10.0/half, 5, rand.New(rand.NewPCG(5, 6)))
	second := func(node int) bool { return node >= half }
	for _, access := range accesses {
		for _, budget := range []int{500, 3000} {
			flagged, silent := 0, 0
			for seed := range uint64(seeds) {
				options := crawler.Options{Budget: budget, Plan: estimators.Plan{Seed: seed, Starts: []string{"7", strconv.Itoa(half + 7)}}}
				c, _ := crawl(t, edgelist.New(g, access), options, crawler.Limit{})
				switch r := read(c, second); {
				case r.unreliable():
					flagged++
					if !slices.ContainsFunc(r.findings, func(f estimators.Finding) bool { return f.Pages > budget }) {
						t.Errorf("no budget is advised in %+v", r.findings)
					}
				case !holds(r.share, 0.5):
					silent++
				}
			}
			if silent > seeds/10 || budget == 500 && flagged < seeds*3/4 {
				t.Errorf("%v at %d pages: of %d runs, %d are unreliable and %d miss in silence", access, budget, seeds, flagged, silent)
			}
		}
	}
}

func TestACommunityFoundLateIsNoticed(t *testing.T) {
	const half, seeds = 5000, 30
	g := graph.TwoCommunities(half, 10.0/half, 20, rand.New(rand.NewPCG(5, 6)))
	for _, access := range accesses {
		entered, silent := 0, 0
		for seed := range uint64(seeds) {
			c, _ := crawl(t, edgelist.New(g, access), crawler.Options{Budget: 3000, Plan: estimators.Plan{Seed: seed, Starts: []string{"7"}}}, crawler.Limit{})
			r := read(c, func(node int) bool { return node >= half })
			// Nothing can tell of a community in which no walker has been.
			if r.share.Value < 0.005 {
				continue
			}
			if entered++; !r.unreliable() && !(holds(r.share, 0.5) && holds(r.Size, 2*half)) {
				silent++
			}
		}
		if entered < seeds/2 || silent > entered/10 {
			t.Errorf("%v: %d of the %d runs that entered it miss in silence", access, silent, entered)
		}
	}
}

func TestAnOptOutFoundLateLeavesOnlyVisitedAccounts(t *testing.T) {
	s := randomFake(3000)
	s.traits.EntryCounts, s.traits.LookupSize = true, 0
	c, _ := crawl(t, optingOut{s}, crawler.Options{Budget: 800}, crawler.Limit{})
	nodes := c.Analyze().Sample.Nodes
	if len(nodes) < 100 || slices.ContainsFunc(nodes, func(v known.Node) bool { return number(c, v)%10 == 9 }) {
		t.Errorf("%d accounts have a weight, and none that opts out may", len(nodes))
	}
}

// optingOut closes every tenth account, but says so only on that account's own pages.
type optingOut struct{ *fakeSite }

func (s optingOut) Read(ctx context.Context, req adapters.Request) (adapters.Page, error) {
	if strings.HasSuffix(req.ID, "9") {
		return adapters.Page{Profile: adapters.Profile{ID: req.ID, Wall: adapters.OptedOut}}, nil
	}
	return s.fakeSite.Read(ctx, req)
}
