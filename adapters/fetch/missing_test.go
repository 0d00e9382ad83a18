package fetch_test

import (
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/config"
)

func TestWhatCheckingTen404sInARowCosts(t *testing.T) {
	for doubt, want := range map[fetch.Doubt]int64{fetch.DoubtNone: 1, fetch.DoubtNew: 4, fetch.DoubtAll: 11} {
		var found atomic.Int64
		inWorld(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/0" {
				http.NotFound(w, r)
				return
			}
			found.Add(1)
		}, func(w *world) {
			c := w.client(config.Site{Rate: config.Unlimited}, fetch.Policy{Doubt: doubt}, fetch.Options{})
			for i := range 11 {
				if err := c.Do(w.Context(), numbered(i), func(*fetch.Response) error { return nil }); err != nil {
					w.Fatal(err)
				}
			}
		})
		if found.Load() != want {
			t.Errorf("with doubt %d, the page that exists was asked for %d times, not %d", doubt, found.Load(), want)
		}
	}
}
