// Package testenv gives tests their files and programs. A bare clone skips the tests
// that need some from beyond the repository; with CI=true a missing piece fails them.
package testenv

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Shared returns the path of a file or folder in the data folder "shared" that
// lies beside the repository.
func Shared(t testing.TB, rel string) string {
	t.Helper()
	path := filepath.Join(Root(t), "..", "shared", filepath.FromSlash(rel))
	if _, err := os.Stat(path); err != nil {
		Missing(t, err.Error())
	}
	return path
}

// File writes a file into a new temporary folder, and returns its path.
func File(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// Program returns the path of an installed program.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, err.Error())
	}
	return path
}

// Missing ends a test that lacks something: skipped, or failed when CI=true.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("CI must provide this: %s", what)
	}
	t.Skip(what)
}

// Long skips the test unless CRAWLSAMPLE_LONG=1.
func Long(t testing.TB) {
	t.Helper()
	if os.Getenv("CRAWLSAMPLE_LONG") != "1" {
		t.Skip("a long check: set CRAWLSAMPLE_LONG=1 to run it")
	}
}

// Root returns the folder that holds go.mod.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	t.Fatal("no go.mod above the working directory")
	return ""
}

// SeedRapid makes rapid.Check repeatable and keeps it from writing failure
// files. Call it first; -rapid.seed on the command line still wins.
func SeedRapid(t testing.TB) {
	t.Helper()
	seed := flag.Lookup("rapid.seed")
	if seed == nil {
		t.Fatal("this test binary does not import rapid")
	}
	if seed.Value.String() != "0" {
		return
	}
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
}
