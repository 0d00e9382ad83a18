package graph

import (
	"encoding/csv"
	"io"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/table"
)

// Read loads an edge list in any form that [table.ReadEdges] takes. Directions,
// repeated edges and self-loops are dropped.
func Read(path string) (*Graph, error) {
	var b NamedBuilder
	rows := 0
	err := table.ReadEdges(path, func(u, v []byte) error {
		if rows++; rows > MaxEdges {
			return adapters.BadInput("%s has more than %d edges, which is the most that can be loaded", path, MaxEdges)
		}
		b.Add(u, v)
		return nil
	})
	if err != nil {
		return nil, err
	}
	g := b.Graph()
	if g.Edges() == 0 {
		return nil, adapters.BadInput("%s holds no edge between two different ids; an edge list has two ids on each line", path)
	}
	return g, nil
}

// WriteCSV writes the edges under the header "source,target".
func (g *Graph) WriteCSV(w io.Writer) error {
	out := csv.NewWriter(w)
	if err := out.Write([]string{"source", "target"}); err != nil {
		return err
	}
	for u, v := range g.AllEdges() {
		if err := out.Write([]string{g.ID(u), g.ID(v)}); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}
