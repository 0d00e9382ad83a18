package endurance

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/crawlsample/crawlsample/internal/standin"
)

// smallDisk mounts a file system of that size in the user's folder.
func (u *user) smallDisk(name string, megabytes int) {
	must(u, os.Mkdir(u.path(name), 0o700))
	if err := syscall.Mount("tmpfs", u.path(name), "tmpfs", 0, fmt.Sprintf("size=%dm", megabytes)); err != nil {
		u.Skip("mounting a small disk needs root:", err)
	}
	u.Cleanup(func() { _ = syscall.Unmount(u.path(name), syscall.MNT_DETACH) })
}

// fill writes a file until the disk is full.
func (u *user) fill(name string) {
	file, err := os.Create(u.path(name))
	for block := make([]byte, 1<<20); err == nil; {
		_, err = file.Write(block)
	}
	_ = file.Close()
}

// at runs an action before the nth request is answered.
func (w *weather) at(n int64, action func()) {
	var served atomic.Int64
	w.set(func(w http.ResponseWriter, r *http.Request, site http.Handler) {
		if served.Add(1) == n {
			action()
		}
		site.ServeHTTP(w, r)
	})
}

func TestAFullDiskStopsTheCrawlAndLosesNothing(t *testing.T) {
	t.Parallel()
	const budget = 1500
	v := newVisit(t, "json", "max_in_flight: 1\n")
	v.smallDisk("disk", 80)
	want := v.estimate("calm", budget).figures()

	v.at(1000, func() { v.fill("disk/other") })
	v.estimate("disk/crawl", budget).ends(1, "disk is nearly full")
	v.estimate("disk/crawl", budget).ends(1, "disk is nearly full")
	v.estimate("disk/new", budget).ends(2, "no space left")
	must(t, os.Remove(v.path("disk/other")))
	resumed := v.estimate("disk/crawl", budget)
	if resumed.equals(want); resumed.result().Cost.Requests > 500+mostWalkers {
		t.Errorf("going on took %d requests", resumed.result().Cost.Requests)
	}
}

func TestOutputIsWholeOrUntouched(t *testing.T) {
	t.Parallel()
	v := newVisit(t, "json", "")
	v.smallDisk("disk", 1)
	sample := []string{"sample", "site.yaml", "-n", "30", "--dir", "crawl", "-o"}
	commands := map[string][]string{
		"a.csv": sample, "a.jsonl": sample, "a.parquet": sample, "deposit.csv": v.command("crawl", 300, "--deposit"),
		"report.html": {"report", "crawl", "-o"}, "edges.csv": {"cache", "export", "crawl", "-o"},
	}
	v.estimate("crawl", 300).ends(0)
	for name := range commands {
		v.write("disk/"+name, "earlier")
	}
	v.write("earlier", "earlier")
	v.fill("disk/other")
	for name, args := range commands {
		v.run(append(args, "disk/"+name)...).ends(1, "cannot write disk/"+name, "no space left")
		v.isWholeOrAbsent("disk/"+name, "earlier")
	}
	if files, _ := os.ReadDir(v.path("disk")); len(files) != len(commands)+1 {
		t.Errorf("the disk now holds %v", files)
	}
}

func TestAReadOnlyFolderIsRefused(t *testing.T) {
	t.Parallel()
	v := newVisit(t, "json", "")
	want := v.estimate("crawl", 100).figures()
	must(t, os.Chmod(filepath.Dir(v.dir), 0o755))
	must(t, os.Chmod(v.dir, 0o555))
	must(t, os.Chmod(v.path("crawl"), 0o555))
	must(t, os.Chmod(v.path("crawl/crawlsample.lock"), 0o444))
	for _, dir := range []string{"crawl", "new"} {
		p := v.prepare(v.command(dir, 200)...)
		if os.Geteuid() == 0 { // who may write anywhere
			p.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
		}
		p.start().wait().ends(2, "cannot write to the crawl folder "+dir, "--dir")
	}
	for _, name := range []string{".", "crawl", "crawl/crawlsample.lock"} {
		must(t, os.Chmod(v.path(name), 0o700))
	}
	v.estimate("crawl", 100, "--offline").equals(want)
}

var folderCommands = [][]string{{"cache", "stats", "crawl"}, {"cache", "export", "crawl"}, {"cache", "purge", "crawl", "--account", firstAccount}}

