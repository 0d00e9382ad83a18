package edgelist_test

import (
	"math"
	"testing"

	"github.com/crawlsample/crawlsample/adapters/edgelist"
	"github.com/crawlsample/crawlsample/internal/testenv"
)

func TestPublicGraphsLoadWithTheirKnownFigures(t *testing.T) {
	for _, want := range []struct {
		name         string
		nodes, edges int
		share        float64
	}{
		{"github", 37700, 289003, 0.25833},
		{"facebook-pages", 22470, 170823, 0.30619},
		{"twitch-de", 9498, 153138, 0.60455},
		{"deezer-europe", 28281, 92752, 0.44334},
		{"lastfm-asia", 7624, 27806, 0.20619},
		{"slashdot", 82168, 504230, 0.87493},
		{"gnutella", 62561, 147878, 0.26176},
		{"polblogs", 1221, 16713, 0.52007},
	} {
		t.Run(want.name, func(t *testing.T) {
			dir := testenv.Shared(t, "graphs/"+want.name)
			site, err := edgelist.Open(dir+"/edges.csv", dir+"/nodes.csv", edgelist.Rich)
			if err != nil {
				t.Fatal(err)
			}
			g, labelled := site.Graph(), 0.0
			for node := range int32(g.Nodes()) {
				labelled += site.Entry(node).Fields.Get("label").Number
			}
			share := labelled / float64(g.Nodes())
			if g.Nodes() != want.nodes || g.Edges() != want.edges || math.Abs(share-want.share) > 1e-5 || len(site.Notes()) > 0 {
				t.Errorf("%d nodes, %d edges, share %.5f, notes %q; want %+v", g.Nodes(), g.Edges(), share, site.Notes(), want)
			}
		})
	}
}
