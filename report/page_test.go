package report

import (
	"encoding/xml"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/cache"
	"github.com/crawlsample/crawlsample/estimators/weights"
	"github.com/crawlsample/crawlsample/poll"
)

func TestThePageAndTheDepositNameNoIndividual(t *testing.T) {
	r := fixture()
	r.Samples = []poll.Account{{ID: "sampled.example"}}
	// After a full count no group is thin, but one may still be a single person.
	r.Estimates = append(r.Estimates, poll.Row{Kind: poll.KindSize, Group: "bob.example", Interval: around(1, 0)})
	r.Estimates = append(r.Estimates, poll.Row{Kind: poll.KindFraction, Expr: "bot", Group: "ja", Thin: true, Answers: &poll.Answers{Answered: 25}})
	for _, row := range r.Estimates {
		r.Deposit = append(r.Deposit, poll.DepositTable{Estimate: row, Rows: []weights.Pooled{{Value: 1, Replicates: []float64{2}}}})
	}
	page := written(t, func(w io.Writer) error { return HTML(w, Run{Result: r}) })
	deposit := written(t, func(w io.Writer) error { return Deposit(w, r) })
	for _, f := range Figures(Run{Result: r}) {
		page += written(t, f.SVG) + written(t, f.CSV)
	}
	for _, name := range []string{"ann.example", "bob.example", "sampled.example"} {
		if strings.Contains(page+deposit, name) {
			t.Errorf("%s is named", name)
		}
	}
	if !strings.Contains(page, "to publish: 2.") || !strings.Contains(page, "ja<small>too thin") ||
		!strings.Contains(deposit, ",en,") || !strings.Contains(deposit, `"'=cmd`) {
		t.Errorf("a group is missing, uncounted or unguarded:\n%s", deposit)
	}
}

func TestThePageGoesFromTheAnswerToTheDiagnostics(t *testing.T) {
	wantInOrder(t, written(t, func(w io.Writer) error { return HTML(w, Run{Result: study()}) }),
		"Partial: these", "<h1>Nuclear power</h1>", "<h2>In favour</h2>", "31.0%", "model-labelled", "Over time", "What has changed", "Who is covered",
		"How good the model is", "Methods", "(Nobody 2020)", "14,000 pages", "m-7b", "agrees with the labels for 90.0%", "You code data.", "Diagnostics")
}

func TestFiguresAreSavedAsSVGAndCSV(t *testing.T) {
	for _, r := range []*poll.Result{fixture(), study()} {
		for _, f := range Figures(Run{Result: r}) {
			var drawing struct {
				Texts  []string   `xml:"text"`
				Dots   []struct{} `xml:"circle"`
				Lines  []struct{} `xml:"polyline"`
				Script []string   `xml:"script"`
			}
			svg := written(t, f.SVG)
			if err := xml.Unmarshal([]byte(svg), &drawing); err != nil || len(drawing.Texts) < 4 || len(drawing.Lines) < 3 || drawing.Script != nil ||
				strings.Contains(svg, "var(") || strings.Contains(svg, "NaN") {
				t.Errorf("%s: %v in\n%s", f.Name, err, svg)
			}
		}
	}
	wantInOrder(t, written(t, func(w io.Writer) error { return Numbers(w, Figures(Run{Result: study()})) }),
		"figure,title,label,value,low,high,note", "In favour,0.31,0.27,0.35,", ",model-labelled", "trend,In favour · by month created,2026-02,0.3,", `"label yes, model no",0.05,,,`)
	wantInOrder(t, written(t, func(w io.Writer) error { return Numbers(w, Figures(Run{Result: fixture()})) }), `,"'=cmd`)
}

func TestThePageOfAnEmptyRunSaysSo(t *testing.T) {
	r := &poll.Result{Estimates: []poll.Row{{Kind: poll.KindSize, Interval: unknownInterval()}}, Detail: &poll.Detail{}}
	page := written(t, func(w io.Writer) error { return HTML(w, Run{Result: r}) })
	if !strings.Contains(page, "no estimate") || strings.Contains(page, "NaN") {
		t.Error(page)
	}
}

func TestASavedRunGivesTheSamePage(t *testing.T) {
	dir, run := t.TempDir(), Run{Name: "a site", Command: "crawlsample estimate demo", Result: fixture()}
	if _, err := LastRun(dir); !adapters.IsBadInput(err) {
		t.Errorf("an empty folder gives %v", err)
	}
	if err := run.Save(dir); err != nil {
		t.Fatal(err)
	}
	back, err := LastRun(dir)
	if err != nil {
		t.Fatal(err)
	}
	run.Sent = run.Result.Cost.Requests
	if written(t, func(w io.Writer) error { return HTML(w, back) }) != written(t, func(w io.Writer) error { return HTML(w, run) }) {
		t.Error("the page changed on its way through the folder")
	}
	run.Result.Cost.Requests = 6
	if err := run.Save(dir); err != nil {
		t.Fatal(err)
	}
	if again, err := LastRun(dir); err != nil || again.Sent != 1010 {
		t.Errorf("two runs sent %d requests, %v", again.Sent, err)
	}
	saved, _ := cache.Results(dir)
	if err := os.Truncate(saved[0], 100); err != nil {
		t.Fatal(err)
	}
	if _, err := LastRun(dir); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("a cut file gives %v", err)
	}
}
