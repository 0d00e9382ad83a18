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

func TestNobodyIsReadWhoseOptOutCannotBeSeen(t *testing.T) {
	site := open(t, nil, standin.Serve(t, standin.Misskey{Network: adaptertest.Small(), MembersOnly: true}.Handler()))
	if got := standin.Read(t, site, adapters.Request{ID: "user1"}).Profile; got.Wall != adapters.Hidden || got.Fields != "" {
		t.Errorf("got %+v", got)
	}
}

func TestNobotInAProfileFieldIsAnOptOut(t *testing.T) {
	server := standin.Fixed(http.StatusOK, `{"id": "u1", "username": "ann", "fields": [{"name": "Bots", "value": "#nobot"}]}`)
	if got := standin.Read(t, open(t, nil, standin.Serve(t, server)), adapters.Request{ID: "ann"}).Profile; got.Wall != adapters.OptedOut {
		t.Errorf("got %+v", got)
	}
}

func TestOnlyPublicNotesArePosts(t *testing.T) {
	server := standin.Fixed(http.StatusOK, `[{"id": "c", "text": "to all", "visibility": "public"}, {"id": "b", "text": "unlisted", "visibility": "home"},
		{"id": "a", "text": null, "visibility": "public", "isHidden": true}]`)
	got := standin.Read(t, open(t, nil, standin.Serve(t, server)), adapters.Request{Kind: adapters.KindPosts, ID: "id:u1"}).Feed
	if len(got.Posts) != 1 || got.Posts[0].Text != "to all" || got.Next != "a" {
		t.Errorf("got %+v", got)
	}
}
