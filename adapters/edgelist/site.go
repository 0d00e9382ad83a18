// Package edgelist makes a graph in memory answer as a site does, so that a
// rehearsal or a benchmark runs the code of a live crawl and sees only what its
// requests would have bought.
package edgelist

import (
	"context"
	"fmt"
	"strconv"
	"sync"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/graph"
)

// Site is a graph under one access model. It never changes, so any number of
// crawls can share it.
type Site struct {
	graph  *graph.Graph
	fields *fieldStore
	traits adapters.Traits
	// counts[d] is d, so that counts[d:d+1] is a profile's Counts at no cost.
	counts []int
	start  func() []string
	notes  []string
}

var (
	_ adapters.Site     = (*Site)(nil)
	_ adapters.Instant  = (*Site)(nil)
	_ adapters.InMemory = (*Site)(nil)
	_ adapters.Starter  = (*Site)(nil)
)

// New makes a site of a graph and its nodes' fields.
func New(g *graph.Graph, access Access, columns ...Column) *Site {
	s := &Site{graph: g, fields: packFields(g.Nodes(), columns), counts: make([]int, g.MaxDegree()+1)}
	for degree := range s.counts {
		s.counts[degree] = degree
	}
	s.traits = access.traits(s.fields.specs)
	s.start = sync.OnceValue(func() []string { return typicalNode(g) })
	return s
}

// As returns the same graph under another access model, without copying it.
func (s *Site) As(access Access) *Site {
	other := *s
	other.traits = access.traits(s.fields.specs)
	return &other
}

// Graph returns the whole graph, for comparing an estimate with the truth.
func (s *Site) Graph() *graph.Graph { return s.graph }

// Fields returns a node's fields whatever the access model.
func (s *Site) Fields(node int32) adapters.Fields { return s.fields.of(node) }

// Notes are what the user should know about how the files were read.
func (s *Site) Notes() []string { return s.notes }

// Traits implements [adapters.Site].
func (s *Site) Traits() adapters.Traits { return s.traits }

// Accounts implements [adapters.Numbered].
func (s *Site) Accounts() int { return s.graph.Nodes() }

// Number finds the node that has an id.
func (s *Site) Number(id string) (number int32, ok bool) { return s.graph.Node(id) }

// Neighbors implements [adapters.InMemory].
func (s *Site) Neighbors(number int32) []int32 { return s.graph.Neighbors(number) }

// Entry implements [adapters.Numbered]. It does not allocate.
func (s *Site) Entry(number int32) adapters.Profile {
	return s.profile(number, s.traits.EntryFields, s.traits.EntryCounts)
}

func (s *Site) profile(node int32, withFields, withCounts bool) adapters.Profile {
	p := adapters.Profile{ID: s.graph.ID(node)}
	if withFields {
		p.Fields = s.fields.of(node)
	}
	if withCounts {
		degree := s.graph.Degree(node)
		p.Counts = s.counts[degree : degree+1 : degree+1]
	}
	return p
}

// DefaultStarts proposes a node of the largest component.
func (s *Site) DefaultStarts() []string { return s.start() }

// typicalNode picks the first node of the largest component whose degree is at
// least the average there, as a leaf may lie far out on a thin branch.
func typicalNode(g *graph.Graph) []string {
	nodes := g.LargestComponent()
	ends := 0
	for _, node := range nodes {
		ends += g.Degree(node)
	}
	for _, node := range nodes {
		if g.Degree(node)*len(nodes) >= ends {
			return []string{g.ID(node)}
		}
	}
	return nil
}

// Read implements [adapters.Site].
func (s *Site) Read(ctx context.Context, req adapters.Request) (adapters.Page, error) {
	if err := ctx.Err(); err != nil {
		return adapters.Page{}, err
	}
	page, _, err := s.ReadNow(req)
	return page, err
}

// ReadNow implements [adapters.Instant]. Every page is at hand.
func (s *Site) ReadNow(req adapters.Request) (page adapters.Page, ok bool, err error) {
	switch {
	case req.Kind == adapters.KindLookup && len(req.IDs) <= s.traits.LookupSize:
		return s.lookup(req.IDs), true, nil
	case req.Kind != adapters.KindProfile && req.Kind != adapters.KindList:
		return page, false, fmt.Errorf("an edge list under this access model cannot answer a request of kind %d for %d ids", req.Kind, len(req.IDs))
	}
	node, found := s.graph.Node(req.ID)
	if !found {
		page.Profile = adapters.Profile{ID: req.ID, Wall: adapters.Gone}
		return page, true, nil
	}
	if req.Kind == adapters.KindProfile {
		page.Profile, req.Cursor = s.profile(node, true, true), ""
	}
	chunk, err := s.chunk(node, req.Cursor)
	page.Chunks = []adapters.Chunk{chunk}
	return page, err == nil, err
}

// chunk cuts a page from a node's list. A cursor is the position of its first entry.
func (s *Site) chunk(node int32, cursor string) (adapters.Chunk, error) {
	list, first := s.graph.Neighbors(node), 0
	if cursor != "" {
		var err error
		if first, err = strconv.Atoi(cursor); err != nil || first < 0 || first > len(list) {
			return adapters.Chunk{}, fmt.Errorf("the cursor %q is not from this list", cursor)
		}
	}
	if end := first + s.traits.PageSize; s.traits.PageSize > 0 && end < len(list) {
		return adapters.Chunk{Numbers: list[first:end:end], Next: strconv.Itoa(end)}, nil
	}
	return adapters.Chunk{Numbers: list[first:]}, nil
}

// lookup answers with Entries, since it shows more than [Site.Entry] does.
func (s *Site) lookup(ids []string) adapters.Page {
	entries := make([]adapters.Profile, 0, len(ids))
	for _, id := range ids {
		if node, found := s.graph.Node(id); found {
			entries = append(entries, s.profile(node, true, true))
		}
	}
	return adapters.Page{Chunks: []adapters.Chunk{{Entries: entries}}}
}
