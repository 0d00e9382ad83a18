package mastodon_test

import (
	"math"
	"net/http"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/adaptertest"
	"github.com/crawlsample/crawlsample/internal/standin"
)

// withParameter serves the small network, whatever a request says in one parameter.
func withParameter(name, value string) http.Handler {
	api := standin.Mastodon{Network: adaptertest.Small()}.Handler()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		query := r.URL.Query()
		query.Set(name, value)
		r.URL.RawQuery = query.Encode()
		api.ServeHTTP(w, r)
	})
}

func TestADirectoryThatIsOffOrUnlikeMastodonsIsAWall(t *testing.T) {
	for name, server := range map[string]http.Handler{
		"turned off":    standin.Mastodon{Network: adaptertest.Small(), NoDirectory: true}.Handler(),
		"shorter pages": withParameter("limit", "40"),
	} {
		site := open(t, standin.Serve(t, server), "")
		if page := standin.Read(t, site, adapters.Request{Kind: adapters.KindIndex}); page.Profile.Wall == adapters.NoWall {
			t.Errorf("%s: got no wall", name)
		}
	}
}

func TestAListThatIgnoresItsBoundsHasNoWindows(t *testing.T) {
	const newest = 1_000_000_000
	textIDs := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Link", `<http://`+r.Host+`/?max_id=AbC9>; rel="next"`)
		standin.Fixed(http.StatusOK, "[]").ServeHTTP(w, r)
	})
	for name, c := range map[string]struct {
		server http.Handler
		keys   adapters.Span
	}{
		"max_id":   {withParameter("max_id", ""), adapters.Span{To: newest - 10}},
		"since_id": {withParameter("since_id", ""), adapters.Span{From: newest - 10, To: math.MaxInt64}},
		"text ids": {textIDs, adapters.Span{To: math.MaxInt64}},
	} {
		req := adapters.Request{Kind: adapters.KindList, ID: "user0", Ref: "11000", Keys: c.keys}
		if page := standin.Read(t, open(t, standin.Serve(t, c.server), ""), req); page.Profile.Wall != adapters.OutOfScope {
			t.Errorf("%s: got %+v", name, page)
		}
	}
}
