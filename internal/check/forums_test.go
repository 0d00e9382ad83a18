package check_test

import (
	"strings"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/adaptertest"
	"github.com/crawlsample/crawlsample/adapters/html"
	"github.com/crawlsample/crawlsample/adapters/lemmy"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/check"
	"github.com/crawlsample/crawlsample/internal/standin"
)

func TestThreadsThatShowNobodyAreAFault(t *testing.T) {
	baseURL := standin.Serve(t, standin.WebForum(adaptertest.SmallForum()))
	for people, faulty := range map[string]bool{"a.author": false, "a.writer": true} {
		site := config.Site{BaseURL: baseURL, HTML: config.HTML{
			Profile: "/member/{id}", Lists: config.List{"/member/{id}/posts"}, Threads: &config.HTMLThreads{URL: "/topic/{id}", People: people},
		}}
		found, err := check.Site(t.Context(), standin.Open(t, html.New, site, ""), []string{"user0"})
		if err != nil || (found.Fault() != nil) != faulty {
			t.Errorf("people: %s gives %v, and the findings %+v", people, err, found)
		}
	}
}

func TestAServerThatCannotBePolledIsNamedWithoutAStart(t *testing.T) {
	site := standin.Open(t, lemmy.New, config.Site{BaseURL: standin.Serve(t, standin.Lemmy1(adaptertest.SmallForum()))}, "")
	if _, err := check.Site(t.Context(), site, nil); !adapters.IsBadInput(err) || !strings.Contains(err.Error(), "Lemmy 1.0") {
		t.Errorf("got %v", err)
	}
}
