package bench

import (
	"math"
	"testing"

	"github.com/crawlsample/crawlsample/estimators"
	"github.com/crawlsample/crawlsample/estimators/weights"
)

func near(got, want float64) bool { return math.Abs(got-want) < 1e-9 }

func sizeAnswer(pages int, ok bool, value, low, high float64) answer {
	a := answer{pages: pages, sound: [taskCount]bool{Size: ok}}
	a.byTask[Size] = weights.Estimate{Value: value, Low: low, High: high}
	return a
}

func TestACellCountsMissesAndLowerBounds(t *testing.T) {
	nan := math.NaN()
	c := &Cell{Key: Key{Task: Size}}
	c.scoreOurs(estimators.Auto.Name, Truth{Size: 100}, []answer{
		sizeAnswer(1, true, 100, 50, 200),
		sizeAnswer(1, true, 200, 150, 600),
		sizeAnswer(1, false, 50, 20, 80),
		sizeAnswer(1, true, nan, 25, nan),
	})
	if want := (Tally{Runs: 4, OK: 3, Misses: 2, SilentMisses: 1, Unanswered: 1}); c.Tally != want {
		t.Errorf("got %+v, want %+v", c.Tally, want)
	}
	// The errors are 0, 1, −1 and −2 times ln 2.
	if !near(c.Ours.RMSE, math.Ln2*math.Sqrt(1.5)) || !near(c.Ours.Bias, -math.Ln2/2) || !near(c.HalfWidth, math.Ln2) {
		t.Errorf("got %+v and a half-width of %v", c.Ours, c.HalfWidth)
	}
}

func TestGainIsAGeometricMeanOverTheBestOfEachCell(t *testing.T) {
	cell := func(graph string, ours float64, published ...float64) *Cell {
		c := &Cell{Key: Key{Graph: graph}, Ours: Score{RMSE: ours}}
		for _, rmse := range published {
			c.Published = append(c.Published, Score{RMSE: rmse})
		}
		return c
	}
	cs := Cells{cell("a", 1, 9, 4), cell("b", 2, 1, 5), cell("a", 1, 1), cell("b", 1, 2)}
	if worst := cs.Worst(); !near(cs.Gain(), 2) || worst[0].Graph != "b" || !near(worst.Gain(), 1) {
		t.Errorf("a gain of %v, and %v on %s", cs.Gain(), worst.Gain(), worst[0].Graph)
	}
}

func TestPagesToHalve(t *testing.T) {
	// The margin falls as 1/√pages, so half of it takes four times the pages.
	var answers []answer
	for _, pages := range []int{1000, 3000, 6000} {
		answers = append(answers, sizeAnswer(pages, true, 1, 1, math.Exp(1/math.Sqrt(float64(pages)))))
	}
	if got := pagesToHalve(Size, answers); math.Abs(got-4000) > 1e-6 {
		t.Errorf("got %v, want 4000", got)
	}
	if got := pagesToHalve(Size, answers[1:]); !math.IsInf(got, 1) {
		t.Errorf("got %v for a margin that never halves", got)
	}
	if got := pagesToHalve(Size, []answer{sizeAnswer(1, true, math.NaN(), 1, math.NaN())}); !math.IsNaN(got) {
		t.Errorf("got %v without a margin", got)
	}
}
