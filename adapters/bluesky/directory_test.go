package bluesky

import (
	"testing"

	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/config"
)

// Opening a site sends no request.
func TestOnlyThePublicAppViewGoesWithThePublicDirectory(t *testing.T) {
	for baseURL, want := range map[string]string{
		"": plcDirectory, DefaultBaseURL + "/": plcDirectory, "http://127.0.0.1:2584/": "http://127.0.0.1:2584",
	} {
		site, err := New(config.Site{BaseURL: baseURL}, fetch.Options{})
		if err != nil || site.directory.url != want {
			t.Errorf("%q: got %+v and %v, want the directory %s", baseURL, site, err, want)
		}
	}
}
