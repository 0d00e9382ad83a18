package edgelist

import (
	"fmt"
	"slices"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/internal/graph"
	"github.com/crawlsample/crawlsample/internal/table"
)

// Open reads an edge list and, unless nodesPath is empty, a table of fields by
// id. A node that the table lacks has missing fields.
func Open(edgesPath, nodesPath string, access Access) (*Site, error) {
	g, err := graph.Read(edgesPath)
	if err != nil {
		return nil, err
	}
	var columns []Column
	var notes []string
	if nodesPath != "" {
		if columns, notes, err = readColumns(g, nodesPath); err != nil {
			return nil, err
		}
	}
	if a, b, found := g.LookAlikes(); found {
		notes = append(notes, fmt.Sprintf("%s has the ids %+.80q and %+.80q. Ids are text, so these are two nodes; if they are one, spell them alike.", edgesPath, a, b))
	}
	site := New(g, access, columns...)
	site.notes = notes
	return site, nil
}

func readColumns(g *graph.Graph, nodesPath string) (columns []Column, notes []string, err error) {
	sheet, err := table.ReadSheet(nodesPath, func(id string) bool {
		_, found := g.Node(id)
		return found
	})
	if err != nil {
		return nil, nil, err
	}
	if sheet.Rows() == 0 {
		return nil, nil, badinput.Errorf("%s has ids such as %.80q and the edge list such as %.80q, and none is in both; put the ids in the table's first column, spelled alike",
			nodesPath, sheet.FirstUnknown, g.ID(0))
	}
	notes = sheet.Notes
	if lacking := g.Nodes() - sheet.Rows(); lacking > 0 {
		notes = append(notes, fmt.Sprintf("%s has no row for %d of the %d nodes, so their fields are missing. %d of its rows name no node of the edge list.",
			nodesPath, lacking, g.Nodes(), sheet.Unknown))
	}
	return columnsByNode(g, sheet), notes, nil
}

func columnsByNode(g *graph.Graph, sheet *table.Sheet) []Column {
	rowOf := slices.Repeat([]int32{-1}, g.Nodes())
	for row := range sheet.Rows() {
		node, _ := g.Node(sheet.ID(row))
		rowOf[node] = int32(row)
	}
	columns := make([]Column, len(sheet.Columns))
	for i, c := range sheet.Columns {
		columns[i] = Column{c.Name, c.Type, func(node int32) adapters.Value {
			if rowOf[node] < 0 {
				return adapters.Value{}
			}
			return c.Value(int(rowOf[node]))
		}}
		// Every site has these two of its own.
		if c.Name == "id" || c.Name == "degree" {
			columns[i].Name = "table_" + c.Name
		}
	}
	return columns
}
