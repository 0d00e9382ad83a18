package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/crawlsample/crawlsample/poll"
	"github.com/crawlsample/crawlsample/report"
)

const clubSize = 2000

// club is an HTML site whose members are on a ring, with random friends besides.
// Three in ten vote yes.
func club() http.Handler {
	friends, rng := make([][]int, clubSize), rand.New(rand.NewPCG(1, 1))
	for a := range clubSize {
		for _, b := range []int{(a + 1) % clubSize, rng.IntN(clubSize), rng.IntN(a + 1)} {
			friends[a], friends[b] = append(friends[a], b), append(friends[b], a)
		}
	}
	mux := http.NewServeMux()
	mux.HandleFunc("/member/{n}", func(w http.ResponseWriter, r *http.Request) {
		n, err := strconv.Atoi(r.PathValue("n"))
		if err != nil || n < 0 || n >= clubSize {
			http.NotFound(w, r)
			return
		}
		fmt.Fprintf(w, `<html><a href="/about">About</a><p class="vote">%s</p><ul class="friends">`, map[bool]string{true: "yes", false: "no"}[n%10 < 3])
		for _, friend := range friends[n] {
			fmt.Fprintf(w, `<li><a href="/member/%d">a friend</a>`, friend)
		}
	})
	return mux
}

func (u user) describeClub(url string) {
	u.write("club.yaml", "adapter: html\nbase_url: "+url+"\nstart: [/member/12]\nlinks: ul.friends a\nfields:\n  opinion: .vote\n")
}

var askClub = []string{"club.yaml", "--fraction", `opinion == "yes"`, "--budget", "600"}

func TestAnHTMLSiteIsPolledOnceAndThenReplayed(t *testing.T) {
	url, requests := serveCounting(t, club())
	u := newUser(t)
	u.describeClub(url)

	first := u.estimate(askClub...)
	if math.Abs(float64(first.Estimates[0].Value)-0.3) > 0.06 || first.Cost.Pages != 600 {
		t.Errorf("got %+v from %d pages, want 0.3 from 600", first.Estimates[0], first.Cost.Pages)
	}
	if served := int(requests.Swap(0)); served != first.Cost.Requests {
		t.Errorf("the server saw %d requests, and the result counts %d", served, first.Cost.Requests)
	}

	again := u.estimate(askClub...)
	if fmt.Sprint(intervals(again)) != fmt.Sprint(intervals(first)) || again.Cost.Requests != 0 {
		t.Errorf("the same command gave %v with %d requests, after %v", intervals(again), again.Cost.Requests, intervals(first))
	}
	u.estimate("club.yaml", "--budget", "600", "--mean", "degree", "--where", "degree > 4", "--by", "opinion")
	u.refused(1, "--offline", "estimate", "club.yaml", "--budget", "900", "--offline")
	if served := requests.Load(); served > 0 {
		t.Errorf("replays sent %d requests", served)
	}

	all := u.estimate(append(askClub[:len(askClub)-1:len(askClub)-1], "3000")...)
	if got := intervals(all); math.Abs(float64(got[0].Value)-0.3) > 1e-9 || got[1].Value != clubSize || all.Stopped != poll.StoppedExhausted {
		t.Errorf("the whole site gives %v, stopped by %s", got, all.Stopped)
	}
}

func intervals(r *poll.Result) (all []poll.Interval) {
	for _, row := range r.Estimates {
		all = append(all, row.Interval)
	}
	return all
}

