package poll_test

import (
	"path/filepath"
	"testing"

	"github.com/crawlsample/crawlsample/adapters/edgelist"
	"github.com/crawlsample/crawlsample/internal/testenv"
	"github.com/crawlsample/crawlsample/poll"
)

// BenchmarkLoadAndWalk does through the library what scripts/compare-igraph has the command do.
func BenchmarkLoadAndWalk(b *testing.B) {
	const steps, mixingTime = 10_000_000, 100
	paths, _ := filepath.Glob(filepath.Join(testenv.Shared(b, "graphs"), "*", "edges.csv"))
	for _, path := range paths {
		b.Run(filepath.Base(filepath.Dir(path)), func(b *testing.B) {
			for b.Loop() {
				site, err := edgelist.Open(path, "", edgelist.Plain)
				if err != nil {
					b.Fatal(err)
				}
				stepsPerSample := mixingTime * 2 * site.Graph().Edges() / site.Graph().Nodes()
				r, err := poll.Sample(b.Context(), site, poll.Options{Method: "rejection", MixingTime: mixingTime, N: steps / stepsPerSample, Seed: 1})
				if err != nil {
					b.Fatal(err)
				}
				b.ReportMetric(float64(r.Cost.Steps), "steps")
			}
		})
	}
}
