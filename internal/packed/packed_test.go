package packed_test

import (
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
