package endurance

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/crawlsample/crawlsample/poll"
)

var programDir string

func TestMain(m *testing.M) {
	if side := os.Getenv(sideVariable); side != "" {
		runSide(side)
		return
	}
	// The tests mostly wait, so all of them can run at once.
	_ = flag.Set("test.parallel", "32")
	programDir, _ = os.MkdirTemp("", "endurance")
	defer os.RemoveAll(programDir)
	m.Run()
}

var buildProgram = sync.OnceValues(func() (string, error) {
	path := filepath.Join(programDir, "crawlsample")
	if output, err := exec.Command("go", "build", "-o", path, "../../cmd/crawlsample").CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, output)
	}
	return path, os.Chmod(programDir, 0o755)
})

// user runs the command in a folder of its own, with no variables but env.
type user struct {
	testing.TB
	program, dir string
	env          []string
}

func newUser(t testing.TB) *user {
	program, err := buildProgram()
	must(t, err)
	return &user{TB: t, program: program, dir: t.TempDir()}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (u *user) path(name string) string { return filepath.Join(u.dir, name) }

func (u *user) write(name, content string) {
	u.Helper()
	must(u, os.WriteFile(u.path(name), []byte(content), 0o644))
}

// process is one run of a program.
type process struct {
	*exec.Cmd
	u              *user
	stdout, stderr strings.Builder
	began          time.Time
	took           time.Duration
}

func (u *user) prepare(args ...string) *process {
	p := &process{Cmd: exec.CommandContext(u.Context(), u.program, args...), u: u}
	p.Dir, p.Env, p.Stdout, p.Stderr = u.dir, append([]string{"HOME=" + u.dir}, u.env...), &p.stdout, &p.stderr
	return p
}

func (p *process) start() *process {
	p.began = time.Now()
	must(p.u, p.Start())
	return p
}

func (p *process) wait() *process {
	p.u.Helper()
	_ = p.Wait() // the caller judges the status
	p.took = time.Since(p.began)
	if strings.Contains(p.stderr.String(), "goroutine ") {
		p.u.Fatalf("%v crashed:\n%.3000s", p.Args[1:], &p.stderr)
	}
	return p
}

func (u *user) run(args ...string) *process {
	u.Helper()
	return u.prepare(args...).start().wait()
}

// ends expects an exit status, and some words on stderr.
func (p *process) ends(status int, words ...string) *process {
	p.u.Helper()
	if got := p.ProcessState.ExitCode(); got != status {
		p.u.Fatalf("%v: status %d, want %d:\n%s", p.Args[1:], got, status, &p.stderr)
	}
	for _, word := range words {
		if !strings.Contains(p.stderr.String(), word) {
			p.u.Errorf("%v: no %q in:\n%s", p.Args[1:], word, &p.stderr)
		}
	}
	return p
}

func (p *process) result() (r poll.Result) {
	p.u.Helper()
	must(p.u, json.Unmarshal([]byte(p.ends(0).stdout.String()), &r))
	return r
}

// figures is the whole result, but for the dates and the count of requests.
func (p *process) figures() string {
	p.u.Helper()
	r := p.result()
	r.Crawled, r.Cost.Requests = poll.Result{}.Crawled, 0
	text, err := json.Marshal(r)
	must(p.u, err)
	return string(text)
}

func (p *process) equals(want string) {
	p.u.Helper()
	if got := p.figures(); got != want {
		p.u.Errorf("%v gave\n%s\nand an undisturbed run\n%s\n%s", p.Args[1:], got, want, &p.stderr)
	}
}

func (p *process) cpu() time.Duration { return p.ProcessState.UserTime() + p.ProcessState.SystemTime() }

var peakSize = regexp.MustCompile(`VmHWM:\s*(\d+)`)

// weigh runs the command, and returns its peak resident size with mapped files.
// It watches /proc, as the figure from wait would include this process's own.
func (u *user) weigh(args ...string) (p *process, megabytes float64) {
	p = u.prepare(args...).start()
	for ; ; time.Sleep(5 * time.Millisecond) {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.Process.Pid))
		found := peakSize.FindSubmatch(status)
		if found == nil {
			return p.wait(), megabytes
		}
		kibibytes, _ := strconv.ParseFloat(string(found[1]), 64)
		megabytes = kibibytes * 1024 / 1e6
	}
}
