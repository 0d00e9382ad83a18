package graphfile

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// item is a node or a link.
type item map[string]json.RawMessage

// nodeLink is the JSON of networkx, D3, vis.js, graphology, Cytoscape and netsJSON.
type nodeLink struct {
	Nodes    []item
	Links    []link
	Edges    []link
	Elements *nodeLink
}

type link struct {
	Source, Target, From, To, N1, N2 reference
	Data                             *link
}

// reference is an id as text. After a layout, D3 has the whole node in its place.
type reference string

func (r *reference) UnmarshalJSON(raw []byte) error {
	var node item
	if raw[0] == '{' && json.Unmarshal(raw, &node) == nil {
		*r = reference(node.id())
	} else {
		*r = reference(jsonText(raw))
	}
	return nil
}

// UnmarshalJSON passes over a link's own attribute named data.
func (l *link) UnmarshalJSON(raw []byte) error {
	type plain link
	if raw[0] != '{' {
		return nil
	}
	return json.Unmarshal(raw, (*plain)(l))
}

func (node item) id() string {
	return cmp.Or(jsonText(node["id"]), jsonText(node["key"]), jsonText(node["name"]))
}

// jsonText gives a string's content, nothing for null, and else the JSON without blanks.
func jsonText(raw []byte) (text string) {
	if len(raw) == 0 || (raw[0] == '"' || raw[0] == 'n') && json.Unmarshal(raw, &text) == nil {
		return text
	}
	return strings.Join(strings.Fields(string(raw)), "")
}

func readNodeLink(n *network) (err error) {
	text, err := n.Text()
	if err != nil {
		return err
	}
	var graph nodeLink
	decoder := json.NewDecoder(text)
	if strings.HasPrefix(strings.TrimSpace(n.Start), "[") {
		err = decoder.Decode(&graph.Links)
	} else if err = decoder.Decode(&graph); graph.Elements != nil {
		graph = *graph.Elements
	}
	links := slices.Concat(graph.Links, graph.Edges)
	if _, misshapen := errors.AsType[*json.UnmarshalTypeError](err); misshapen || err == nil && (len(links) == 0 || decoder.More()) {
		return errors.New(`node-link JSON is one object with a list of "nodes", and one of "links" or "edges" that each have a source and a target`)
	}
	if err != nil {
		return err
	}
	ids, err := n.addJSONNodes(graph.Nodes)
	if err != nil {
		return err
	}
	ends := endsOf(links, ids)
	for pair := range slices.Chunk(ends, 2) {
		if err := n.addEdge(pair[0], pair[1]); err != nil {
			return err
		}
	}
	return nil
}

// addJSONNodes returns the nodes' ids in order. One without an id gets its position.
func (n *network) addJSONNodes(nodes []item) (ids []string, err error) {
	seen := map[string]bool{}
	for i, node := range nodes {
		for _, nest := range []string{"data", "attributes"} {
			if raw := node[nest]; len(raw) > 0 && raw[0] == '{' && json.Unmarshal(raw, &node) == nil {
				delete(node, nest)
			}
		}
		id := node.id()
		if id == "" || seen[id] && node["id"] == nil { // Two nodes may have one name.
			id += "#" + strconv.Itoa(i)
		}
		seen[id], ids = true, append(ids, id)
		delete(node, "id")
		var attributes []attribute
		for _, name := range slices.Sorted(maps.Keys(node)) {
			attributes = append(attributes, attribute{name, jsonText(node[name])})
		}
		if err := n.addNode(id, attributes...); err != nil {
			return nil, err
		}
	}
	return ids, nil
}

// endsOf lists the links' ends as ids. Older files give positions in the list of
// nodes, which shows when all ends are such and some are no id.
func endsOf(links []link, ids []string) (ends []string) {
	isID := map[string]bool{}
	for _, id := range ids {
		isID[id] = true
	}
	for _, l := range links {
		if l.Source == "" && l.Data != nil {
			l = *l.Data
		}
		ends = append(ends, string(cmp.Or(l.Source, l.From, l.N1)), string(cmp.Or(l.Target, l.To, l.N2)))
	}
	if !slices.ContainsFunc(ends, func(end string) bool { return !isID[end] }) {
		return ends
	}
	byPosition := make([]string, len(ends))
	for i, end := range ends {
		position, err := strconv.Atoi(end)
		if err != nil || position < 0 || position >= len(ids) {
			return ends
		}
		byPosition[i] = ids[position]
	}
	return byPosition
}
