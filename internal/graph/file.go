package graph

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/internal/table"
)

// Read loads an edge list in any form that [table.ReadEdges] takes. Directions,
// repeated edges and self-loops are dropped.
func Read(path string) (*Graph, error) {
	var b NamedBuilder
	rows := 0
	err := table.ReadEdges(path, func(u, v []byte) error {
		if rows++; rows > MaxEdges {
			return badinput.Errorf("%s has more than %d edges, which is the most that can be loaded", path, MaxEdges)
		}
		b.Add(u, v)
		return nil
	})
	if err != nil {
		return nil, err
	}
	g := b.Graph()
	if g.Edges() == 0 {
		return nil, badinput.Errorf("%s holds no edge between two different ids; an edge list has two ids on each line", path)
	}
	return g, nil
}

// LookAlikes finds two ids that differ only as a careless export makes them: in
// Unicode form, as "é" can, or in the spelling of a number, as 1e+05 and 100000.
func (g *Graph) LookAlikes() (a, b string, found bool) {
	for i := g.ids.numbers; i < g.Nodes(); i++ {
		id := g.ids.At(i)
		usual := norm.NFKC.String(id)
		if id != "" && id[0] >= '0' && id[0] <= '9' && strings.ContainsAny(id, ".+") {
			if number, err := strconv.ParseFloat(id, 64); err == nil {
				usual = strconv.FormatFloat(number, 'f', -1, 64)
			}
		}
		if usual != id {
			if _, found := g.Node(usual); found {
				return usual, id, true
			}
		}
	}
	return "", "", false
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
