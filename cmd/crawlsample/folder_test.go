package main

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/crawlsample/crawlsample/cache"
	"github.com/crawlsample/crawlsample/estimators/weights"
	"github.com/crawlsample/crawlsample/report"
)

// Release 0.1 wrote all of testdata/release-0.1 but the site file. The site was a ring
// of 12 pages with two chords.
func TestAFolderOfTheFirstReleaseOpensWhole(t *testing.T) {
	u := newUser(t)
	if err := os.CopyFS(u.dir, os.DirFS(filepath.Join("testdata", "release-0.1"))); err != nil {
		t.Fatal(err)
	}
	got, want := decode[map[string]any](t, u.run("cache", "stats", "crawl", "--json")), decode[map[string]any](t, u.read("stats.json"))
	if got["bytes"] = want["bytes"]; !reflect.DeepEqual(got, want) {
		t.Errorf("the stats are %v, want %v", got, want)
	}
	if got := u.run("cache", "export", "crawl"); got != u.read("export.csv") {
		t.Errorf("the export is\n%s", got)
	}
	if page := u.run("report", "crawl"); !strings.Contains(page, "33.33%") || !strings.Contains(page, "crawlsample 0.1.0") {
		t.Error("the report lacks the release's result")
	}
	result := u.estimate("site.yaml", "--dir", "crawl", "--offline", "--fraction", "degree>2")
	if share, size := result.Estimates[0], result.Estimates[1]; !holds(share, 1.0/3) || size.Low != 12 || size.High != 12 || result.Cost.Requests != 0 {
		t.Errorf("the stored pages give %+v and %+v", share, size)
	}
}

func TestAFolderKeepsEachStudysSampleAndASampleReplacesNoReport(t *testing.T) {
	u := newUser(t)
	u.serveDemoSite()
	dir := filepath.Join(u.dir, "crawl")
	var runs []report.Run
	var shares []float64
	for _, seed := range []string{"1", "2"} {
		shares = append(shares, float64(u.estimate("demo.yaml", "--dir", "crawl", "--budget", "300", "--fraction", "bot", "--seed", seed).Estimates[0].Value))
		run, err := report.LastRun(dir)
		if err != nil {
			t.Fatal(err)
		}
		runs = append(runs, run)
	}
	page := u.run("report", "crawl")
	u.run("sample", "demo.yaml", "--dir", "crawl", "-n", "5")
	if u.run("report", "crawl") != page {
		t.Error("sample has changed the report")
	}
	for i, run := range runs {
		stored, err := cache.ReadSample(dir, run.Samples.Listed)
		if err != nil {
			t.Fatal(err)
		}
		bots := make([]float64, len(stored.Accounts))
		for k, account := range stored.Accounts {
			if account.Fields.Get("bot").Bool {
				bots[k] = 1
			}
		}
		again, row := stored.Share(bots), run.Result.Estimates[0]
		if !nearly(again, weights.Between(shares[i], float64(row.Low), float64(row.High))) {
			t.Errorf("the stored sample of run %d gives %+v, want %+v", i+1, again, row.Interval)
		}
	}
}

func nearly(a, b weights.Estimate) bool {
	return floats.EqualApprox([]float64{a.Value, a.Low, a.High}, []float64{b.Value, b.Low, b.High}, 1e-9)
}
