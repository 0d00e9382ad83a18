// Package graphfile reads the formats that are made for graphs, each in a file of
// its own. Tables of edges are left to package table.
package graphfile

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/crawlsample/crawlsample/internal/datafile"
	"github.com/crawlsample/crawlsample/internal/table"
	"github.com/crawlsample/crawlsample/internal/textvalue"
)

// Format is a kind of file.
type Format struct {
	Name string
	// A file is of the format if it begins as start says, or has one of the extensions.
	start      *regexp.Regexp
	extensions []string
	read       func(*network) error
}

const xmlProlog = `^(?s:\s|<\?.*?\?>|<!.*?>)*<(\w+:)?`

var formats = []Format{
	{"GraphML", regexp.MustCompile(xmlProlog + `graphml\b`), nil, readGraphML},
	{"GEXF", regexp.MustCompile(xmlProlog + `gexf\b`), nil, readGEXF},
	{"node-link JSON", regexp.MustCompile(`^\s*(\[\s*)?\{\s*"`), nil, readNodeLink},
	{"Matrix Market", regexp.MustCompile(`^%+\s*(?i:MatrixMarket)`), []string{".mtx"}, readMatrixMarket},
	{"Pajek", regexp.MustCompile(`(?i)(^|[\r\n])\s*\*vertices\s+\d`), []string{".paj"}, readPajek},
	{"GML", regexp.MustCompile(`^(\s|#[^\r\n]*|\w+\s+("[^"]*"|[\d.]+)\s)*graph\s*\[`), []string{".gml"}, readGML},
	{"an adjacency list", nil, []string{".adjlist"}, readAdjacencyList},
}

// FormatOf returns the format of a file; nil if it is none of these.
func FormatOf(f *datafile.File) *Format {
	for i, format := range formats {
		if format.start != nil && format.start.MatchString(f.Start) || slices.Contains(format.extensions, f.Ext()) {
			return &formats[i]
		}
	}
	return nil
}

// Read calls add for each edge. It returns the nodes that the file declares, with
// their attributes, and with notes on how it was read.
func (format *Format) Read(f *datafile.File, add table.AddEdge) (*table.Sheet, error) {
	n := &network{File: f, nodes: new(table.Sheet), add: add}
	if err := format.read(n); err != nil {
		return nil, f.Unreadable(err)
	}
	// Where the file's ids only count its nodes, people know them by their names.
	for _, name := range []string{"name", "label"} {
		if n.serial && len(n.edges) > 0 && n.nodes.UseAsIDs(name) {
			n.note("each node's %s is its id", name)
			break
		}
	}
	n.nodes.Settle(f.Path, textvalue.Plain, false)
	var from, to []byte
	for _, edge := range n.edges {
		from, to = append(from[:0], n.nodes.ID(int(edge[0]))...), append(to[:0], n.nodes.ID(int(edge[1]))...)
		if err := add(from, to); err != nil {
			return nil, err
		}
	}
	return n.nodes, nil
}

// network is a graph as far as it has been read.
type network struct {
	*datafile.File
	nodes *table.Sheet
	// edges are pairs of rows of nodes. A format without names for its nodes
	// hands them straight to add instead.
	edges [][2]int32
	add   table.AddEdge
	// serial is set if the ids are numbers that the file's writer has made up.
	serial bool
}

// attribute is a name and a value.
type attribute struct{ name, value string }

func (n *network) addNode(id string, attributes ...attribute) error {
	if id == "" {
		return fmt.Errorf("node %d has no id", n.nodes.Rows()+1)
	}
	row := n.nodes.Row(id)
	for _, a := range attributes {
		// Old files have names in any encoding, and ids that do not depend on them.
		if err := n.nodes.Set(row, a.name, strings.ToValidUTF8(strings.TrimSpace(a.value), "\uFFFD")); err != nil {
			return err
		}
	}
	return nil
}

func (n *network) addEdge(from, to string) error {
	if from == "" || to == "" {
		return fmt.Errorf("edge %d lacks its source or its target", len(n.edges)+1)
	}
	n.edges = append(n.edges, [2]int32{int32(n.nodes.Row(from)), int32(n.nodes.Row(to))})
	return nil
}

func (n *network) note(format string, args ...any) {
	n.nodes.Notes = append(n.nodes.Notes, n.Path+": "+fmt.Sprintf(format, args...)+".")
}

const onlyTheFirst = "it holds several graphs, and the first is read"
