package discourse_test

import (
	"net/http"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/adaptertest"
	"github.com/crawlsample/crawlsample/adapters/discourse"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/standin"
)

func open(t *testing.T, _ *adaptertest.Network, baseURL string) adapters.Site {
	return standin.Open(t, discourse.New, config.Site{BaseURL: baseURL}, "")
}

func TestConformance(t *testing.T) {
	adaptertest.Run(t, adaptertest.Subject{
		Serve: standin.Discourse,
		Open:  open, Garbage: true, Forum: true,
		Closed: []adaptertest.State{adaptertest.Deleted, adaptertest.Suspended, adaptertest.Hidden},
		Names: func(baseURL string, i int) []string {
			return []string{adaptertest.Handle(i), baseURL + "/u/" + adaptertest.Handle(i)}
		},
	})
}

func TestAForumForMembersIsRefused(t *testing.T) {
	closed := standin.Fixed(http.StatusForbidden, `{"errors": ["Log in."], "error_type": "not_logged_in"}`)
	standin.Refuses(t, open(t, nil, standin.Serve(t, closed)), adapters.Request{ID: "ann"}, "signed in")
}

func TestAWithheldBioIsNoEmptyOne(t *testing.T) {
	newcomer := standin.Fixed(http.StatusOK, `{"user": {"id": 7, "username": "ann", "trust_level": 0}}`)
	if got := standin.Read(t, open(t, nil, standin.Serve(t, newcomer)), adapters.Request{ID: "ann"}).Profile; got.Wall != adapters.Hidden {
		t.Errorf("got %+v", got)
	}
}
