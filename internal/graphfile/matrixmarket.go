package graphfile

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/crawlsample/crawlsample/internal/table"
	"github.com/crawlsample/crawlsample/internal/textvalue"
)

// readMatrixMarket reads a sparse matrix: its rows, columns and number of
// entries, and then the entries. One that is not square is a bipartite graph.
func readMatrixMarket(n *network) error {
	if banner, _, _ := strings.Cut(n.Start, "\n"); strings.Contains(strings.ToLower(banner), " array") {
		return errors.New("it is a dense Matrix Market file; save it as a sparse one, in coordinate form")
	}
	add, declared, entries := n.add, -1, 0
	err := table.Lines(n.File, func(line int, words [][]byte) (err error) {
		switch {
		case words[0][0] == '%':
			return nil
		case len(words) < 2 || !textvalue.IsDigits(words[0]) || !textvalue.IsDigits(words[1]) || declared < 0 && (len(words) != 3 || !textvalue.IsDigits(words[2])):
			return n.ErrorAt(line, "a Matrix Market file has a line of three sizes, and then a row and a column on each line")
		case declared < 0:
			if declared, err = strconv.Atoi(string(words[2])); string(words[0]) != string(words[1]) {
				add = table.WithSides(add)
				n.note("the matrix is not square, so its rows are the nodes left:1 to left:%s and its columns right:1 to right:%s", words[0], words[1])
			}
			return err
		}
		if entries++; len(words) == 3 {
			if value, err := strconv.ParseFloat(string(words[2]), 64); err == nil && value == 0 {
				return nil
			}
		}
		return add(words[0], words[1])
	})
	if err == nil && entries < declared {
		return fmt.Errorf("it declares %d entries and has %d, so it is cut off or lacks its line of sizes", declared, entries)
	}
	return err
}