func TestCtrlCPrintsTheResultSoFarAndTheSameCommandGoesOn(t *testing.T) {
	site, stalled := club(), make(chan struct{})
	var served atomic.Int64
	var calm atomic.Bool
	url, _ := serveCounting(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if n := served.Add(1); n >= 300 && !calm.Load() {
			if n == 300 {
				close(stalled)
			}
			<-r.Context().Done()
			return
		}
		site.ServeHTTP(w, r)
	}))
	u := newUser(t)
	u.describeClub(url)
	args := append([]string{"estimate", "--json", "--dir", "crawl"}, askClub...)

	var stdout strings.Builder
	cmd := u.command(args...)
	cmd.Stdout = &stdout
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	<-stalled
	u.refused(2, "in use by another crawlsample", args...)
	if err := cmd.Process.Signal(os.Interrupt); err != nil {
		t.Skip("no Ctrl-C on this system:", err)
	}
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 130 {
		t.Fatalf("got %v, want status 130", err)
	}
	part := decode[poll.Result](t, stdout.String())
	if part.Stopped != poll.StoppedInterrupted || !part.Estimates[0].Value.Known() {
		t.Errorf("got %+v", part)
	}
	if want := fmt.Sprint("--budget ", part.Cost.Pages); !strings.Contains(u.run("report", "crawl"), want) {
		t.Errorf("the page's command lacks %s", want)
	}

	calm.Store(true)
	resumed, unbroken := decode[*poll.Result](t, u.run(args...)), u.estimate(askClub...)
	if !reflect.DeepEqual(intervals(resumed), intervals(unbroken)) || resumed.Cost.Requests > unbroken.Cost.Requests-250 {
		t.Errorf("resumed: %v in %d requests; unbroken: %v", intervals(resumed), resumed.Cost.Requests, intervals(unbroken))
	}
}

func TestBadInputLeavesACrawlFolderWhole(t *testing.T) {
	url, _ := serveCounting(t, club())
	other, _ := serveCounting(t, club())
	u := newUser(t)
	u.describeClub(url)
	args := append([]string{"estimate", "--dir", "crawl"}, askClub...)
	u.run(args...)

	u.refused(2, url, append(args, "--base-url", other)...)
	u.refused(2, "was not found", append(args, "--start", "/member/nobody")...)
	u.refused(2, "opinion", append(args, "--fraction", "opnion == 'yes'")...)
	u.write("edges.csv", "1,2\n")
	u.refused(2, "crawl", "estimate", "edges.csv", "--dir", "crawl")

	contents := decode[report.Contents](t, u.run("cache", "stats", "crawl", "--json"))
	if contents.Damaged > 0 || contents.Nodes < 600 || u.estimate(args[1:]...).Cost.Requests > 0 {
		t.Errorf("the folder now holds %+v", contents)
	}
}

func TestAnExportedCrawlIsTheSitesGraph(t *testing.T) {
	url, _ := serveCounting(t, club())
	u := newUser(t)
	u.describeClub(url)
	live := intervals(u.estimate("club.yaml", "--dir", "crawl"))
	u.run("cache", "export", "crawl", "-o", "edges.csv")
	if exported := intervals(u.estimate("edges.csv")); !reflect.DeepEqual(exported, live) {
		t.Errorf("the export has size and degree %v, and the site %v", exported, live)
	}

	id, _, _ := strings.Cut(strings.Split(u.read("edges.csv"), "\n")[1], ",")
	u.refused(2, "no account", "cache", "purge", "crawl", "--account", "")
	u.run("cache", "purge", "crawl", "--account", id)
	u.run("cache", "export", "crawl", "-o", "crawl.graphml")
	if graph := u.read("crawl.graphml"); strings.Count(graph, "<node ") != clubSize-1 || strings.Contains(graph, ">"+id+"<") {
		t.Errorf("after purging %s the export has %d nodes", id, strings.Count(graph, "<node "))
	}
	u.run("cache", "purge", "crawl")
	u.refused(2, "not a crawl folder", "cache", "stats", "crawl")
}

func TestTheReportsCommandRepeatsARunThatVariablesShaped(t *testing.T) {
	url, _ := serveCounting(t, club())
	u := newUser(t)
	u.describeClub(url)
	t.Setenv("CRAWLSAMPLE_SEED", "9")
	first := u.estimate("club.yaml", "--dir", "a crawl", "--budget", "200", "--fraction", `opinion != '$HOME' && opinion == "yes"`)
	run, err := report.LastRun(filepath.Join(u.dir, "a crawl"))
	if err != nil {
		t.Fatal(err)
	}
	again := decode[*poll.Result](t, u.shell("unset CRAWLSAMPLE_SEED; "+run.Command+" --json"))
	if fmt.Sprint(intervals(again)) != fmt.Sprint(intervals(first)) || again.Estimates[0].Expr != first.Estimates[0].Expr {
		t.Errorf("%s gives %+v, not %+v", run.Command, again.Estimates, first.Estimates)
	}
}
