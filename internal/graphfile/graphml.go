package graphfile

import (
	"cmp"
	"errors"
	"strings"

	"github.com/crawlsample/crawlsample/internal/textvalue"
)

// readGraphML reads a graph with those nested in it as one.
func readGraphML(n *network) error {
	names := map[string]string{}
	var defaults []attribute
	nodeAt := map[int]string{} // the open node at each depth
	graphs := 0
	n.serial = true
	return n.walkXML(func(e element) (bool, error) {
		delete(nodeAt, e.depth)
		switch e.Name.Local {
		case "key":
			var key declaration
			err := e.decoder.DecodeElement(&key, &e.StartElement)
			if names[key.ID] = cmp.Or(key.Name, key.ID); key.Default != nil && (key.For == "node" || key.For == "all" || key.For == "") {
				defaults = append(defaults, attribute{names[key.ID], *key.Default})
			}
			return true, err
		case "graph":
			if e.depth == 2 {
				if graphs++; graphs > 1 {
					n.note(onlyTheFirst)
					return false, errEnough
				}
			}
		case "node":
			nodeAt[e.depth] = e.attr("id")
			number, prefixed := strings.CutPrefix(e.attr("id"), "n")
			n.serial = n.serial && prefixed && textvalue.IsDigits(number)
			return false, n.addNode(e.attr("id"), defaults...)
		case "data":
			var data struct {
				Text string `xml:",chardata"`
				// yEd keeps a node's label in its drawing.
				Label string `xml:"ShapeNode>NodeLabel"`
			}
			id, ofNode := nodeAt[e.depth-1]
			if !ofNode {
				return true, e.decoder.Skip()
			}
			err := e.decoder.DecodeElement(&data, &e.StartElement)
			value := attribute{cmp.Or(names[e.attr("key")], e.attr("key")), data.Text}
			if data.Label != "" {
				value = attribute{"label", data.Label}
			}
			return true, cmp.Or(err, n.addNode(id, value))
		case "edge":
			return false, n.addEdge(e.attr("source"), e.attr("target"))
		case "hyperedge":
			return false, errors.New("it has hyperedges; export a graph whose edges have two ends")
		}
		return false, nil
	})
}
