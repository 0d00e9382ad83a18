package graph

import (
	"cmp"
	"math/bits"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/crawlsample/crawlsample/internal/packed"
)

// idList holds ids in order: small numbers first, then all others, each kind
// by length and then by bytes. Finding one therefore needs no table.
type idList struct {
	packed.List
	numbers int // how many are small numbers
}

func compareIDs(a, b string) int {
	if len(a) != len(b) {
		return cmp.Compare(len(a), len(b))
	}
	return strings.Compare(a, b)
}

// smallNumber reads an id of up to eight digits that strconv would print the
// same way, so that "7" and "007" stay different ids.
func smallNumber[Text string | []byte](id Text) (value int32, ok bool) {
	if len(id) == 0 || len(id) > 8 || id[0] == '0' && len(id) > 1 {
		return 0, false
	}
	for i := range len(id) {
		digit := id[i] - '0'
		if digit > 9 {
			return 0, false
		}
		value = value*10 + int32(digit)
	}
	return value, true
}

func (l *idList) find(id string) (int32, bool) {
	low, high := l.numbers, l.Len()
	if value, ok := smallNumber(id); ok && l.numbers > 0 {
		first, _ := smallNumber(l.At(0))
		last, _ := smallNumber(l.At(l.numbers - 1))
		if int(last-first) == l.numbers-1 {
			return value - first, first <= value && value <= last
		}
		// Distinct sorted numbers rise by at least one a place.
		low, high = max(0, l.numbers-1-int(last-value)), min(l.numbers, int(value-first)+1)
	}
	i, found := sort.Find(max(0, high-low), func(i int) int { return compareIDs(id, l.At(low+i)) })
	return int32(low + i), found
}

func (l *idList) appendNumber(value int) {
	var digits [20]byte
	l.Append(strconv.AppendInt(digits[:0], int64(value), 10))
	l.numbers++
}

// countingIDs names n nodes "0", "1" and so on.
func countingIDs(n int) *idList {
	ids := new(idList)
	ids.Reserve(n * len(strconv.Itoa(n)))
	for i := range n {
		ids.appendNumber(i)
	}
	return ids
}

// idCoder gives each id a code while edges are read. A small number is its own
// code and costs one bit; any other id is hashed and gets a negative code.
type idCoder struct {
	seen  []uint64
	texts packed.Set
	// queued ids are hashed together, and their codes then put in places.
	queued packed.List
	places []*int32
}

// batchSize is enough to overlap the waits for memory, which are most of the
// cost of a large hash table.
const batchSize = 256

// code sets *place, by the time that flush has been called.
func (c *idCoder) code(id []byte, place *int32) {
	value, ok := smallNumber(id)
	if !ok {
		c.queued.Append(id)
		if c.places = append(c.places, place); len(c.places) == batchSize {
			c.flush()
		}
		return
	}
	word := int(value >> 6)
	if word >= len(c.seen) {
		c.seen = append(c.seen, make([]uint64, word+1-len(c.seen))...)
	}
	c.seen[word] |= 1 << (value & 63)
	*place = value
}

func (c *idCoder) flush() {
	c.texts.Warm(len(c.places), c.queued.At)
	for i, place := range c.places {
		*place = ^int32(c.texts.Add([]byte(c.queued.At(i))))
	}
	c.queued, c.places = packed.List{}, c.places[:0]
	c.queued.Reserve(16 * batchSize)
}

// number sorts the ids, and replaces each code by its node's number.
func (c *idCoder) number(blocks [][]int32) *idList {
	c.flush()
	ids := new(idList)
	before := make([]int32, len(c.seen))
	for i, word := range c.seen {
		before[i] = int32(ids.Len())
		for ; word != 0; word &= word - 1 {
			ids.appendNumber(i<<6 + bits.TrailingZeros64(word))
		}
	}
	nodeOfText := c.appendTexts(ids)
	for _, block := range blocks {
		for i, code := range block {
			if code < 0 {
				block[i] = nodeOfText[^code]
			} else {
				block[i] = before[code>>6] + int32(bits.OnesCount64(c.seen[code>>6]&(1<<(code&63)-1)))
			}
		}
	}
	return ids
}

func (c *idCoder) appendTexts(ids *idList) (nodeOfText []int32) {
	order := make([]int32, c.texts.Len())
	size := 0
	for i := range order {
		order[i] = int32(i)
		size += len(c.texts.At(i))
	}
	slices.SortFunc(order, func(a, b int32) int { return compareIDs(c.texts.At(int(a)), c.texts.At(int(b))) })
	ids.Reserve(size)
	nodeOfText = make([]int32, len(order))
	for _, text := range order {
		nodeOfText[text] = int32(ids.Len())
		ids.Append([]byte(c.texts.At(int(text))))
	}
	return nodeOfText
}
