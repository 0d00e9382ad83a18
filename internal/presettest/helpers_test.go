package presettest

import (
	"context"
	"fmt"
	"math"
	"sync"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/adaptertest"
	"github.com/crawlsample/crawlsample/poll"
)

const (
	opinion    = `bio contains "` + adaptertest.Opinion + `"`
	inCategory = `"` + adaptertest.Opinion + `" in categories`
)

// remembered reads each page once, so that many seeds cost one crawl's requests.
type remembered struct {
	adapters.Site
	// accounts holds what lookups have shown, by id.
	pages, accounts sync.Map
}

func (r *remembered) Read(ctx context.Context, req adapters.Request) (adapters.Page, error) {
	if req.Kind == adapters.KindLookup {
		return r.lookUp(ctx, req)
	}
	key := fmt.Sprint(req.Kind, req.ID, " ", req.List, req.Page, req.Keys, " ", req.Cursor)
	if kept, ok := r.pages.Load(key); ok {
		page, _ := kept.(adapters.Page)
		return page, nil
	}
	page, err := r.Site.Read(ctx, req)
	if err == nil {
		r.pages.Store(key, page)
	}
	return page, err
}

// lookUp sends a lookup only if it has an account that no earlier one had.
func (r *remembered) lookUp(ctx context.Context, req adapters.Request) (adapters.Page, error) {
	var chunk adapters.Chunk
	for _, id := range req.IDs {
		kept, ok := r.accounts.Load(id)
		if !ok {
			return r.sendLookup(ctx, req)
		}
		if profile, found := kept.(adapters.Profile); found {
			chunk.Entries = append(chunk.Entries, profile)
		}
	}
	return adapters.Page{Chunks: []adapters.Chunk{chunk}}, nil
}

func (r *remembered) sendLookup(ctx context.Context, req adapters.Request) (adapters.Page, error) {
	page, err := r.Site.Read(ctx, req)
	if err != nil {
		return page, err
	}
	for _, profile := range page.Chunks[0].Entries {
		r.accounts.Store(profile.ID, profile)
	}
	for _, id := range req.IDs {
		r.accounts.LoadOrStore(id, nil)
	}
	return page, nil
}

// outcome is a result with its fraction and size.
type outcome struct {
	*poll.Result
	fraction, size poll.Interval
}

func estimate(t *testing.T, site adapters.Site, o poll.Options) outcome {
	t.Helper()
	if o.Fractions == nil {
		o.Fractions = []string{opinion}
	}
	result, err := poll.Estimate(t.Context(), site, o)
	if err != nil {
		t.Fatal(err)
	}
	out := outcome{Result: result}
	for _, row := range result.Estimates {
		switch row.Kind {
		case poll.KindFraction:
			out.fraction = row.Interval
		case poll.KindSize:
			out.size = row.Interval
		}
	}
	return out
}

// truth is a population's size, and the share of it that holds the opinion.
type truth struct{ fraction, size float64 }

func truthOf(n *adaptertest.Network, accounts []int) truth {
	return truth{n.Share(accounts), float64(len(accounts))}
}

func (o outcome) isExactly(want truth) bool {
	return o.Stopped == poll.StoppedExhausted && math.Abs(float64(o.fraction.Value)-want.fraction) < 1e-9 &&
		float64(o.size.Low) == want.size && float64(o.size.High) == want.size
}

// summary gathers many seeds.
type summary struct {
	mean                   truth
	fractionHeld, sizeHeld int
	// silent counts the seeds whose verdict was ok although the fraction's interval missed.
	silent int
	// ok counts all seeds with that verdict.
	ok int
	// margin and squaredError are the fraction's, as means.
	margin, squaredError float64
}

func overSeeds(t *testing.T, site adapters.Site, o poll.Options, seeds int, want truth) summary {
	t.Helper()
	s, site := summary{}, &remembered{Site: site}
	for o.Seed = 1; o.Seed <= uint64(seeds); o.Seed++ {
		out := estimate(t, site, o)
		s.mean.fraction += float64(out.fraction.Value) / float64(seeds)
		s.mean.size += float64(out.size.Value) / float64(seeds)
		s.margin += float64(out.fraction.High-out.fraction.Low) / 2 / float64(seeds)
		miss := float64(out.fraction.Value) - want.fraction
		s.squaredError += miss * miss / float64(seeds)
		if out.Verdict == poll.OK {
			s.ok++
		}
		if float64(out.fraction.Low) <= want.fraction && want.fraction <= float64(out.fraction.High) {
			s.fractionHeld++
		} else if out.Verdict == poll.OK {
			s.silent++
		}
		if float64(out.size.Low) <= want.size && want.size <= float64(out.size.High) {
			s.sizeHeld++
		}
	}
	t.Logf("fraction %.4f of %.4f, size %.0f of %.0f; the intervals held the truth in %d and %d of %d seeds, with %d silent misses",
		s.mean.fraction, want.fraction, s.mean.size, want.size, s.fractionHeld, s.sizeHeld, seeds, s.silent)
	return s
}
