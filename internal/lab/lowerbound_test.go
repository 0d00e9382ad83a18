package lab_test

import (
	"bytes"
	"encoding/json"
	"math"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/graph"
	"github.com/crawlsample/crawlsample/internal/lab"
)

func smallLowerBound() lab.LowerBoundOptions {
	o := lab.DefaultLowerBound()
	o.Nodes, o.MixingTimes, o.Degrees, o.Runs = 12_000, []int{24}, []int{16}, 60
	return o
}

func TestLowerBoundHolds(t *testing.T) {
	o := smallLowerBound()
	o.Graphs = []lab.NamedGraph{{Name: "square", Graph: graph.FromEdges(4, [][2]int32{{0, 1}, {1, 2}, {2, 3}, {3, 0}})}}
	report, err := lab.LowerBound(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	var text bytes.Buffer
	var got struct {
		Facts         []map[string]float64
		Curves, Costs []map[string]any
	}
	if err := report.WriteJSON(&text); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(text.Bytes(), &got); err != nil {
		t.Fatal(err)
	}
	if len(got.Facts) != 3 || len(got.Curves) != 8*len(o.Methods) || len(got.Costs) != 4 {
		t.Fatalf("%d facts, %d points and %d costs", len(got.Facts), len(got.Curves), len(got.Costs))
	}
	within := func(value, want, factor float64) bool { return value < want*factor && value > want/factor }

	for _, row := range got.Facts {
		// A star adds c·T + 1 nodes and as many edges, and holds a walk for 2·c·T steps.
		c := row["c"]
		added := c + 1.0/24
		if !within(row["node_ratio"], 1+added, 1.1) || !within(row["degree_ratio"], 16*(1+added)/(16+2*added), 1.1) ||
			!within(row["mixing_g"], 24, 1.25) || !within(row["mixing_ratio"], max(1, 2*c), 1.4) {
			t.Errorf("facts: %v", row)
		}
	}
	for _, row := range got.Curves {
		scale, right := row["scaled_downloads"].(float64), row["told_apart"].(float64)
		if right > row["ceiling"].(float64)+0.12 || scale == 8 && right < 0.7 {
			t.Errorf("telling: %v", row)
		}
		if blind := row["met_no_star"].(float64); row["method"] == "reweighted" && math.Abs(blind-math.Exp(-scale)) > 0.2 {
			t.Errorf("one download in T·d should meet a star: %v", row)
		}
	}
	for _, row := range got.Costs {
		inStars, decorated := row["in_stars"].(float64)
		if !within(row["ratio"].(float64), 0.9, 1.5) || decorated && math.Abs(inStars-0.5) > 0.2 {
			t.Errorf("cost: %v", row)
		}
	}
}

func TestLowerBoundRefusesWhatCannotBeBuilt(t *testing.T) {
	for name, spoil := range map[string]func(*lab.LowerBoundOptions){
		"a matching larger than a half": func(o *lab.LowerBoundOptions) { o.MixingTimes = []int{7} },
		"sparse halves":                 func(o *lab.LowerBoundOptions) { o.Degrees = []int{2} },
		"a small graph":                 func(o *lab.LowerBoundOptions) { o.Nodes = 1000 },
		"a huge graph":                  func(o *lab.LowerBoundOptions) { o.Nodes = math.MaxInt32 },
		"no stars":                      func(o *lab.LowerBoundOptions) { o.Stars = math.NaN() },
		"no runs":                       func(o *lab.LowerBoundOptions) { o.Runs = 0 },
		"no degrees":                    func(o *lab.LowerBoundOptions) { o.Degrees = nil },
	} {
		o := smallLowerBound()
		spoil(&o)
		if _, err := lab.LowerBound(t.Context(), o); !adapters.IsBadInput(err) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
