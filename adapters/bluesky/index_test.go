package bluesky_test

import (
	"math"
	"net/http"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/adaptertest"
	"github.com/crawlsample/crawlsample/internal/standin"
)

func above(key int64) adapters.Request {
	return adapters.Request{Kind: adapters.KindIndex, Keys: adapters.Span{From: key, To: math.MaxInt64}}
}

func TestAServerWithoutADirectoryHasNoIndex(t *testing.T) {
	firstPage := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.URL.RawQuery = ""
		standin.Bluesky(adaptertest.Small()).ServeHTTP(w, r)
	})
	for name, server := range map[string]http.Handler{
		"404":           http.NotFoundHandler(),
		"501":           standin.Fixed(http.StatusNotImplemented, `{"error":"MethodNotImplemented"}`),
		"a login":       standin.Fixed(http.StatusUnauthorized, `{"error":"AuthMissing"}`),
		"a web page":    standin.Fixed(http.StatusOK, "<html>"),
		"nothing":       standin.Fixed(http.StatusOK, ""),
		"other JSON":    standin.Fixed(http.StatusOK, `{"version":"1"}`),
		"ignores after": firstPage,
	} {
		mux := http.NewServeMux()
		mux.Handle("/export", server)
		mux.Handle("/xrpc/_health", standin.Fixed(http.StatusOK, "{}"))
		if page := standin.Read(t, open(t, nil, standin.Serve(t, mux)), above(100)); page.Profile.Wall == adapters.NoWall {
			t.Errorf("%s: got %+v, want a wall", name, page)
		}
	}
}
