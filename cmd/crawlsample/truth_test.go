package main

import (
	"math"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/crawlsample/crawlsample/internal/testenv"
	"github.com/crawlsample/crawlsample/poll"
	"github.com/crawlsample/crawlsample/report"
)

func TestTheDemoFindsTheTruthWhereBreadthFirstDoesNot(t *testing.T) {
	u := newUser(t)
	got := decode[report.Comparison](t, u.run("demo", "--json", "-o", "page.html"))
	if got.Verdict != poll.OK || len(got.Truth) != 6 || got.Truth[4] < 50_000 || got.Walls["hidden"] == 0 || got.Cost.Requests < got.Cost.Pages {
		t.Fatalf("got %+v, truth %v", got.Result, got.Truth)
	}
	misled := 0
	for i, row := range got.Estimates {
		// Of six 95% intervals one may well miss, but not by its own half-width again.
		if math.Abs(float64(row.Value-got.Truth[i])) > float64(row.High-row.Low) {
			t.Errorf("%+v is far from the truth, %v", row, got.Truth[i])
		}
		if !holds(row, float64(got.BreadthFirst[i])) {
			misled++
		}
	}
	if misled < 3 {
		t.Errorf("breadth-first search gives %v, and the truth is %v", got.BreadthFirst, got.Truth)
	}
	if !strings.Contains(u.read("page.html"), "crawlsample demo --budget 3000 --seed 1") {
		t.Error("the page lacks its command")
	}
}

func TestEveryMethodFindsTheTruthOnGitHubOrSaysThatItCannot(t *testing.T) {
	dir := testenv.Shared(t, "graphs/github")
	truth := []float64{0.25833, 37700, 15.3317}
	for _, method := range []string{"auto", "rejection", "max-degree", "metropolis", "reweighted"} {
		t.Run(method, func(t *testing.T) {
			u := newUser(t)
			args := []string{filepath.Join(dir, "edges.csv"), "--nodes", filepath.Join(dir, "nodes.csv"), "--fraction", "label == 1", "--method", method}
			if text := u.run(append([]string{"estimate", "--verbose", "--budget", "3000"}, args...)...); !strings.Contains(text, "up to a constant") {
				t.Errorf("no bounds in:\n%s", text)
			}
			// A sound 95% interval misses now and then, but hardly in three seeds of five.
			silentMisses := make([]int, len(truth))
			for _, seed := range []string{"1", "2", "3", "4", "5"} {
				got := u.estimate(append(args, "--budget", "25000", "--seed", seed)...)
				for i, row := range got.Estimates {
					if !holds(row, truth[i]) && got.Verdict == poll.OK {
						t.Logf("seed %s: the %s %+v misses %v", seed, row.Kind, row.Interval, truth[i])
						silentMisses[i]++
					}
				}
			}
			if slices.Max(silentMisses) > 2 {
				t.Errorf("silent misses of the fraction, the size and the degree: %v", silentMisses)
			}
		})
	}
}

const manual = "/usr/share/doc/postgresql-doc-15/html"

// countManual counts the pages that index.html reaches by links that are
// returned. It shares no code with the crawler.
func countManual(t *testing.T) int {
	links := map[string][]string{}
	anchor := regexp.MustCompile(`<a [^>]*href="([^":/#]+\.html)[#"]`)
	paths, _ := filepath.Glob(filepath.Join(manual, "*.html"))
	for _, path := range paths {
		page, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range anchor.FindAllStringSubmatch(string(page), -1) {
			links[filepath.Base(path)] = append(links[filepath.Base(path)], match[1])
		}
	}
	reached := []string{"index.html"}
	for i := 0; i < len(reached); i++ {
		for _, to := range links[reached[i]] {
			if slices.Contains(links[to], reached[i]) && !slices.Contains(reached, to) {
				reached = append(reached, to)
			}
		}
	}
	return len(reached)
}

func TestTheSizeOfPostgreSQLsManual(t *testing.T) {
	if _, err := os.Stat(manual); err != nil {
		testenv.Missing(t, "Debian's postgresql-doc-15: "+err.Error())
	}
	// Unlike a FileServer, this does not redirect /index.html to /.
	url, _ := serveCounting(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		page, err := os.ReadFile(filepath.Join(manual, filepath.Base(r.URL.Path)))
		if err != nil {
			w.WriteHeader(http.StatusNotFound)
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = w.Write(page)
	}))
	u, want := newUser(t), float64(countManual(t))
	u.write("manual.yaml", "adapter: html\nbase_url: "+url+"\nstart: /index.html\n")

	held := 0
	for _, seed := range []string{"1", "2", "3", "4", "5"} {
		part := u.estimate("manual.yaml", "--budget", "600", "--seed", seed)
		t.Logf("seed %s, from %d of %v pages: %+v, %s", seed, part.Cost.Pages, want, part.Estimates[0].Interval, part.Verdict)
		if holds(part.Estimates[0], want) && part.Stopped == poll.StoppedBudget {
			held++
		}
	}
	if held < 4 {
		t.Errorf("only %d of 5 intervals hold the full crawl's count", held)
	}
	if all := u.estimate("manual.yaml"); float64(all.Estimates[0].Value) != want || all.Stopped != poll.StoppedExhausted {
		t.Errorf("with budget to spare: %+v, stopped by %s; want exactly %v", all.Estimates[0].Interval, all.Stopped, want)
	}
}
