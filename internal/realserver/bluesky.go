package realserver

import (
	_ "embed" // for the AppView's launcher
	"encoding/json"
	"path/filepath"
	"testing"

	"github.com/crawlsample/crawlsample/adapters/adaptertest"
)

//go:embed appview.mjs
var appViewLauncher string

// Bluesky starts an AppView that shows the network with the stand-in's ids and
// handles, and returns its base URL. Hidden accounts are deactivated ones.
func Bluesky(t *testing.T, n *adaptertest.Network) string {
	t.Helper()
	modules := installed(t, "install-bluesky", "bluesky/node_modules")
	bin := filepath.Join(modules, "..", "env", "bin")
	w := newWorkspace(t)
	database, databasePort := w.freeAddress()
	w.run("", filepath.Join(bin, "initdb"), "-A", "trust", "-U", "postgres", "-E", "UTF8", "--no-sync", "data")
	w.start(database, filepath.Join(bin, "postgres"), "-D", "data", "-h", "127.0.0.1", "-p", databasePort, "-k", w.dir, "-F", "-c", "jit=off")
	accounts, err := json.Marshal(n.Accounts)
	if err != nil {
		t.Fatal(err)
	}
	address, port := w.freeAddress()
	w.start(address, filepath.Join(bin, "node"), w.write("appview.mjs", appViewLauncher),
		modules, "postgresql://postgres@"+database+"/postgres", port, w.write("accounts.json", string(accounts)))
	return "http://" + address
}
