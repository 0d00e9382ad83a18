package report

import (
	"encoding/csv"
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/crawlsample/crawlsample/internal/safetext"
)

// Links yields each link of a graph once, and stops at the first error.
type Links func(yield func(from, to string) error) error

// EdgeList writes links as CSV, under the header source,target.
func EdgeList(w io.Writer, links Links) error {
	out := csv.NewWriter(w)
	if err := out.Write([]string{"source", "target"}); err != nil {
		return err
	}
	err := links(func(from, to string) error { return out.Write([]string{safetext.Cell(from), safetext.Cell(to)}) })
	if err != nil {
		return err
	}
	out.Flush()
	return out.Error()
}

// GraphML writes links as an undirected graph. A node's GraphML id must be an XML
// name token, so it is a number, and the site's id is the node's label.
func GraphML(w io.Writer, links Links) error {
	_, err := io.WriteString(w, xml.Header+`<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="label" for="node" attr.name="label" attr.type="string"/>
<graph edgedefault="undirected">
`)
	if err != nil {
		return err
	}
	numbers := map[string]int{}
	err = links(func(from, to string) error {
		var elements strings.Builder
		for _, id := range []string{from, to} {
			if _, declared := numbers[id]; !declared {
				numbers[strings.Clone(id)] = len(numbers)
				fmt.Fprintf(&elements, `<node id="n%d"><data key="label">`, numbers[id])
				_ = xml.EscapeText(&elements, []byte(safetext.Line(id))) // a Builder cannot fail
				elements.WriteString("</data></node>\n")
			}
		}
		_, err := fmt.Fprintf(w, "%s<edge source=\"n%d\" target=\"n%d\"/>\n", elements.String(), numbers[from], numbers[to])
		return err
	})
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, "</graph>\n</graphml>\n")
	return err
}
