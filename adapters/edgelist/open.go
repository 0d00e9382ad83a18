package edgelist

import (
	"fmt"
	"slices"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/internal/graph"
	"github.com/crawlsample/crawlsample/internal/table"
)

// Open reads a graph and, unless nodesPath is empty, a table of fields by id. A
// node that the table lacks has missing fields. ends are none, or the two columns
// of a table of edges that hold the ids, by name or by number from 1.
func Open(edgesPath, nodesPath string, access Access, ends ...string) (*Site, error) {
	if len(ends) == 0 {
		ends = nil
	} else if len(ends) != 2 {
		return nil, badinput.Errorf("--columns takes two names, or two numbers from 1, as in --columns sender,recipient or --columns 2,3")
	}
	file, err := graph.Load(edgesPath, ends)
	if err != nil {
		return nil, err
	}
	g, notes := file.Graph, file.Notes
	columns := columnsByNode(g, file.Nodes)
	if nodesPath != "" {
		more, moreNotes, err := readColumns(g, nodesPath)
		if err != nil {
			return nil, err
		}
		// The table's fields replace the graph's own of the same name.
		columns = slices.DeleteFunc(columns, func(own Column) bool {
			return slices.ContainsFunc(more, func(c Column) bool { return c.Name == own.Name })
		})
		columns, notes = append(columns, more...), append(notes, moreNotes...)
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
	if len(sheet.Columns) == 0 {
		return nil
	}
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
