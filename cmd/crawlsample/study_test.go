package main

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/crawlsample/crawlsample/demo"
	"github.com/crawlsample/crawlsample/internal/testenv"
	"github.com/crawlsample/crawlsample/poll"
	"github.com/crawlsample/crawlsample/report"
)

// script runs one of the repository's scripts in the user's folder.
func (u user) script(program, path string, args ...string) string {
	u.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(u.Context(), program, append([]string{filepath.Join(testenv.Root(u), path)}, args...)...)
	cmd.Dir, cmd.Stderr = u.dir, &stderr
	output, err := cmd.Output()
	if err != nil {
		u.Fatalf("%s: %v\n%s", path, err, &stderr)
	}
	return string(output)
}

func rWithSurvey(t *testing.T) string {
	if exec.CommandContext(t.Context(), "Rscript", "-e", "library(survey); library(jsonlite)").Run() != nil {
		testenv.Missing(t, "R with survey and jsonlite")
	}
	return "Rscript"
}

// withRows writes rows.csv and result.json.
func (u user) withRows(args ...string) *poll.Result {
	u.Helper()
	u.write("result.json", u.run(append([]string{"estimate", "demo.yaml", "--json", "--budget", "700", "--rows", "rows.csv"}, args...)...))
	return decode[*poll.Result](u.T, u.read("result.json"))
}

func TestRsSurveyPackageAgreesWithEveryFigure(t *testing.T) {
	r, u := rWithSurvey(t), newUser(t)
	u.serveDemoSite()
	agrees := func(result *poll.Result, more ...string) {
		t.Helper()
		lines := strings.Fields(u.script(r, "cmd/crawlsample/testdata/agree.R", append([]string{"rows.csv", "result.json"}, more...)...))
		rows := slices.DeleteFunc(result.Estimates, func(row poll.Row) bool { return row.Weights == "" || row.Kind == poll.KindSize })
		if len(lines) != len(rows) || len(rows) < 2 {
			t.Fatalf("R gives %d figures for %d rows", len(lines), len(rows))
		}
		for i, row := range rows {
			var value, se float64
			_, err := fmt.Sscanf(lines[i], "%g,%g", &value, &se)
			if err != nil || !(math.Abs(value-float64(row.Value)) <= 1e-7*max(1, value)) || row.Kind != poll.KindTop && !(math.Abs(se-float64(row.SE)) <= 1e-7*max(1, se)) {
				t.Errorf("%s %s %v in %q: R gives %s, want %v with the standard error %v", row.Kind, row.Expr, row.Q, row.Group, lines[i], row.Value, row.SE)
			}
		}
	}
	agrees(u.withRows("--fraction", "bot", "--fraction", `tagged(posts, "#YesToNuclear")`, "--mean", "post_count", "--quantiles", "followers",
		"--top", "lang", "--by", "lang", "--where", "following > 1"))
	agrees(u.withRows("--per", "post", "--posts-since", demo.Generate(demo.Options{}).Now().AddDate(0, -2, 0).Format("2006-01-02"),
		"--fraction", "reply", "--mean", "len(text)", "--by", "author.lang"))

	// R rakes the plain weights, and the product its own.
	u.write("shares.csv", "field,value,share\nbot,TRUE,0.2\nbot,FALSE,0.8\nlang,en,0.4\nlang,de,0.2\nlang,fr,0.2\nlang,es,0.1\nlang,ja,0.1\n")
	questions := []string{"--fraction", "followers > 5", "--mean", "post_count", "--quantiles", "post_count"}
	raked := u.withRows(append(questions, "--rake", "shares.csv")...)
	u.withRows(questions...)
	agrees(raked, "shares.csv")
}

func TestTheRecipesForRAndPandasFitTheSameRegression(t *testing.T) {
	r, python, u := rWithSurvey(t), pythonWithPandas(t), newUser(t)
	if exec.CommandContext(t.Context(), python, "-c", "import statsmodels").Run() != nil {
		testenv.Missing(t, "statsmodels")
	}
	u.serveDemoSite()
	share := u.withRows("--fraction", "bot").Estimates[0]
	figures := func(output, name string) (value, se float64) {
		match := regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(name) + ` +(\S+) +(\S+)`).FindStringSubmatch(output)
		if match == nil {
			t.Fatalf("no %s in\n%s", name, output)
		}
		value, _ = strconv.ParseFloat(match[1], 64)
		se, _ = strconv.ParseFloat(match[2], 64)
		return value, se
	}
	ofPython, ofR := u.script(python, "examples/rows.py", "rows.csv", "result.json"), u.script(r, "examples/rows.R", "rows.csv", "result.json")
	if value, se := figures(ofPython, "bot"); math.Abs(value-float64(share.Value)) > 1e-7 || math.Abs(se-float64(share.SE)) > 1e-7 {
		t.Errorf("pandas gives %v ± %v, want %+v", value, se, share)
	}
	slope, se := figures(ofPython, "followers")
	if slopeInR, seInR := figures(ofR, "log1p(followers)"); !(slope < 0) || math.Abs(slope-slopeInR) > 1e-4 || math.Abs(se-seInR) > 1e-4 {
		t.Errorf("pandas gives\n%s\nand R\n%s", ofPython, ofR)
	}
}

