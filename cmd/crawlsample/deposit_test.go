package main

import (
	"encoding/csv"
	"math"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/crawlsample/crawlsample/demo"
	"github.com/crawlsample/crawlsample/internal/testenv"
	"github.com/crawlsample/crawlsample/poll"
)

// serveDemoSite gives the user demo.yaml, for a small demo site.
func (u user) serveDemoSite() {
	network := demo.Generate(demo.Options{Accounts: 30_000})
	server, err := network.Serve(0)
	if err != nil {
		u.Fatal(err)
	}
	u.Cleanup(func() { _ = server.Close() })
	u.write("demo.yaml", server.SiteFile())
}

func pythonWithPandas(t *testing.T) string {
	for _, python := range []string{"python3", "/usr/bin/python3"} {
		if exec.CommandContext(t.Context(), python, "-c", "import pandas, scipy").Run() == nil {
			return python
		}
	}
	testenv.Missing(t, "Python with pandas and SciPy")
	return ""
}

func TestPandasReproducesEveryIntervalFromTheDeposit(t *testing.T) {
	python, u := pythonWithPandas(t), newUser(t)
	u.serveDemoSite()
	result := u.estimate("demo.yaml", "--budget", "800", "--deposit", "deposit.csv", "--by", "lang", "--mean", "post_count",
		"--fraction", "bot", "--fraction", `tagged(posts, "#BanCars")`, "--fraction", "followers < 0")
	if deposit := u.read("deposit.csv"); strings.Contains(deposit, "user") {
		t.Error("the deposit names an account")
	}
	script := exec.CommandContext(t.Context(), python, filepath.Join(testenv.Root(t), "examples", "reproduce.py"), filepath.Join(u.dir, "deposit.csv"))
	output, err := script.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	table, err := csv.NewReader(strings.NewReader(string(output))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range result.Estimates {
		at := slices.IndexFunc(table, func(r []string) bool { return r[0] == string(row.Kind) && r[1] == row.Expr && r[3] == row.Group })
		if at < 0 {
			// The whole population's size and degree may have an estimator that is no weighted sum.
			if row.Expr != "" && !row.Thin {
				t.Errorf("the deposit lacks %+v", row)
			}
			continue
		}
		for i, want := range []poll.Number{row.Value, row.Low, row.High} {
			if got, err := strconv.ParseFloat(table[at][4+i], 64); err != nil || math.Abs(got-float64(want)) > 1e-9*max(1, got) {
				t.Errorf("pandas gives %v, want %+v", table[at], row.Interval)
				break
			}
		}
	}
}
