package texttable

import (
	"slices"
	"testing"
)

func TestWideCharactersKeepTheColumns(t *testing.T) {
	got := Lines([][]string{{"日本語", "1", "thin"}, {"en\x1b", "200"}}, 1)
	if want := []string{"  日本語    1  thin", "  en\ufffd     200"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
