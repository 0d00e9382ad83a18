package mastodon_test

import (
	_ "embed"
	"fmt"
	"testing"

	"github.com/crawlsample/crawlsample/adapters/adaptertest"
	"github.com/crawlsample/crawlsample/internal/realserver"
	"github.com/crawlsample/crawlsample/internal/standin"
)

//go:embed testdata/client.mjs
var client string

func TestAnIndependentClientReadsTheStandIn(t *testing.T) {
	n := adaptertest.Small()
	got := realserver.RunClient(t, client, "", standin.Serve(t, standin.Mastodon{Network: n}.Handler()))
	followers := len(n.Accounts[adaptertest.Hub].Followers)
	if want := fmt.Sprint(followers, followers, len(n.Accounts[adaptertest.Author].Following), 96, 404); got != want {
		t.Errorf("masto.js found %s, want %s", got, want)
	}
}
