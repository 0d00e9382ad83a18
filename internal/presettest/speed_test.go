package presettest

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/crawlsample/crawlsample/adapters/adaptertest"
	"github.com/crawlsample/crawlsample/adapters/bluesky"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/crawler"
	"github.com/crawlsample/crawlsample/internal/standin"
)

// recording answers a repeated request from memory, so that the server takes
// little of the time that is measured.
type recording struct {
	api      http.Handler
	replies  sync.Map
	requests atomic.Int64
}

func (r *recording) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	r.requests.Add(1)
	kept, ok := r.replies.Load(request.RequestURI)
	if !ok {
		reply := httptest.NewRecorder()
		r.api.ServeHTTP(reply, request)
		kept, _ = r.replies.LoadOrStore(request.RequestURI, reply)
	}
	reply, _ := kept.(*httptest.ResponseRecorder)
	w.WriteHeader(reply.Code)
	_, _ = w.Write(reply.Body.Bytes())
}

type actor struct {
	DID, Handle, DisplayName, Description    string
	CreatedAt                                time.Time
	Labels                                   []struct{ Val string }
	FollowersCount, FollowsCount, PostsCount int
}

// decodeAll is the bare client: it fetches the recorded replies and decodes each into structs.
func (r *recording) decodeAll(ctx context.Context, baseURL string, inFlight int) error {
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: inFlight}}
	defer client.CloseIdleConnections()
	var group errgroup.Group
	group.SetLimit(inFlight)
	for uri := range r.replies.Range {
		path, _ := uri.(string)
		group.Go(func() error {
			request, _ := http.NewRequestWithContext(ctx, http.MethodGet, baseURL+path, nil)
			response, err := client.Do(request)
			if err != nil {
				return err
			}
			defer response.Body.Close()
			body, err := io.ReadAll(response.Body)
			if err != nil || response.StatusCode != http.StatusOK {
				return err
			}
			return json.Unmarshal(body, &struct {
				actor
				Followers, Follows, Profiles []actor
				Cursor                       string
			}{})
		})
	}
	return group.Wait()
}

// BenchmarkJSONCrawl sets a crawl through the json adapter, with its cache,
// beside a bare client that only decodes the same replies.
func BenchmarkJSONCrawl(b *testing.B) {
	b.Run("short lists", func(b *testing.B) { besideBareClient(b, 100_000, 10) })
	b.Run("long lists", func(b *testing.B) { besideBareClient(b, 30_000, 100) })
}

func besideBareClient(b *testing.B, accounts, follows int) {
	const pages, inFlight = 10_000, 8
	n := adaptertest.Generate(adaptertest.Shape{Hosts: []int{accounts}, Holders: []float64{0.3}, Follows: follows, Seed: 1})
	server := &recording{api: standin.Bluesky(n)}
	baseURL := standin.Serve(b, server)
	crawl := func() error {
		live := standin.Open(b, bluesky.New, config.Site{BaseURL: baseURL, MaxInFlight: inFlight}, "")
		defer live.Close()
		c, err := crawler.New(cached(b, live), crawler.Options{Starts: []string{"user0.test"}, Seed: 1, Budget: pages})
		if err != nil {
			return err
		}
		defer c.Close()
		_, err = c.Run(b.Context(), crawler.Limit{})
		return err
	}
	perSecond := func(work func() error) float64 {
		began, before := time.Now(), server.requests.Load()
		if err := work(); err != nil {
			b.Fatal(err)
		}
		return float64(server.requests.Load()-before) / time.Since(began).Seconds()
	}
	perSecond(crawl)
	var ours, bare float64
	for b.Loop() {
		ours += perSecond(crawl)
		bare += perSecond(func() error { return server.decodeAll(b.Context(), baseURL, inFlight) })
	}
	b.ReportMetric(ours/float64(b.N), "crawl-req/s")
	b.ReportMetric(bare/float64(b.N), "bare-req/s")
	b.ReportMetric(100*ours/bare, "%-of-bare")
}
