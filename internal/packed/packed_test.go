package packed_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/crawlsample/crawlsample/internal/packed"
)

func TestSetNumbersEachStringOnce(t *testing.T) {
	var set packed.Set
	text := func(i int) string { return strings.TrimPrefix(strconv.Itoa(i), "0") }
	for range 2 {
		for i := range 300_000 {
			if number := set.Add([]byte(text(i))); number != i || set.At(i) != text(i) {
				t.Fatalf("%q has the number %d", text(i), number)
			}
		}
	}
	if set.Len() != 300_000 {
		t.Errorf("%d strings", set.Len())
	}
}

func TestArrayGrowsAcrossBlocks(t *testing.T) {
	var array packed.Array[int]
	var want []int
	for i := range 3000 {
		array.Append(i)
		want = append(want, i)
	}
	first := array.At(0)
	*array.Reach(5999), *first = 7, -1
	want = append(want, make([]int, 3000)...)
	want[5999], want[0] = 7, -1
	if !slices.Equal(slices.Collect(array.All()), want) || array.Len() != 6000 || array.Get(5999) != 7 || array.Get(1<<20) != 0 {
		t.Error("the array differs from a slice")
	}
}
