package graphfile

import (
	"strings"

	"github.com/crawlsample/crawlsample/internal/table"
)

// readAdjacencyList reads networkx's lines of a node and its neighbors, which
// may also be parted by commas.
func readAdjacencyList(n *network) error {
	return table.Lines(n.File, func(_ int, words [][]byte) error {
		var ids []string
		for _, word := range words {
			if strings.HasPrefix(string(word), "#") {
				break
			}
			ids = append(ids, strings.FieldsFunc(string(word), func(r rune) bool { return r == ',' && (len(words) == 1 || word[len(word)-1] == ',') })...)
		}
		if len(ids) == 0 {
			return nil
		}
		source := strings.TrimSuffix(ids[0], ":")
		n.nodes.Row(source)
		for _, id := range ids[1:] {
			if err := n.add([]byte(source), []byte(id)); err != nil {
				return err
			}
		}
		return nil
	})
}
