package bench

import (
	"context"
	"fmt"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/edgelist"
	"github.com/crawlsample/crawlsample/estimators"
	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/internal/graph"
)

// Walls close nodes at random, whatever their degree or label. A closed node
// stays in its neighbors' lists.
type Walls struct {
	// Shown is the share of nodes whose entries say that they are closed, where
	// entries have fields. Hidden is the share that only a request finds closed.
	Shown, Hidden float64
	Seed          uint64
}

func (w Walls) validate() error {
	if !(w.Shown >= 0 && w.Hidden >= 0 && w.Shown+w.Hidden <= 0.9) {
		return badinput.Errorf("--walls and --hidden-walls are shares of the nodes, such as 0.1, and at most 0.9 together")
	}
	return nil
}

// suffix keeps a graph with walls apart from the same one without, in a file of baselines.
func (w Walls) suffix() string {
	suffix := ""
	if w.Shown > 0 {
		suffix += fmt.Sprintf("+walls%g", w.Shown)
	}
	if w.Hidden > 0 {
		suffix += fmt.Sprintf("+hidden%g", w.Hidden)
	}
	return suffix
}

// walls holds each node's wall. It is nil where there are none.
type walls struct {
	byNode    []adapters.Wall
	anyHidden bool
}

func (w Walls) draw(g *graph.Graph) *walls {
	if w.Shown+w.Hidden == 0 {
		return nil
	}
	drawn, rng := &walls{make([]adapters.Wall, g.Nodes()), w.Hidden > 0}, estimators.Stream(w.Seed, wallStream)
	for node := range drawn.byNode {
		if u := rng.Float64(); u < w.Shown {
			drawn.byNode[node] = adapters.OptedOut
		} else if u < w.Shown+w.Hidden {
			drawn.byNode[node] = adapters.Hidden
		}
	}
	return drawn
}

// population returns the largest component of the nodes that are not closed.
func (w *walls) population(g *graph.Graph) []int32 {
	if w == nil {
		return g.LargestComponent()
	}
	var open []int32
	for node, wall := range w.byNode {
		if wall == adapters.NoWall {
			open = append(open, int32(node))
		}
	}
	population := g.Induced(open).LargestComponent()
	for i, position := range population {
		population[i] = open[position]
	}
	return population
}

func (w *walls) around(site *edgelist.Site) adapters.Site {
	if w == nil {
		return site
	}
	traits := site.Traits()
	traits.Tidy, traits.EntryWalls = false, traits.EntryFields && !w.anyHidden
	return &walledSite{site, w, traits}
}

// walledSite is an edge list in which some nodes refuse to be read.
type walledSite struct {
	*edgelist.Site
	*walls
	traits adapters.Traits
}

func (s *walledSite) Traits() adapters.Traits { return s.traits }

func (s *walledSite) Entry(number int32) adapters.Profile {
	entry := s.Site.Entry(number)
	if s.traits.EntryFields && s.byNode[number] == adapters.OptedOut {
		return adapters.Profile{ID: entry.ID, Wall: adapters.OptedOut}
	}
	return entry
}

func (s *walledSite) Read(_ context.Context, req adapters.Request) (adapters.Page, error) {
	page, _, err := s.ReadNow(req)
	return page, err
}

func (s *walledSite) ReadNow(req adapters.Request) (adapters.Page, bool, error) {
	if wall := s.wallOf(req.ID); wall != adapters.NoWall {
		return adapters.Page{Profile: adapters.Profile{ID: req.ID, Wall: wall}}, true, nil
	}
	page, ok, err := s.Site.ReadNow(req)
	if err == nil && req.Kind == adapters.KindLookup {
		entries := page.Chunks[0].Entries
		for i := range entries {
			if wall := s.wallOf(entries[i].ID); wall != adapters.NoWall {
				entries[i] = adapters.Profile{ID: entries[i].ID, Wall: wall}
			}
		}
	}
	return page, ok, err
}

func (s *walledSite) wallOf(id string) adapters.Wall {
	if number, found := s.Number(id); found {
		return s.byNode[number]
	}
	return adapters.NoWall
}
