package report

import (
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
	if written(t, func(w io.Writer) error { return HTML(w, back) }) != written(t, func(w io.Writer) error { return HTML(w, run) }) {
		t.Error("the page changed on its way through the folder")
	}
	saved, _ := cache.Results(dir)
	if err := os.Truncate(saved[0], 100); err != nil {
		t.Fatal(err)
	}
	if _, err := LastRun(dir); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("a cut file gives %v", err)
	}
}
