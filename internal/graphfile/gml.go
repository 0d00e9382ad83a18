package graphfile

import (
	"bufio"
	"bytes"
	"cmp"
	"html"
	"io"
	"slices"
	"strings"

	"github.com/crawlsample/crawlsample/internal/table"
)

// readGML reads Himsolt's Graph Modelling Language: lists of keys and values, in
// which a value is a number, a text in quotes or a list in brackets.
func readGML(n *network) error {
	text, err := n.Text()
	if err != nil {
		return err
	}
	tokens := bufio.NewScanner(text)
	tokens.Buffer(nil, table.MaxLine)
	tokens.Split(scanToken(true))
	n.serial = true
	var open []string // the keys of the lists that are not yet closed
	var item []attribute
	for graphs := 0; tokens.Scan(); {
		key := tokens.Text()
		if key == "]" && len(open) > 0 {
			if len(open) == 2 && open[0] == "graph" {
				if err := n.addGMLItem(open[1], item); err != nil {
					return err
				}
				item = item[:0]
			}
			open = open[:len(open)-1]
			continue
		}
		switch tokens.Scan(); {
		case tokens.Text() == "[":
			if open = append(open, strings.ToLower(key)); len(open) == 1 && open[0] == "graph" {
				if graphs++; graphs > 1 {
					n.note(onlyTheFirst)
					return nil
				}
			}
		case len(open) == 2 && open[0] == "graph":
			item = append(item, attribute{key, html.UnescapeString(unquote(tokens.Text()))})
		}
	}
	if len(open) > 0 {
		return cmp.Or(tokens.Err(), io.ErrUnexpectedEOF)
	}
	return tokens.Err()
}

func (n *network) addGMLItem(kind string, item []attribute) error {
	take := func(name string) (value string) {
		if i := slices.IndexFunc(item, func(a attribute) bool { return a.name == name }); i >= 0 {
			value = item[i].value
			item = slices.Delete(item, i, i+1)
		}
		return value
	}
	switch kind {
	case "node":
		id := take("id")
		return n.addNode(id, item...)
	case "edge":
		return n.addEdge(take("source"), take("target"))
	}
	return nil
}

func unquote(token string) string { return strings.TrimSuffix(strings.TrimPrefix(token, `"`), `"`) }

// scanToken splits at white space, but keeps a text in quotes whole. In GML a
// bracket is a token too, and # begins a comment.
func scanToken(gml bool) bufio.SplitFunc {
	const space = " \t\r\n"
	return func(data []byte, atEOF bool) (advance int, token []byte, err error) {
		rest := bytes.TrimLeft(data, space)
		for gml && len(rest) > 0 && rest[0] == '#' && bytes.ContainsAny(rest, "\r\n") {
			rest = bytes.TrimLeft(rest[bytes.IndexAny(rest, "\r\n"):], space)
		}
		skipped, end := len(data)-len(rest), -1
		switch {
		case len(rest) == 0 || gml && rest[0] == '#':
			return skipped, nil, nil
		case rest[0] == '"':
			if closing := bytes.IndexByte(rest[1:], '"'); closing >= 0 {
				end = closing + 2
			}
		case gml:
			if end = bytes.IndexAny(rest, space+`[]"`); end == 0 {
				end = 1
			}
		default:
			end = bytes.IndexAny(rest, space)
		}
		if end < 0 {
			if !atEOF {
				return skipped, nil, nil
			}
			end = len(rest)
		}
		return skipped + end, rest[:end], nil
	}
}
