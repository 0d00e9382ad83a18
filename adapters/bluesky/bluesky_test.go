package bluesky_test

import (
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/adaptertest"
	"github.com/crawlsample/crawlsample/adapters/bluesky"
	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/realserver"
	"github.com/crawlsample/crawlsample/internal/standin"
)

func open(t *testing.T, _ *adaptertest.Network, baseURL string) adapters.Site {
	return standin.Open(t, bluesky.New, config.Site{BaseURL: baseURL}, "")
}

func subject(serve func(*adaptertest.Network) http.Handler) adaptertest.Subject {
	return adaptertest.Subject{
		Serve: serve, Open: open, Garbage: true,
		Closed: []adaptertest.State{adaptertest.Deleted, adaptertest.Suspended, adaptertest.Hidden, adaptertest.OptedOut},
		Names: func(_ string, i int) []string {
			handle := adaptertest.Handle(i) + ".test"
			return []string{standin.DID(i), handle, fmt.Sprintf("@User%d.Test", i), "https://bsky.app/profile/" + handle + "/post/3k", "at://" + standin.DID(i)}
		},
	}
}

func TestConformance(t *testing.T) { adaptertest.Run(t, subject(standin.Bluesky)) }

func TestConformanceOnTheRealAppView(t *testing.T) {
	adaptertest.Run(t, subject(func(n *adaptertest.Network) http.Handler {
		return realserver.Proxy(realserver.Bluesky(t, n))
	}))
}

func TestEmptyPageWithCursorGoesOn(t *testing.T) {
	site := open(t, nil, standin.Serve(t, standin.Fixed(http.StatusOK, `{"followers":[],"cursor":"c2"}`)))
	if chunk := standin.Read(t, site, adapters.Request{Kind: adapters.KindList, ID: standin.DID(1)}).Chunks[0]; chunk.Next != "c2" {
		t.Errorf("got %+v, want the cursor c2", chunk)
	}
}

func TestOtherBadRequestIsNoWall(t *testing.T) {
	site := open(t, nil, standin.Serve(t, standin.Fixed(http.StatusBadRequest, `{"error":"InvalidRequest","message":"Malformed cursor"}`)))
	if page, err := site.Read(t.Context(), adapters.Request{Kind: adapters.KindList, ID: standin.DID(1)}); err == nil {
		t.Errorf("got %+v, want an error", page)
	}
}

func TestServerThatIsNoAppView(t *testing.T) {
	for _, status := range []int{http.StatusNotFound, http.StatusGone, http.StatusUnauthorized, http.StatusNotImplemented} {
		site := open(t, nil, standin.Serve(t, standin.Fixed(status, "")))
		standin.Refuses(t, site, adapters.Request{ID: "ann.test"}, "AppView")
	}
}

func TestReplyWithoutItsListIsFetchedAgain(t *testing.T) {
	for _, broken := range []http.Handler{
		standin.Fixed(http.StatusOK, `{}`), standin.Fixed(http.StatusOK, `{"profiles":null}`), standin.Fixed(http.StatusNoContent, ""),
	} {
		site := open(t, nil, standin.Serve(t, standin.After(broken, standin.Bluesky(adaptertest.Small()))))
		if page := standin.Read(t, site, adapters.Request{Kind: adapters.KindLookup, IDs: []string{standin.DID(0)}}); len(page.Chunks[0].Entries) != 1 {
			t.Errorf("got %+v, want the second reply", page)
		}
	}
}

func TestTheYearOneIsNoDate(t *testing.T) {
	site := open(t, nil, standin.Serve(t, standin.Fixed(http.StatusOK, `{"did":"did:plc:a","createdAt":"0001-01-01T00:00:00.000Z"}`)))
	if got := standin.Read(t, site, adapters.Request{ID: "ann.test"}).Profile.Fields.Get("created"); got.Type != adapters.Missing {
		t.Errorf("got %+v, want it missing", got)
	}
}

func TestAHandfulOfRequestsAtOnce(t *testing.T) {
	api := standin.Bluesky(adaptertest.Small())
	var atOnce atomic.Int32
	site := open(t, nil, standin.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if n := atOnce.Add(1); n > 5 {
			t.Errorf("%d requests at once", n)
		}
		time.Sleep(10 * time.Millisecond)
		atOnce.Add(-1)
		api.ServeHTTP(w, r)
	})))
	var readers sync.WaitGroup
	for i := range 20 {
		readers.Go(func() {
			if _, err := site.Read(t.Context(), adapters.Request{ID: standin.DID(i)}); err != nil {
				t.Error(err)
			}
		})
	}
	readers.Wait()
}

func Example() {
	site, err := bluesky.New(config.Site{Contact: "you@example.org"}, fetch.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Println(site.Base(), site.Limits()[0].Rate, site.Traits().LookupSize)
	// Output: https://public.api.bsky.app 3000/5m 25
}

func TestAPostIsNoNewerThanItsArrival(t *testing.T) {
	const feed = `{"feed":[
		{"post":{"record":{"text":"postdated","createdAt":"2099-01-01T00:00:00Z"},"indexedAt":"2024-05-06T00:00:00Z"}},
		{"post":{"record":{"text":"no arrival","createdAt":"2999-01-01T00:00:00Z"}}},
		{"post":{"record":{"text":"imported","createdAt":"2015-01-01T00:00:00Z"},"indexedAt":"2024-05-06T00:00:00Z"}}]}`
	site := open(t, nil, standin.Serve(t, standin.Fixed(http.StatusOK, feed)))
	posts := standin.Read(t, site, adapters.Request{Kind: adapters.KindPosts, ID: "did:plc:a"}).Feed.Posts
	if len(posts) != 3 || posts[0].Date.Year() != 2024 || !posts[1].Date.IsZero() || posts[2].Date.Year() != 2015 {
		t.Errorf("got %+v", posts)
	}
}
