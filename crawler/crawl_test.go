package crawler_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/crawler"
	"github.com/crawlsample/crawlsample/estimators"
	"github.com/crawlsample/crawlsample/estimators/known"
)

func TestSmallSiteIsCountedExactly(t *testing.T) {
	for kind, set := range kindsOfSite {
		for _, method := range estimators.Methods {
			s := randomFake(300)
			s.traits.PageSize = 7
			set(&s.traits)
			for v := 5; v < 300; v += 10 {
				s.gone[v], s.hidden[v+1], s.inflate[v+2] = true, true, 9
			}
			c, stop := crawl(t, s, crawler.Options{Method: method, Budget: 3000, MaxList: 30}, crawler.Limit{})
			a, want := c.Analyze(), s.population(30)
			share := s.share(c, a)
			if stop != crawler.StopExhausted || a.Size.Low != float64(len(want)) || a.Size.High != a.Size.Low ||
				math.Abs(share.Value-s.trueShare(want)) > 1e-12 || share.Low != share.High {
				t.Errorf("%s, %s: %s with size %v and share %v, want %d and %v", kind, method, stop, a.Size, share, len(want), s.trueShare(want))
			}
			for key, times := range s.reads {
				if times > 1 {
					t.Errorf("%s, %s: read %s %d times", kind, method, key, times)
				}
			}
		}
	}
}

func TestEstimatesAreRightOnAverage(t *testing.T) {
	const seeds = 20
	for kind, set := range kindsOfSite {
		s := randomFake(4000)
		set(&s.traits)
		for v := 10; v < 4000; v++ {
			if closed := v%7 == 0 && s.label[v] || v%31 == 0; closed {
				s.gone[v], s.hidden[v] = v%2 == 0, v%2 == 1
			}
			s.inflate[v] = v % 3
		}
		want, slots := s.population(5000), 0
		for _, v := range want {
			slots += s.degree(v)
		}
		for _, method := range []estimators.Method{estimators.Auto, estimators.Reweighted} {
			ratios := map[string][]float64{}
			for seed := range uint64(seeds) {
				c, _ := crawl(t, s, crawler.Options{Method: method, Budget: 3000, Plan: estimators.Plan{Seed: seed}}, crawler.Limit{})
				a := c.Analyze()
				byCollisions, _ := crawl(t, s, crawler.Options{Method: method, Budget: 3000, Plan: estimators.Plan{Seed: seed, Collisions: true}}, crawler.Limit{})
				for name, ratio := range map[string]float64{
					"share":      s.share(c, a).Value / s.trueShare(want),
					"size":       a.Size.Value / float64(len(want)),
					"collisions": byCollisions.Analyze().Size.Value / float64(len(want)),
					"degree":     a.AvgDegree().Value * float64(len(want)) / float64(slots),
				} {
					ratios[name] = append(ratios[name], ratio)
				}
			}
			for name, values := range ratios {
				// A ratio estimator may be off by 1%, and the mean of the seeds by three standard errors.
				if mean, deviation := stat.MeanStdDev(values, nil); !(math.Abs(mean-1) < 0.01+3*stat.StdErr(deviation, seeds)) || deviation > 0.2 {
					t.Errorf("%s, %s: the %s is %.3f ± %.3f of the truth", kind, method, name, mean, deviation)
				}
			}
		}
	}
}

// outcome is everything that a result is made from.
func outcome(s *fakeSite, c *crawler.Crawl) string {
	a := c.Analyze()
	return fmt.Sprint(a.Size, a.AvgDegree(), s.share(c, a), a.Steps, a.MixingTime, c.Pages(), c.Graph().Tally().Downloaded)
}

