// Package realserver runs the real Gitea, MediaWiki and Bluesky AppView on
// loopback for tests, each loaded with a model network. The scripts
// .ci/install-gitea, -mediawiki and -bluesky install them.
package realserver

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/crawlsample/crawlsample/internal/testenv"
)

// InCI skips a slow test unless CI=true or CRAWLSAMPLE_LONG=1.
func InCI(t *testing.T) {
	t.Helper()
	if os.Getenv("CI") != "true" {
		testenv.Long(t)
	}
}

// installed returns the path of a file that an install script provides.
func installed(t *testing.T, script, path string) string {
	t.Helper()
	InCI(t)
	if !filepath.IsAbs(path) {
		path = filepath.Join(cmp.Or(os.Getenv("CRAWLSAMPLE_SERVERS"), "/opt/crawlsample-servers"), path)
	}
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("%v: run .ci/%s", err, script)
	}
	return path
}

// workspace is a server's folder and environment.
type workspace struct {
	t   *testing.T
	dir string
	env []string
}

func newWorkspace(t *testing.T) *workspace {
	t.Helper()
	dir, err := os.MkdirTemp("", "server") //nolint:usetesting // t.TempDir is closed to the server's user
	if err == nil && os.Geteuid() == 0 {
		err = os.Chown(dir, nobody, nobody)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return &workspace{t: t, dir: dir, env: []string{"HOME=" + dir, "PATH=" + os.Getenv("PATH")}}
}

const nobody = 65534

// command prepares a program, never as root, which Gitea and PostgreSQL refuse.
func (w *workspace) command(args ...string) *exec.Cmd {
	if os.Geteuid() == 0 {
		args = append([]string{"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"}, args...)
	}
	cmd := exec.CommandContext(w.t.Context(), args[0], args[1:]...)
	cmd.Dir, cmd.Env = w.dir, w.env
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 3 * time.Second
	return cmd
}

// run runs a program to its end, and returns the last line that it printed.
func (w *workspace) run(input string, args ...string) string {
	w.t.Helper()
	cmd := w.command(args...)
	cmd.Stdin = strings.NewReader(input)
	output, err := cmd.CombinedOutput()
	if err != nil {
		w.t.Fatalf("%v: %v\n%s", args, err, output)
	}
	text := strings.TrimSpace(string(output))
	return text[strings.LastIndex(text, "\n")+1:]
}

// start runs a server until the test ends, and waits until it listens.
func (w *workspace) start(address string, args ...string) {
	w.t.Helper()
	var output strings.Builder
	cmd := w.command(args...)
	cmd.Stdout, cmd.Stderr = &output, &output
	if err := cmd.Start(); err != nil {
		w.t.Fatal(err)
	}
	running, ended := context.WithCancel(context.Background())
	go func() { _ = cmd.Wait(); ended() }()
	w.t.Cleanup(func() { <-running.Done() })
	for deadline := time.Now().Add(3 * time.Minute); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		if running.Err() != nil {
			w.t.Fatalf("%v ended:\n%s", args, output.String())
		}
		if conn, err := new(net.Dialer).DialContext(running, "tcp", address); err == nil {
			_ = conn.Close()
			return
		}
	}
	w.t.Fatalf("%v does not listen on %s", args, address)
}

func (w *workspace) write(name, text string) string {
	w.t.Helper()
	path := filepath.Join(w.dir, name)
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		w.t.Fatal(err)
	}
	if os.Geteuid() == 0 {
		_ = os.Chown(path, nobody, nobody) // a server that cannot write it says so
	}
	return path
}

// freeAddress returns a loopback address that nothing listens on, and its port.
func (w *workspace) freeAddress() (address, port string) {
	w.t.Helper()
	listener, err := new(net.ListenConfig).Listen(w.t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		w.t.Fatal(err)
	}
	address = listener.Addr().String()
	_ = listener.Close()
	return address, strings.TrimPrefix(address, "127.0.0.1:")
}

// Proxy passes requests on to a server, so that a test can stand in between.
func Proxy(baseURL string) http.Handler {
	return httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: strings.TrimPrefix(baseURL, "http://")})
}
