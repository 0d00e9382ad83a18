package lab

import (
	"encoding/json"
	"io"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/crawlsample/crawlsample/internal/graph"
	"github.com/crawlsample/crawlsample/overlay"
)

// numbersOf returns one column of a report's table, by the text in its first.
func numbersOf(t *testing.T, report *Report, table, column string) map[string]float64 {
	t.Helper()
	numbers := map[string]float64{}
	for _, candidate := range report.Tables {
		if candidate.Key == table {
			for _, row := range candidate.Rows {
				numbers[row[0].text] = row[candidate.position(column)].number
			}
		}
	}
	if len(numbers) == 0 {
		t.Fatalf("no table %s", table)
	}
	return numbers
}

func TestMixingOnAStarBesideAnEdge(t *testing.T) {
	g := graph.FromEdges(7, [][2]int32{{0, 1}, {0, 2}, {0, 3}, {0, 4}, {5, 6}})
	// The center has no quantum to give, so RWD leaves each edge at 1/rho.
	report, err := Mixing(t.Context(), g, overlay.Config{Rho: 8, Quantum: 0.75}, 1)
	if err != nil {
		t.Fatal(err)
	}
	slems, times := numbersOf(t, report, "chains", "slem"), numbersOf(t, report, "chains", "mixing_time")
	for chain, slem := range map[string]float64{"simple": 1, "max-degree": 0.75, "metropolis": 0.75, "rwd": 0.875} {
		if want := math.Ceil(math.Log(4*5) / (1 - slem)); math.Abs(slems[chain]-slem) > 1e-9 || times[chain] != want {
			t.Errorf("%s: SLEM %g and time %g, want %g and %g", chain, slems[chain], times[chain], slem, want)
		}
	}
	if notes := strings.Join(report.Notes, " "); !strings.Contains(notes, "other 2 nodes") || !strings.Contains(notes, "bipartite") {
		t.Errorf("notes: %s", notes)
	}
}

func TestDrawnEndsFollowTheDistribution(t *testing.T) {
	const walks = 200_000
	want := []float64{0, 0.5, 0, 0.1, 0.4, 0}
	for node, share := range drawEnds(want, walks, rand.New(rand.NewPCG(1, 1))) {
		if math.Abs(share-want[node]) > 4*math.Sqrt(want[node]*(1-want[node])/walks) {
			t.Errorf("node %d has %g", node, share)
		}
	}
}

func TestRWDExperiments(t *testing.T) {
	report, err := RWD(t.Context(), RWDOptions{Config: overlay.Config{Quantum: overlay.DefaultQuantum}, Nodes: 2000, Rounds: 4, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	steps := numbersOf(t, report, "costs", "steps")
	if !(2*steps["levelled"] <= steps["rwd"] && steps["rwd"] < steps["metropolis"] && steps["metropolis"] < steps["max-degree"]) {
		t.Errorf("steps %v", steps)
	}
	// Each chain's last row is its longest walk. A share of 50·n uniform draws has
	// the standard deviation 1/(n·√50).
	for chain, deviation := range numbersOf(t, report, "uniformity", "deviation") {
		if uniform := math.Abs(deviation*2000*math.Sqrt(50)-1) < 0.05; uniform == (chain == "simple") {
			t.Errorf("%s: standard deviation %g", chain, deviation)
		}
	}
	var out strings.Builder
	if err := report.WriteJSON(&out); err != nil || !json.Valid([]byte(out.String())) {
		t.Errorf("JSON: %v", err)
	}
	if err := report.WriteHTML(io.Discard); err != nil {
		t.Error(err)
	}
}
