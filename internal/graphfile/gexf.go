package graphfile

import "cmp"

// readGEXF reads a graph over all its times. An attribute that changes keeps its
// last value.
func readGEXF(n *network) error {
	names := map[string]string{}
	var defaults []attribute
	nodeAt := map[int]string{} // the open node at each depth
	return n.walkXML(func(e element) (bool, error) {
		delete(nodeAt, e.depth)
		switch e.Name.Local {
		case "attributes":
			if e.attr("class") == "edge" {
				return true, e.decoder.Skip()
			}
		case "attribute":
			var declared declaration
			err := e.decoder.DecodeElement(&declared, &e.StartElement)
			if names[declared.ID] = cmp.Or(declared.Title, declared.ID); declared.Default != nil {
				defaults = append(defaults, attribute{names[declared.ID], *declared.Default})
			}
			return true, err
		case "node":
			if nodeAt[e.depth] = e.attr("id"); e.attr("label") != "" {
				return false, n.addNode(e.attr("id"), append([]attribute{{"label", e.attr("label")}}, defaults...)...)
			}
			return false, n.addNode(e.attr("id"), defaults...)
		case "attvalue":
			// Version 1.0 says id where later ones say for.
			if id, key := nodeAt[e.depth-2], cmp.Or(e.attr("for"), e.attr("id")); id != "" {
				return false, n.addNode(id, attribute{cmp.Or(names[key], key), e.attr("value")})
			}
		case "edge":
			return true, cmp.Or(n.addEdge(e.attr("source"), e.attr("target")), e.decoder.Skip())
		}
		return false, nil
	})
}
