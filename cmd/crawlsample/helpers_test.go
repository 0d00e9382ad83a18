package main

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/crawlsample/crawlsample/poll"
)

// user runs the command in a folder of its own, which is also its cache folder.
type user struct {
	*testing.T
	dir string
}

func newUser(t *testing.T) user { return user{t, t.TempDir()} }

func (u user) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(u.Context(), "crawlsample", args...)
	cmd.Dir, cmd.Env = u.dir, append(os.Environ(), "HOME="+u.dir, "XDG_CACHE_HOME="+u.dir)
	return cmd
}

// run expects success, and returns stdout.
func (u user) run(args ...string) string {
	u.Helper()
	var stderr strings.Builder
	cmd := u.command(args...)
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		u.Fatalf("crawlsample %s: %v\n%s", strings.Join(args, " "), err, &stderr)
	}
	return string(stdout)
}

// refused expects an exit status, and a message that holds some words.
func (u user) refused(status int, words string, args ...string) {
	u.Helper()
	cmd := u.command(args...)
	output, _ := cmd.CombinedOutput()
	if got := cmd.ProcessState.ExitCode(); got != status || !strings.Contains(string(output), words) || strings.Contains(string(output), "goroutine") {
		u.Errorf("crawlsample %s: status %d, want %d and %q in:\n%s", strings.Join(args, " "), got, status, words, output)
	}
}

func (u user) estimate(args ...string) *poll.Result {
	u.Helper()
	return decode[*poll.Result](u.T, u.run(append([]string{"estimate", "--json"}, args...)...))
}

func (u user) write(name, content string) {
	u.Helper()
	if err := os.WriteFile(filepath.Join(u.dir, name), []byte(content), 0o600); err != nil {
		u.Fatal(err)
	}
}

func (u user) read(name string) string {
	u.Helper()
	content, err := os.ReadFile(filepath.Join(u.dir, name))
	if err != nil {
		u.Fatal(err)
	}
	return string(content)
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return value
}

// serveCounting serves on loopback, and counts the requests.
func serveCounting(t *testing.T, handler http.Handler) (url string, requests *atomic.Int64) {
	requests = new(atomic.Int64)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL, requests
}

func holds(row poll.Row, truth float64) bool {
	const rounding = 1e-4
	return float64(row.Low) <= truth*(1+rounding) && truth*(1-rounding) <= float64(row.High)
}
