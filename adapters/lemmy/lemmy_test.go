package lemmy_test

import (
	"net/http"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/adaptertest"
	"github.com/crawlsample/crawlsample/adapters/lemmy"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/standin"
)

func open(t *testing.T, _ *adaptertest.Network, baseURL string) adapters.Site {
	return standin.Open(t, lemmy.New, config.Site{BaseURL: baseURL}, "")
}

func TestConformance(t *testing.T) {
	adaptertest.Run(t, adaptertest.Subject{
		Serve: standin.Lemmy,
		Open:  open, Garbage: true, Forum: true,
		Closed: []adaptertest.State{adaptertest.Deleted, adaptertest.Suspended},
		Names: func(baseURL string, i int) []string {
			return []string{adaptertest.Handle(i), baseURL + "/u/" + adaptertest.Handle(i)}
		},
	})
}

func TestServersThatCannotBePolledAreNamed(t *testing.T) {
	ann := adapters.Request{ID: "ann"}
	standin.Refuses(t, open(t, nil, standin.Serve(t, standin.Fixed(http.StatusBadRequest, `{"error": "instance_is_private"}`))), ann, "private")
	standin.Refuses(t, open(t, nil, standin.Serve(t, standin.Fixed(http.StatusNotFound, ""))), ann, "0.19")
}

func TestTheRateLimitIsNoWall(t *testing.T) {
	limited := standin.Fixed(http.StatusBadRequest, `{"error": "rate_limit_error"}`)
	site := open(t, nil, standin.Serve(t, standin.After(limited, limited, limited, standin.Lemmy(adaptertest.SmallForum()))))
	if got := standin.Read(t, site, adapters.Request{ID: "user1"}).Profile; got.ID != "id:2" {
		t.Errorf("got %+v", got)
	}
}
