package hackernews_test

import (
	"net/http"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/adaptertest"
	"github.com/crawlsample/crawlsample/adapters/hackernews"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/standin"
)

func open(t *testing.T, _ *adaptertest.Network, baseURL string) adapters.Site {
	return standin.Open(t, hackernews.New, config.Site{BaseURL: baseURL}, "")
}

func TestConformance(t *testing.T) {
	adaptertest.Run(t, adaptertest.Subject{
		Serve: standin.HackerNews,
		Open:  open, Garbage: true, Forum: true,
		Closed: []adaptertest.State{adaptertest.Deleted},
		Names: func(baseURL string, i int) []string {
			return []string{adaptertest.Handle(i), baseURL + "/user?id=" + adaptertest.Handle(i)}
		},
	})
}

func TestAServerWithoutTheSearchIsNamed(t *testing.T) {
	site := open(t, nil, standin.Serve(t, standin.Fixed(http.StatusNotFound, "")))
	standin.Refuses(t, site, adapters.Request{Kind: adapters.KindPosts, ID: "ann"}, "HN Search", "--per post")
}