func TestResultDependsOnNeitherTimingNorBudget(t *testing.T) {
	for kind, set := range kindsOfSite {
		synctest.Test(t, func(t *testing.T) {
			calm, slow := randomFake(2000), randomFake(2000)
			set(&calm.traits)
			set(&slow.traits)
			slow.delay = func(adapters.Request) time.Duration { return rand.N(time.Second) }
			want, _ := crawl(t, calm, crawler.Options{Budget: 600, Plan: estimators.Plan{Seed: 3}}, crawler.Limit{})
			got, _ := crawl(t, slow, crawler.Options{Budget: 5000, Plan: estimators.Plan{Seed: 3}}, crawler.Limit{Pages: 250})
			got.Analyze()
			if _, err := got.Run(t.Context(), crawler.Limit{Pages: 600}); err != nil {
				t.Fatal(err)
			}
			if outcome(slow, got) != outcome(calm, want) {
				t.Errorf("%s:\n got %s\nwant %s", kind, outcome(slow, got), outcome(calm, want))
			}
			if len(calm.reads) != 600 {
				t.Errorf("%s: %d requests for a budget of 600", kind, len(calm.reads))
			}
		})
	}
}

func TestReplaySendsNothing(t *testing.T) {
	s := &cached{fakeSite: randomFake(2000)}
	s.traits.ManyHosts = true
	first, _ := crawl(t, s, crawler.Options{}, crawler.Limit{Pages: 400})
	first.Close()
	clear(s.reads)
	again, _ := crawl(t, s, crawler.Options{}, crawler.Limit{Pages: 400})
	if again.Close(); len(s.reads) > 0 || outcome(s.fakeSite, again) != outcome(s.fakeSite, first) {
		t.Errorf("the replay sent %d requests and gave %s, want %s", len(s.reads), outcome(s.fakeSite, again), outcome(s.fakeSite, first))
	}
}

func TestSlowHostHoldsUpNoOther(t *testing.T) {
	elapsed := func(readAhead bool) (took time.Duration, result string, requests int) {
		synctest.Test(t, func(t *testing.T) {
			fake := randomFake(20000)
			fake.traits.ManyHosts = true
			fake.delay = func(req adapters.Request) time.Duration {
				if strings.HasSuffix(req.ID, "7") {
					return 10 * time.Second
				}
				return 100 * time.Millisecond
			}
			site := adapters.Site(fake)
			if readAhead {
				site = &cached{fakeSite: fake}
			}
			began := time.Now()
			c, _ := crawl(t, site, crawler.Options{Budget: 4000}, crawler.Limit{})
			c.Close()
			took, result, requests = time.Since(began), outcome(fake, c), len(fake.reads)
		})
		return took, result, requests
	}
	inOrder, want, _ := elapsed(false)
	ahead, got, requests := elapsed(true)
	if got != want || ahead > inOrder/2 || requests > 4400 {
		t.Errorf("reading ahead took %v against %v, with %d requests\n got %s\nwant %s", ahead, inOrder, requests, got, want)
	}
}

func TestInterruptionKeepsTheWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := randomFake(2000)
		s.delay = func(adapters.Request) time.Duration { return time.Second }
		c, _ := crawl(t, s, crawler.Options{}, crawler.Limit{Pages: 1})
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		stop, err := c.Run(ctx, crawler.Limit{})
		if share := s.share(c, c.Analyze()); stop != crawler.StopInterrupted || err != nil || !(share.Low < share.High) {
			t.Errorf("stopped as %q with %v and the share %v", stop, err, share)
		}
	})
}

type failing struct{ *fakeSite }

var errDown = errors.New("down")

func (f failing) Read(ctx context.Context, req adapters.Request) (adapters.Page, error) {
	if req.ID == "7" {
		return adapters.Page{}, errDown
	}
	return f.fakeSite.Read(ctx, req)
}

func runError(t *testing.T, site adapters.Site, o crawler.Options) error {
	t.Helper()
	c, err := crawler.New(site, o)
	if err != nil {
		return err
	}
	defer c.Close()
	_, err = c.Run(t.Context(), crawler.Limit{})
	return err
}

func TestFailureIsNoWall(t *testing.T) {
	s := smallFake()
	s.traits.LookupSize = 0
	if err := runError(t, failing{s}, crawler.Options{}); !errors.Is(err, errDown) {
		t.Errorf("got %v, want the site's error", err)
	}
}

