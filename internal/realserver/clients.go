package realserver

import (
	"os"
	"path/filepath"
	"testing"
)

// RunClient runs a JavaScript module that may import the client libraries of
// .ci/install-api-clients, and returns the last line that it printed.
func RunClient(t *testing.T, script, input string, args ...string) string {
	t.Helper()
	modules := installed(t, "install-api-clients", "clients/node_modules")
	w := newWorkspace(t)
	if err := os.Symlink(modules, filepath.Join(w.dir, "node_modules")); err != nil {
		t.Fatal(err)
	}
	node := filepath.Join(modules, "..", "env", "bin", "node")
	return w.run(input, append([]string{node, "--no-warnings", w.write("client.mjs", script)}, args...)...)
}
