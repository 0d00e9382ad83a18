package lemmy_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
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
	newer, closed := standin.Lemmy1(adaptertest.SmallForum()), http.NewServeMux()
	closed.Handle("/", newer)
	closed.HandleFunc("/robots.txt", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "User-Agent: *\nDisallow: /api\nCrawl-delay: 60")
	})
	for _, first := range []adapters.Request{ann, {Kind: adapters.KindIndex}} {
		standin.Refuses(t, open(t, nil, standin.Serve(t, newer)), first, "Lemmy 1.0")
		standin.Refuses(t, open(t, nil, standin.Serve(t, closed)), first, "robots.txt", "operator")
	}
}

func TestAPostThatVisitorsCannotReadIsNoThread(t *testing.T) {
	server := standin.Fixed(http.StatusOK, `{"posts": [{"post": {"id": 1, "removed": false}}], "comments": [{"post": {"id": 2, "removed": true}},
		{"post": {"id": 3}, "community": {"hidden": true}}, {"post": {"id": 4}, "comment": {"deleted": true}}, {"post": {"id": 5}, "comment": {"deleted": false}}]}`)
	got := standin.Read(t, open(t, nil, standin.Serve(t, server)), adapters.Request{Kind: adapters.KindList, ID: "id:1"}).Chunks[0].Entries
	if len(got) != 2 || got[0].ID != "thread:1" || got[1].ID != "thread:5" {
		t.Errorf("got %+v", got)
	}
}

func TestNobotInTheBioIsAnOptOut(t *testing.T) {
	server := standin.Fixed(http.StatusOK, `{"person_view": {"person": {"id": 1, "name": "ann", "bio": "Birds. #NoBot"}}}`)
	if got := standin.Read(t, open(t, nil, standin.Serve(t, server)), adapters.Request{ID: "ann"}).Profile; got.Wall != adapters.OptedOut {
		t.Errorf("got %+v", got)
	}
}

func TestTheRateLimitIsNoWall(t *testing.T) {
	limited := standin.Fixed(http.StatusBadRequest, `{"error": "rate_limit_error"}`)
	site := open(t, nil, standin.Serve(t, standin.After(limited, limited, limited, standin.Lemmy(adaptertest.SmallForum()))))
	if got := standin.Read(t, site, adapters.Request{ID: "user1"}).Profile; got.ID != "id:2" {
		t.Errorf("got %+v", got)
	}
}

func TestTheDefaultCrawlDelayIsAnnounced(t *testing.T) {
	server := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "User-Agent: *\n  Disallow: /login\n  Crawl-delay: 60")
	})
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	options, notices := standin.Options(""), make(chan string, 10)
	options.Notice = func(text string) { notices <- text; stop() }
	site, err := lemmy.New(config.Site{BaseURL: standin.Serve(t, server)}, options)
	if err != nil {
		t.Fatal(err)
	}
	_, _ = site.Read(ctx, adapters.Request{ID: "ann"}) // the first notice ends it
	if got := <-notices; !strings.Contains(got, "60 s between requests, so 1000 pages take 17 hours") {
		t.Errorf("got %q", got)
	}
}
