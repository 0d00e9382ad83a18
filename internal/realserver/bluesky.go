package realserver

import (
	_ "embed" // for the AppView's launcher
	"encoding/json"
	"net/http"
	"path/filepath"
	"testing"

	"github.com/crawlsample/crawlsample/adapters/adaptertest"
	"github.com/crawlsample/crawlsample/internal/standin"
)

//go:embed appview.mjs
var appViewLauncher string

// Bluesky starts an AppView and a PLC directory that show the network with the
// stand-in's ids and handles, and returns one base URL for both. Hidden accounts
// are deactivated ones. This release of the directory has no sequence numbers.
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
	plcAddress, plcPort := w.freeAddress()
	w.start(address, filepath.Join(bin, "node"), w.write("appview.mjs", appViewLauncher),
		modules, "postgresql://postgres@"+database+"/postgres", port, plcPort, w.write("accounts.json", string(accounts)))
	both := http.NewServeMux()
	both.Handle("/", Proxy("http://"+address))
	both.Handle("/export", Proxy("http://"+plcAddress))
	return standin.Serve(t, both)
}
