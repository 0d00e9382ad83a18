package presettest

import (
	"bytes"
	"encoding/csv"
	"os"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/adaptertest"
	"github.com/crawlsample/crawlsample/adapters/bluesky"
	"github.com/crawlsample/crawlsample/adapters/gitea"
	"github.com/crawlsample/crawlsample/adapters/mediawiki"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/realserver"
	"github.com/crawlsample/crawlsample/internal/standin"
	"github.com/crawlsample/crawlsample/internal/testenv"
	"github.com/crawlsample/crawlsample/poll"
)

// polblogs is Adamic and Glance's network of blogs, with the links' directions.
// Conservative blogs hold the opinion.
func polblogs(t *testing.T) *adaptertest.Network {
	n, numbers := &adaptertest.Network{}, map[string]int{}
	for i, row := range readRows(t, testenv.Shared(t, "graphs/polblogs/nodes.csv")) {
		n.Accounts, numbers[row[0]] = append(n.Accounts, adaptertest.NewAccount(i, row[1] == "1")), i
	}
	for _, row := range readRows(t, testenv.Shared(t, "graphs/polblogs/edges.csv")) {
		n.Follow(numbers[row[0]], numbers[row[1]])
	}
	return n
}

func readRows(t *testing.T, path string) [][]string {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(bytes.NewReader(data)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return rows[1:]
}

// recoversPolblogs crawls all of a site, by a walk and from its index,
// and then a part of it with many seeds.
func recoversPolblogs(t *testing.T, site adapters.Site, o poll.Options) {
	want, site := truth{635.0 / 1221, 1221}, &remembered{Site: site}
	for _, o.Frame = range []string{poll.FrameNone, poll.FrameSite} {
		o.Budget = 10_000
		out := estimate(t, site, o)
		t.Logf("frame %q: fraction %.5f and size %v from %d pages", o.Frame, out.fraction.Value, out.size.Value, out.Cost.Pages)
		if !out.isExactly(want) {
			t.Errorf("frame %q: %s with %v and %v, want exactly %v", o.Frame, out.Stopped, out.fraction, out.size, want)
		}
	}
	o.Frame, o.Budget = poll.FrameNone, 600
	if s := overSeeds(t, site, o, 20, want); s.silent > 3 {
		t.Errorf("too many wrong intervals come without a warning: %+v", s)
	}
}

func TestPolblogsOnTheRealGitea(t *testing.T) {
	baseURL, token := realserver.Gitea(t, polblogs(t), "read:user")
	site := standin.Open(t, gitea.New, config.Site{BaseURL: baseURL}, token)
	recoversPolblogs(t, site, poll.Options{Starts: []string{"user0"}})
}

func TestPolblogsOnTheRealMediaWiki(t *testing.T) {
	site := standin.Open(t, mediawiki.New, config.Site{BaseURL: realserver.MediaWiki(t, polblogs(t))}, "")
	recoversPolblogs(t, site, poll.Options{Starts: []string{standin.Alias(0)}, Fractions: []string{inCategory}})
}

func TestPolblogsOnTheRealAppView(t *testing.T) {
	site := standin.Open(t, bluesky.New, config.Site{BaseURL: realserver.Bluesky(t, polblogs(t))}, "")
	recoversPolblogs(t, site, poll.Options{Starts: []string{"user0.test"}})
}
