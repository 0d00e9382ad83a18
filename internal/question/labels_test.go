package question_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/question"
	"github.com/crawlsample/crawlsample/internal/testenv"
)

func TestASheetsWeightsOnASiteWithAFieldOfThatName(t *testing.T) {
	site := question.Schema{Fields: map[string]adapters.Type{"weight": adapters.Number}}
	for text, want := range map[string]float64{
		"id,degree,weight,label\na,3,0.5,yes\nb,2,1.5,no\n": 0.5,
		"id,weight,label\na,70,yes\nb,81,no\n":              1,
	} {
		path := filepath.Join(t.TempDir(), "labels.csv")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		labels, err := question.ReadLabels(path, site, func(columns, _ []string) ([]string, error) { return columns, nil })
		if err != nil || labels.Rows[0].Weight != want {
			t.Errorf("%q: got %+v and %v", text, labels, err)
		}
	}
}

// drawn is a row of a sheet.
type drawn struct{ order, id, followers int }

// readDrawn lets arrange sort 300 random rows, labels those that filled picks by
// their new position, and reads the sheet.
func readDrawn(t *testing.T, header string, arrange func(a, b drawn) int, filled func(position int, row drawn) bool) (*question.Labels, error) {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 1))
	rows := make([]drawn, 300)
	for i := range rows {
		id := random.IntN(2000)
		rows[i] = drawn{i + 1, id, id * 7919 % 500}
	}
	slices.SortStableFunc(rows, arrange)
	for i, row := range rows {
		header += fmt.Sprintf("\n%d,%d,2,%d,", row.id, row.followers, row.order)
		if filled(i, row) {
			header += "yes"
		}
	}
	site := question.Schema{Fields: map[string]adapters.Type{"followers": adapters.Number}}
	return question.ReadLabels(testenv.File(t, "labels.csv", header), site, func(_, _ []string) ([]string, error) { return []string{"label"}, nil })
}

func TestOnlyARandomSampleOfASheetIsUsed(t *testing.T) {
	const numbered, unnumbered = "id,followers,Weight,Draw order,label", "id,followers,WEIGHT,remark,label"
	asDrawn, byFollowers := func(_, _ drawn) int { return 0 }, func(a, b drawn) int { return b.followers - a.followers }
	topHalf := func(position int, _ drawn) bool { return position < 150 }
	firstDrawn := func(_ int, row drawn) bool { return row.order <= 150 }
	for _, header := range []string{numbered, unnumbered} {
		for _, arrange := range []func(a, b drawn) int{asDrawn, byFollowers} {
			labels, err := readDrawn(t, header, arrange, firstDrawn)
			if err != nil {
				t.Fatal(err)
			}
			total := 0.0
			for _, row := range labels.Rows {
				total += row.Weight
			}
			if total != 2*float64(labels.Filled) || labels.Filled+labels.Blank != 300 || header == numbered && labels.Filled != 150 {
				t.Errorf("%s: %d rows filled and %d blank, with a weight of %v", header, labels.Filled, labels.Blank, total)
			}
		}
		for name, filled := range map[string]func(int, drawn) bool{
			"half":       topHalf,
			"nearly all": func(position int, _ drawn) bool { return position < 285 },
		} {
			if _, err := readDrawn(t, header, byFollowers, filled); !adapters.IsBadInput(err) || !strings.Contains(err.Error(), "no random sample") {
				t.Errorf("%s, sorted and %s filled: got %v", header, name, err)
			}
		}
	}
}

func TestRowsThatWereDeletedLeaveGaps(t *testing.T) {
	path := testenv.File(t, "labels.csv", "id,draw_order,label\na,9,yes\nb,2,yes\nc,5,no\n")
	_, err := question.ReadLabels(path, question.Schema{}, func(columns, _ []string) ([]string, error) { return columns, nil })
	if !adapters.IsBadInput(err) || !strings.Contains(err.Error(), "5 of the rows 2 to 9") {
		t.Errorf("got %v", err)
	}
}
