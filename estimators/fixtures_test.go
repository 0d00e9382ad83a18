package estimators

import (
	"context"
	"iter"
	"strconv"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/estimators/weights"
)

// gone stands for a deleted account among a node's neighbors.
const gone = -1

// listSite is a graph whose nodes have one list each, or two that are each other's inverse.
type listSite struct {
	lists  [][][]int
	traits adapters.Traits
}

// rich shows fields, counts and walls in its lists.
func rich(lists [][][]int) *listSite {
	s := &listSite{lists, adapters.Traits{EntryFields: true, EntryCounts: true, EntryWalls: true, Lists: []adapters.List{{}}}}
	if len(lists[0]) == 2 {
		s.traits.Lists = []adapters.List{{Inverse: 1}, {Inverse: 0}}
	}
	return s
}

func (s *listSite) Traits() adapters.Traits { return s.traits }

func (s *listSite) profile(v int) adapters.Profile {
	if v < 0 {
		return adapters.Profile{ID: strconv.Itoa(v), Wall: adapters.Gone}
	}
	p := adapters.Profile{ID: strconv.Itoa(v)}
	for _, list := range s.lists[v] {
		p.Counts = append(p.Counts, len(list))
	}
	return p
}

func (s *listSite) Read(_ context.Context, req adapters.Request) (adapters.Page, error) {
	v, _ := strconv.Atoi(req.ID)
	var chunk adapters.Chunk
	switch req.Kind {
	case adapters.KindProfile:
		return adapters.Page{Profile: s.profile(v)}, nil
	case adapters.KindLookup:
		for _, id := range req.IDs {
			u, _ := strconv.Atoi(id)
			chunk.Entries = append(chunk.Entries, s.profile(u))
		}
	default:
		for i, u := range s.lists[v][req.List] {
			if u == gone {
				u = -1 - i
			}
			chunk.Entries = append(chunk.Entries, s.profile(u))
		}
	}
	return adapters.Page{Chunks: []adapters.Chunk{chunk}}, nil
}

// meet reads the pages that a need lacks.
func (s *listSite) meet(t *testing.T, g *known.Graph, need known.Need) {
	t.Helper()
	for ask, lacking := g.Lacks(&need); lacking; ask, lacking = g.Lacks(&need) {
		s.read(t, g, ask)
	}
}

func (s *listSite) read(t *testing.T, g *known.Graph, ask known.Ask) {
	t.Helper()
	page, _ := s.Read(t.Context(), g.RequestFor(ask))
	if err := g.Enter(ask, &page); err != nil {
		t.Fatal(err)
	}
}

// readWhole returns the graph with every node opened, under its own number.
func (s *listSite) readWhole(t *testing.T) *known.Graph {
	t.Helper()
	g := known.New(s, known.Options{})
	for v := range s.lists {
		g.Node(strconv.Itoa(v))
	}
	for v := range s.lists {
		s.meet(t, g, known.Need{Kind: known.NeedOpen, Node: known.Node(v), Whole: true})
	}
	return g
}

// runFor gives a method's tasks so many turns. Unlike a crawl it takes no census,
// so the figures are those of the method, however small the graph. Only the walk of
// Auto needs one: it leaves out what it has read, and so runs out of places.
func (s *listSite) runFor(t *testing.T, begin func(*known.Graph) (Run, error), turns int) (*known.Graph, Run) {
	t.Helper()
	g := known.New(s, known.Options{})
	run, err := begin(g)
	if err != nil {
		t.Fatal(err)
	}
	run.Draws().Want(1 << 30)
	var tasks []func() (known.Need, bool)
	for turn := range turns {
		for _, task := range run.NewTasks() {
			next, stop := iter.Pull(func(yield Yield) {
				if err := task(yield); err != nil {
					t.Error(err)
				}
			})
			t.Cleanup(stop)
			tasks = append(tasks, next)
		}
		if need, alive := tasks[turn%len(tasks)](); alive {
			s.meet(t, g, need)
		}
		if w, isWalk := run.(*walks); isWalk && w.opensItself && turn == turns/10 {
			s.takeCensus(t, g, run.Origins())
		}
	}
	return g, run
}

func (s *listSite) takeCensus(t *testing.T, g *known.Graph, origins []known.Node) {
	t.Helper()
	for g.Population() == nil {
		if ask, lacking := g.LacksForCensus(origins, func(known.Ask) bool { return true }); lacking {
			s.read(t, g, ask)
		}
	}
}

func from(method Method, plan Plan) func(*known.Graph) (Run, error) {
	plan.Starts = []string{"0"}
	return func(g *known.Graph) (Run, error) { return method.Begin(g, plan) }
}

// valuesOf gives 1 for the nodes of a sample whose number passes, and else 0.
func valuesOf(g *known.Graph, s *weights.Sample, passes func(int) bool) []float64 {
	values := make([]float64, len(s.Nodes))
	for i, v := range s.Nodes {
		if number, _ := strconv.Atoi(g.ID(v)); passes(number) {
			values[i] = 1
		}
	}
	return values
}

// ring joins each of n nodes to the two next on either side.
func ring(n int) (lists [][][]int) {
	for v := range n {
		lists = append(lists, [][]int{{(v + 1) % n, (v + 2) % n, (v + n - 1) % n, (v + n - 2) % n}})
	}
	return lists
}
