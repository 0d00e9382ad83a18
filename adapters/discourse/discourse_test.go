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
	for shown, want := range map[string]adapters.Wall{`"trust_level": 0`: adapters.Hidden, `"inactive": true`: adapters.Gone} {
		server := standin.Fixed(http.StatusOK, `{"user": {"id": 7, "username": "ann", `+shown+`}}`)
		if got := standin.Read(t, open(t, nil, standin.Serve(t, server)), adapters.Request{ID: "ann"}).Profile; got.Wall != want {
			t.Errorf("%s: got %+v", shown, got)
		}
	}
}

func TestAForumThatHidesAllActivityIsRefused(t *testing.T) {
	mux := http.NewServeMux()
	mux.Handle("/", standin.Discourse(adaptertest.SmallForum()))
	mux.Handle("/user_actions.json", standin.Fixed(http.StatusNotFound, `{"errors": ["Not found."], "error_type": "not_found"}`))
	standin.Refuses(t, open(t, nil, standin.Serve(t, mux)), adapters.Request{Kind: adapters.KindList, ID: "user1"}, "hide_user_activity_tab")
}

func TestOnlyWrittenPostsCount(t *testing.T) {
	// A topic, a reply, a moderator's reply, a notice and a flagged post.
	const items = `[{"topic_id": 1, "username": "a", "excerpt": "1", "post_type": null}, {"topic_id": 2, "username": "b", "excerpt": "2", "post_type": 1},
		{"topic_id": 3, "username": "c", "excerpt": "3", "post_type": 2}, {"topic_id": 4, "username": "d", "excerpt": "", "post_type": 3},
		{"topic_id": 5, "username": "e", "excerpt": "5", "post_type": 1, "hidden": true}]`
	site := open(t, nil, standin.Serve(t, standin.Fixed(http.StatusOK, `{"user_actions": `+items+`, "post_stream": {"posts": `+items+`}}`)))
	for _, id := range []string{"ann", adapters.ThreadPrefix + "1"} {
		if got := standin.Read(t, site, adapters.Request{Kind: adapters.KindList, ID: id}).Chunks[0].Entries; len(got) != 3 {
			t.Errorf("%s lists %+v", id, got)
		}
	}
	if got := standin.Read(t, site, adapters.Request{Kind: adapters.KindPosts, ID: "ann"}).Feed.Posts; len(got) != 3 {
		t.Errorf("the posts are %+v", got)
	}
}