func TestAStudyFileRunsWithinWhatCheckAnnounces(t *testing.T) {
	u := newUser(t)
	network := demo.Generate(demo.Options{Accounts: 30_000})
	url, requests := serveCounting(t, network.Handler())
	server, err := network.Serve(0)
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	if err := os.Mkdir(filepath.Join(u.dir, "my"), 0o700); err != nil {
		t.Fatal(err)
	}
	u.write("my/demo.yaml", strings.ReplaceAll(server.SiteFile(), server.URL, url))
	u.write("my/study.yaml", `title: "Bots: a count"
site: demo.yaml
dir: june
budget: 5000
rows: rows.parquet
questions:
  - {name: Automated, fraction: bot}
  - {name: In favour, fraction: 'tagged(posts, "#YesToNuclear")'}
`)
	study := []string{"--study", "my/study.yaml", "--budget", "1000"}
	announced := decode[report.Plan](t, u.run(append([]string{"check", "--json"}, study...)...)).Routes[1]
	if byCheck := requests.Swap(0); byCheck > 8 || announced.Requests != 1000 || !announced.Chosen {
		t.Errorf("check took %d requests to announce %+v", byCheck, announced)
	}
	result := u.estimate(study...)
	if sent := requests.Swap(0); sent > 1030 || result.Title != "Bots: a count" || result.Estimates[1].Name != "In favour" {
		t.Errorf("%d requests gave %q, %+v", sent, result.Title, result.Estimates[1])
	}
	u.estimate(append(study, "--sheet", "sheet.csv", "--sheet-size", "50")...)
	if page := u.run("report", "my/june"); requests.Load() > 0 || !strings.Contains(page, "In favour") || !strings.Contains(u.read("sheet.csv"), "posts,draw_order,label\n") {
		t.Errorf("a sheet and the report took %d requests", requests.Load())
	}

	type row struct {
		Weight float64 `parquet:"weight"`
	}
	path, size := filepath.Join(u.dir, "my", "rows.parquet"), 0.0
	rows, err := parquet.ReadFile[row](path)
	for _, r := range rows {
		size += r.Weight
	}
	if info, _ := os.Stat(path); err != nil || math.Abs(size/float64(result.Estimates[2].Value)-1) > 1e-9 || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the rows weigh %v, %v", size, err)
	}

	u.refused(2, "give a new --dir", append([]string{"estimate", "--panel", "my/june"}, study...)...)
	u.estimate(append(study, "--panel", "my/june", "--dir", "july")...)
	changes := decode[report.Changes](t, u.run("compare", "my/june", "july", "--json")).Differences
	if len(changes) != 2 || !changes[1].Paired || changes[1].Value != 0 || !(changes[1].High > 0) || !strings.Contains(u.run("compare", "my/june", "july"), "In favour") {
		t.Errorf("a site that has not changed gives %+v", changes)
	}
}

func TestAStudyFileThatCannotBeMeantIsRefused(t *testing.T) {
	u := newUser(t)
	u.write("edges.csv", "source,target\n007,b\nb,c\nc,007\n7,c\n")
	for text, words := range map[string]string{
		"budget: 10":                                            "names no site",
		"site: edges.csv\nbudgets: 10":                          `line 2: unknown key "budgets"`,
		"site: edges.csv\nbudget: many":                         "the key budget",
		"site: edges.csv\nseed: [1, 2]":                         "only once",
		"site: edges.csv\nseed: 1\nseed: 2":                     "already defined",
		"site: edges.csv\nwhere: !bot":                          "line 2: put single quotes",
		"site: edges.csv\nwhere: id == \"a\" || id == \"b #c\"": "line 2: put single quotes",
		"site: edges.csv\nquestions:\n- name: A\n  share: x":    "line 3: a question has",
		"site: edges.csv\nrows: rows.xlsx":                      ".csv or .parquet",
		"site: edges.csv\nrows: edges.csv":                      "edges.csv",
	} {
		u.write("study.yaml", text)
		u.refused(2, words, "estimate", "--study", "study.yaml")
	}
	u.write("study.yaml", "\ufeffSite: edges.csv\r\nfollowers_of: 007\r\njson: yes\r\nquestions:\r\n  Mean Degree: {mean: degree}\r\n")
	if got := decode[*poll.Result](t, u.run("estimate", "--study", "study.yaml")).Estimates[0]; got.Name != "Mean Degree" || got.Value != 2.5 {
		t.Errorf("got %+v", got)
	}
}
