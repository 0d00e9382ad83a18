package github_test

import (
	"bytes"
	"io"
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/adaptertest"
	"github.com/crawlsample/crawlsample/internal/standin"
)

// lookupOfFirstPage asks for the users that the index lists first.
func lookupOfFirstPage(t *testing.T, site adapters.Site) adapters.Request {
	req := adapters.Request{Kind: adapters.KindLookup}
	for _, entry := range standin.Read(t, site, adapters.Request{Kind: adapters.KindIndex, Keys: adapters.Span{To: 1000}}).Chunks[0].Entries {
		req.IDs, req.Refs = append(req.IDs, entry.ID), append(req.Refs, entry.Ref)
	}
	return req
}

func TestALookupIsOneQueryUnlessThatIsTooHeavy(t *testing.T) {
	for mostUsers, want := range map[int]int32{100: 2, 20: 7} {
		api := standin.GitHub(adaptertest.Small())
		var requests atomic.Int32
		site := open(t, standin.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			requests.Add(1)
			body, _ := io.ReadAll(r.Body)
			if r.Body = io.NopCloser(bytes.NewReader(body)); bytes.Count(body, []byte("user(")) > mostUsers {
				w.WriteHeader(http.StatusBadGateway)
				return
			}
			api.ServeHTTP(w, r)
		})), standin.Token)
		if found := standin.Read(t, site, lookupOfFirstPage(t, site)).Chunks[0].Entries; len(found) != 100 || requests.Load() != want {
			t.Errorf("with at most %d a query, %d requests found %d users", mostUsers, requests.Load(), len(found))
		}
	}
}
