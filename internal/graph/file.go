package graph

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/internal/datafile"
	"github.com/crawlsample/crawlsample/internal/graphfile"
	"github.com/crawlsample/crawlsample/internal/packed"
	"github.com/crawlsample/crawlsample/internal/table"
)

// File is a graph with what else its file says.
type File struct {
	Graph *Graph
	// Nodes has the attributes of the nodes that the file declares.
	Nodes *table.Sheet
	// Notes are what the user should know about how the file was read.
	Notes []string
}

// Load reads a graph in a format of [graphfile], or a table of edges whose ends
// are in the given columns; nil leaves those to [table.ReadEdges]. Directions,
// repeated edges and self-loops are dropped.
func Load(path string, columns []string) (*File, error) {
	data, err := datafile.Open(path, datafile.Edges)
	if err != nil {
		return nil, err
	}
	defer data.Close()
	var b NamedBuilder
	rows := 0
	file, err := readFormat(data, columns, func(u, v []byte) error {
		if rows++; rows > MaxEdges {
			return badinput.Errorf("%s has more than %d edges, which is the most that can be loaded", data.Path, MaxEdges)
		}
		b.Add(u, v)
		return nil
	})
	if err != nil {
		return nil, err
	}
	for row := range file.Nodes.Rows() {
		b.AddNode([]byte(file.Nodes.ID(row)))
	}
	if file.Graph = b.Graph(); file.Graph.Edges() == 0 {
		return nil, badinput.Errorf("%s holds no edge between two different ids; an edge list has two ids on each line", data.Path)
	}
	if len(file.Notes) == 0 && data.Chosen {
		file.Notes = []string{"The edges are read from " + data.Path + "."}
	}
	return file, nil
}

func readFormat(data *datafile.File, columns []string, add table.AddEdge) (*File, error) {
	format := graphfile.FormatOf(data)
	if format == nil {
		note, err := table.ReadEdges(data, columns, add)
		file := &File{Nodes: new(table.Sheet)}
		if note != "" {
			file.Notes = []string{note}
		}
		return file, err
	}
	if columns != nil {
		return nil, badinput.Errorf("--columns is for a table, and %s is %s", data.Path, format.Name)
	}
	nodes, err := format.Read(data, add)
	if err != nil {
		return nil, err
	}
	return &File{Nodes: nodes, Notes: nodes.Notes}, nil
}

// Read is [Load] for the graph alone.
func Read(path string) (*Graph, error) {
	file, err := Load(path, nil)
	if err != nil {
		return nil, err
	}
	return file.Graph, nil
}

// LookAlikes finds two ids that differ only as carelessness makes them: as
// [table.Likeness] says, or in the spelling of a number, as 1e+05 and 100000.
func (g *Graph) LookAlikes() (a, b string, found bool) {
	var usuals packed.Set
	var spelt []int32 // the node that each of usuals came from
	for i := g.ids.numbers; i < g.Nodes(); i++ {
		id := g.ids.At(i)
		usual := table.Likeness(id)
		if id != "" && id[0] >= '0' && id[0] <= '9' && strings.ContainsAny(id, ".+") {
			if number, err := strconv.ParseFloat(id, 64); err == nil {
				usual = strconv.FormatFloat(number, 'f', -1, 64)
			}
		}
		if usual != id {
			if _, found := g.Node(usual); found {
				return usual, id, true
			}
			if at := usuals.Add([]byte(usual)); at < len(spelt) {
				return g.ID(spelt[at]), id, true
			}
			spelt = append(spelt, int32(i))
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
