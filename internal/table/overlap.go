package table

import (
	"maps"
	"math"

	"github.com/cespare/xxhash/v2"
)

// overlap says how far two columns hold the same ids.
type overlap struct {
	ends ends
	// score is |A∩B|²/|A∪B|: the number of shared ids, times their share of all.
	score float64
	// byChance is set if all that is shared is small numbers, as any counts are.
	byChance bool
}

// smallNumber is the first number that two columns seldom share by chance.
const smallNumber = 1000

// sketch is a sample of a column's distinct cells: those whose hash is at most
// limit. Each is marked if it is a small number.
type sketch struct {
	cells map[uint64]bool
	limit uint64
}

func (k *sketch) add(cell []byte) {
	const mostKept = 4096
	if hash := xxhash.Sum64(cell); hash <= k.limit && len(cell) > 0 && missingID(cell) == notMissing {
		k.cells[hash] = len(cell) <= len("999") && isDigits(cell)
		for len(k.cells) > mostKept {
			k.limit /= 2
			maps.DeleteFunc(k.cells, func(hash uint64, _ bool) bool { return hash > k.limit })
		}
	}
}

// isConstantNumber reports whether the column is a weight that is always the same.
func (k *sketch) isConstantNumber() bool {
	for _, small := range k.cells {
		return small && len(k.cells) == 1
	}
	return false
}

// overlaps compares each pair of some columns over the whole file, since the
// first rows of a large graph share next to nothing.
func (l *edgeLayout) overlaps(s *source, columns []int, usual ends) ([]overlap, error) {
	whole, err := s.again()
	if err != nil {
		return nil, err
	}
	defer whole.stop()
	sketches := make([]sketch, len(columns))
	for i := range sketches {
		sketches[i] = sketch{map[uint64]bool{}, math.MaxUint64}
	}
	for r := whole.from(l.firstLine, l.separator); r.scan(); {
		for i, column := range columns {
			if column < len(r.cells) && !r.repeats(l.header) {
				sketches[i].add(r.cells[column])
			}
		}
	}
	ignored := func(i int) bool { return columns[i] > max(usual[0], usual[1]) && sketches[i].isConstantNumber() }
	var pairs []overlap
	for j := range columns {
		for i := range j {
			if !ignored(i) && !ignored(j) {
				pairs = append(pairs, compare(ends{columns[i], columns[j]}, sketches[i], sketches[j]))
			}
		}
	}
	return pairs, whole.err
}

func compare(e ends, a, b sketch) overlap {
	o := overlap{ends: e, byChance: true}
	if a.limit > b.limit {
		a, b = b, a
	}
	shared, all := 0.0, float64(len(a.cells))
	for hash, small := range b.cells {
		if _, inBoth := a.cells[hash]; inBoth {
			shared, o.byChance = shared+1, o.byChance && small
		} else if hash <= a.limit {
			all++
		}
	}
	o.score = shared * shared / max(all, 1) * (math.MaxUint64 / float64(a.limit))
	return o
}