func TestBadStartsAreNamed(t *testing.T) {
	s := smallFake()
	s.lists, s.label = append(s.lists, [2][]int{}), append(s.label, false)
	for start, want := range map[string]string{"nobody": "not found", "10": "not found", "11": "private", "12": "no neighbor"} {
		err := runError(t, s, crawler.Options{Plan: estimators.Plan{Starts: []string{start}}})
		if !adapters.IsBadInput(err) || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), start) {
			t.Errorf("start %s: got %v, want %q", start, err, want)
		}
	}
}

func TestCelebrityStartIsReplaced(t *testing.T) {
	s := randomFake(200)
	s.lists, s.label = append(s.lists, [2][]int{}), append(s.label, false)
	for v := range 200 {
		s.lists[200][0], s.lists[v][1] = append(s.lists[200][0], v), append(s.lists[v][1], 200)
	}
	s.inflate[200] = 5_000_000
	var notes []string
	c, _ := crawl(t, s, crawler.Options{Plan: estimators.Plan{Starts: []string{"@200"}, Note: func(note string) { notes = append(notes, note) }}}, crawler.Limit{})
	a := c.Analyze()
	if a.Size.Value != 200 || len(notes) != 1 || a.Walls[adapters.LongList] == 0 {
		t.Errorf("size %v, notes %q, walls %v", a.Size, notes, a.Walls)
	}
}

func TestUntidyListsEnd(t *testing.T) {
	edits := map[string]func(s *fakeSite, req adapters.Request, chunk *adapters.Chunk){
		"repeated entries": func(_ *fakeSite, req adapters.Request, chunk *adapters.Chunk) {
			chunk.Entries = append(slices.Concat(chunk.Entries, chunk.Entries), adapters.Profile{ID: req.ID})
		},
		"a cursor that repeats": func(_ *fakeSite, _ adapters.Request, chunk *adapters.Chunk) {
			if chunk.Next == "" {
				chunk.Next = "4"
			}
		},
		"endless empty pages": func(_ *fakeSite, req adapters.Request, chunk *adapters.Chunk) {
			if chunk.Next == "" {
				chunk.Next = "0" + req.Cursor
			}
			if len(chunk.Next) < 5 && strings.HasPrefix(chunk.Next, "0") {
				chunk.Next = "01000"
			}
		},
		"paging ignored": func(s *fakeSite, req adapters.Request, chunk *adapters.Chunk) {
			*chunk = s.page(s.lists[int(req.ID[0]-'0')][req.List], adapters.Request{}, 100)
			chunk.Next = req.Cursor + "0"
		},
	}
	for name, edit := range edits {
		s := smallFake()
		s.inflate[3] = -2 // A count below the list's length.
		s.edit = func(req adapters.Request, chunk *adapters.Chunk) { edit(s, req, chunk) }
		c, stop := crawl(t, s, crawler.Options{Budget: 500}, crawler.Limit{})
		if size := c.Analyze().Size.Value; stop != crawler.StopExhausted || size != 10 {
			t.Errorf("%s: %s with size %v, want 10", name, stop, size)
		}
	}
}

func TestProfilesAreReadAgain(t *testing.T) {
	s := randomFake(500)
	observed := map[known.Node]adapters.Fields{}
	c, _ := crawl(t, s, crawler.Options{Budget: 200, Observe: func(v known.Node, p *adapters.Profile) { observed[v] = p.Fields }}, crawler.Limit{})
	nodes := slices.Repeat(c.Analyze().Sample.Nodes, 2)
	accounts, err := c.Accounts(t.Context(), nodes)
	if err != nil || len(accounts) != len(nodes) || len(nodes) == 0 {
		t.Fatalf("%d of %d accounts, with %v", len(accounts), len(nodes), err)
	}
	for i, v := range nodes {
		if a := accounts[i]; a.ID != c.Graph().ID(v) || a.Fields != observed[v] {
			t.Errorf("node %s came back as %+v", c.Graph().ID(v), a)
		}
	}
}