func TestASecondProcessIsRefusedAndDisturbsNothing(t *testing.T) {
	t.Parallel()
	v := newVisit(t, "json", "")
	want := v.estimate("calm", 300).figures()
	reached, resume := make(chan struct{}), make(chan struct{})
	v.at(100, func() {
		close(reached)
		select {
		case <-resume:
		case <-t.Context().Done():
		}
	})
	first := v.prepare(v.command("crawl", 300)...).start()
	<-reached
	for _, args := range append(folderCommands, v.command("crawl", 300), []string{"cache", "purge", "crawl"}) {
		v.run(args...).ends(2, "in use by another crawlsample")
	}
	close(resume)
	first.wait().equals(want)
}

func TestANewerFormatIsRefusedAndLeftAlone(t *testing.T) {
	t.Parallel()
	v := newVisit(t, "json", "")
	want := v.estimate("crawl", 100).figures()
	info, err := os.ReadFile(v.path("crawl/crawlsample.json"))
	must(t, err)
	v.write("crawl/crawlsample.json", `{"format": 99, "site": ["anything"]}`)
	for _, args := range append(folderCommands, v.command("crawl", 100)) {
		v.run(args...).ends(2, "format 99", "upgrade")
	}
	v.write("crawl/crawlsample.json", string(info))
	v.estimate("crawl", 100, "--offline").equals(want)
}

var damages = map[string]func(data []byte, rng *rand.Rand) []byte{
	"flipped": func(data []byte, rng *rand.Rand) []byte {
		// The rest of a log that was never closed is zeros.
		data[rng.IntN(max(1, len(strings.TrimRight(string(data), "\x00"))))] ^= 1 << rng.IntN(8)
		return data
	},
	"zeroed": func(data []byte, rng *rand.Rand) []byte {
		rest := data[rng.IntN(min(len(data), 8<<10)):]
		clear(rest[:min(len(rest), 4096)])
		return data
	},
	"cut":     func(data []byte, rng *rand.Rand) []byte { return data[:rng.IntN(min(len(data), 8<<10))] },
	"deleted": func([]byte, *rand.Rand) []byte { return nil },
}

// Each file of a closed folder, and of a killed one, is damaged in each way.
func TestDamageGivesTheSameResultOrAClearRefusal(t *testing.T) {
	t.Parallel()
	v, rng := newVisit(t, "json", ""), rand.New(rand.NewPCG(1, 4))
	v.estimate("whole", 200).ends(0)
	alarm := make(chan struct{})
	v.at(80, func() { close(alarm) })
	v.prepare(v.command("whole", 100_000)...).start().killAt(alarm, time.Minute)
	want := v.estimate("calm", 300).figures()
	files, _ := filepath.Glob(v.path("whole/pages/*"))
	outcomes := map[string]int{}
	for _, file := range slices.Repeat(files, scaled(1, 10)) {
		for _, kind := range slices.Sorted(maps.Keys(damages)) {
			must(t, os.RemoveAll(v.path("crawl")))
			must(t, exec.Command("cp", "-a", v.path("whole"), v.path("crawl")).Run())
			damage(t, v.path("crawl/pages/"+filepath.Base(file)), func(data []byte) []byte { return damages[kind](data, rng) })
			if p := v.estimate("crawl", 300); p.ProcessState.Success() {
				p.equals(want)
				outcomes["same result"]++
			} else {
				p.ends(2, "is damaged", "cache purge")
				outcomes[filepath.Base(file)+" refused"]++
			}
		}
	}
	t.Log(outcomes)
}

func damage(t *testing.T, path string, change func([]byte) []byte) {
	data, err := os.ReadFile(path)
	if must(t, err); len(data) == 0 {
		return
	}
	if data = change(data); data == nil {
		must(t, os.Remove(path))
	} else {
		must(t, os.WriteFile(path, data, 0o600))
	}
}

func TestOnlyItsOwnerCanReadAFolder(t *testing.T) {
	t.Parallel()
	v := newVisit(t, "gitea", "")
	v.run("estimate", "site.yaml", "--budget", "100").ends(0)
	must(t, filepath.Walk(v.path(".cache/crawlsample"), func(path string, info os.FileInfo, err error) error {
		if data, _ := os.ReadFile(path); err == nil && (info.Mode().Perm()&0o077 != 0 || strings.Contains(string(data), standin.Token)) {
			t.Errorf("%s has the mode %v, or holds the token", path, info.Mode())
		}
		return err
	}))
}
