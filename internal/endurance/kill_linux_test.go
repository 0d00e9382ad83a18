package endurance

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// mostWalkers bounds the requests in flight in crawls as short as these.
const mostWalkers = 12

// logbook counts the requests of one crawl, over all its processes.
type logbook struct {
	mu      sync.Mutex
	seen    map[string]bool
	repeats int
	// alarm is closed when as many more requests have come as left says.
	left  int
	alarm chan struct{}
}

func (l *logbook) serve(w http.ResponseWriter, r *http.Request, site http.Handler) {
	l.mu.Lock()
	if l.seen[r.RequestURI] && r.URL.Path != "/robots.txt" {
		l.repeats++
	}
	l.seen[r.RequestURI] = true
	if l.left--; l.left == 0 {
		close(l.alarm)
	}
	l.mu.Unlock()
	site.ServeHTTP(w, r)
}

// after also returns the repeats since its last call.
func (l *logbook) after(requests int) (alarm <-chan struct{}, repeats int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.left, l.alarm, repeats, l.repeats = requests, make(chan struct{}), l.repeats, 0
	return l.alarm, repeats
}

// killAt kills a process at an alarm or after a time, and reports whether it was still running.
func (p *process) killAt(alarm <-chan struct{}, after time.Duration) bool {
	ended := make(chan struct{})
	go func() {
		select {
		case <-alarm:
		case <-time.After(after):
		case <-ended:
		}
		_ = p.Process.Kill()
	}()
	p.wait()
	close(ended)
	status, _ := p.ProcessState.Sys().(syscall.WaitStatus)
	return status.Signaled()
}

// Half of the kills come after a random number of requests. The others come
// within the time of a replay, and so while the folder is opened or closed or
// the output is written.
func TestKillsLoseAndChangeNothing(t *testing.T) {
	onSites(t, func(t *testing.T, site string) {
		const budget = 800
		v, rng := newVisit(t, site, ""), rand.New(rand.NewPCG(1, 2))
		calm := &logbook{seen: map[string]bool{}}
		v.set(calm.serve)
		want := v.estimate("calm", budget, "--deposit", "calm.csv").figures()
		// Any run asks again for some empty pages, to make sure of them. Those are not a kill's doing.
		_, checks := calm.after(0)
		replayTime := v.estimate("calm", budget, "--deposit", "calm.csv").took
		for kills, crawls := 0, 0; kills < scaled(8, 50); crawls++ {
			log, dir := &logbook{seen: map[string]bool{}}, fmt.Sprint("crawl", crawls)
			v.set(log.serve)
			for killed := true; killed; {
				alarm, _ := log.after(1 + rng.IntN(budget/2))
				patience := [...]time.Duration{time.Minute, time.Duration(rng.Int64N(int64(replayTime)))}[rng.IntN(2)]
				p := v.prepare(v.command(dir, budget, "--deposit", dir+".csv")...).start()
				if killed = p.killAt(alarm, patience); killed {
					kills++
				} else {
					p.equals(want)
				}
				v.isWholeOrAbsent(dir+".csv", "calm.csv")
				if _, repeats := log.after(0); repeats > checks+mostWalkers {
					t.Errorf("after kill %d, %d requests were repeated", kills, repeats)
				}
			}
			t.Logf("%d kills by the end of crawl %d", kills, crawls+1)
		}
	}, "json", "html", "demo", "bluesky")
}

func (u *user) isWholeOrAbsent(name, whole string) {
	u.Helper()
	want, err := os.ReadFile(u.path(whole))
	must(u, err)
	if got, err := os.ReadFile(u.path(name)); !errors.Is(err, fs.ErrNotExist) && string(got) != string(want) {
		u.Errorf("%s has %d bytes, and differs from the %d of %s (%v)", name, len(got), len(want), whole, err)
	}
}

func TestARestartDoesNotSpendAWindowTwice(t *testing.T) {
	t.Parallel()
	// GitHub allows 60 requests an hour without a token, and all at once.
	const allowance = 60
	v, log := &visit{user: newUser(t), weather: new(weather)}, &logbook{seen: map[string]bool{}}
	v.set(log.serve)
	v.write("site.yaml", strings.ReplaceAll(sites["github"](t, v.weather), "rate: unlimited", ""))
	sent := func() int {
		log.mu.Lock()
		defer log.mu.Unlock()
		return len(log.seen) + log.repeats
	}
	alarm, _ := log.after(allowance * 2 / 3)
	v.prepare(v.command("crawl", 500)...).start().killAt(alarm, time.Minute)
	for range 2 {
		v.estimate("crawl", 500, "--max-time", "3s").ends(0, "waiting for")
	}
	if got := sent(); got > allowance || got < allowance-3 {
		t.Errorf("three processes sent %d requests in a window of %d", got, allowance)
	}
}
