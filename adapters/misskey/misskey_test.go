package misskey_test

import (
	"net/http"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/adaptertest"
	"github.com/crawlsample/crawlsample/adapters/misskey"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/standin"
)

func open(t *testing.T, _ *adaptertest.Network, baseURL string) adapters.Site {
	return standin.Open(t, misskey.New, config.Site{BaseURL: baseURL}, "")
}

func TestConformance(t *testing.T) {
	adaptertest.Run(t, adaptertest.Subject{
		Serve: func(n *adaptertest.Network) http.Handler { return standin.Misskey{Network: n}.Handler() },
		Open:  open, Garbage: true, NoLanguage: true,
		Closed: []adaptertest.State{adaptertest.Deleted, adaptertest.Suspended, adaptertest.Hidden, adaptertest.OptedOut},
		Names: func(baseURL string, i int) []string {
			return []string{adaptertest.Handle(i), baseURL + "/@" + adaptertest.Handle(i)}
		},
	})
}
