package main

import (
	"math"
	"net/http"
	"strings"
	"testing"

	"github.com/crawlsample/crawlsample/adapters/adaptertest"
	"github.com/crawlsample/crawlsample/internal/standin"
	"github.com/crawlsample/crawlsample/poll"
)

func TestHackerNewsNeedsOnlyAQuestion(t *testing.T) {
	u, n := newUser(t), adaptertest.SmallForum(adaptertest.Deleted)
	args, people := []string{"hackernews", "--base-url", standin.Serve(t, standin.HackerNews(n))}, n.Met(adaptertest.Hub)
	got := u.estimate(append(args, "--fraction", `bio contains "PhD"`)...)
	if math.Abs(float64(got.Estimates[0].Value)-n.Share(people)) > 1e-9 || int(got.Estimates[1].Value) != len(people) || got.Verdict != poll.OK || !strings.Contains(got.Population, "with a post") {
		t.Errorf("got %+v of %q, want %v of %d", got.Estimates, got.Population, n.Share(people), len(people))
	}
	if again := u.estimate(append(args, "--per", "post", "--fraction", "reply", "--by", "author.post_count > 2", "--rows", "posts.csv")...); again.Cost.Requests != 0 || again.Estimates[0].Per != poll.PerPost {
		t.Errorf("a question about the same posts took %d requests, for %+v", again.Cost.Requests, again.Estimates[0])
	}
}

func TestHackerNewsAnswersAboutAnAccountsPosts(t *testing.T) {
	n := adaptertest.SmallForum()
	got := newUser(t).estimate("hackernews", "--base-url", standin.Serve(t, standin.HackerNews(n)), "--fraction", `mentions(posts, "PhD")`)
	if want := n.Share(n.Met(adaptertest.Hub)); math.Abs(float64(got.Estimates[0].Value)-want) > 1e-9 {
		t.Errorf("got %+v, want %v", got.Estimates[0], want)
	}
}

func TestEachForumGoesFromCheckToReport(t *testing.T) {
	n := adaptertest.SmallForum()
	for preset, baseURL := range map[string]string{
		"hackernews": standin.Serve(t, standin.HackerNews(n)), "discourse": standin.Serve(t, standin.Discourse(n)),
		"lemmy": standin.Serve(t, standin.Lemmy(n)), "misskey": standin.Serve(t, standin.Misskey{Network: n}.Handler()),
	} {
		t.Run(preset, func(t *testing.T) {
			u, args := newUser(t), []string{preset, "--base-url", baseURL, "--start", "user1", "--rate", "unlimited"}
			checked := u.run(append([]string{"check"}, args...)...)
			if t.Log(checked); !strings.Contains(checked, "Cheaper: ") {
				t.Error("check names no route")
			}
			got := u.estimate(append(args, "--dir", "crawl")...)
			if want := len(n.Accounts) - 1; int(got.Estimates[0].Value) != want || got.Stopped != poll.StoppedExhausted || got.Verdict != poll.OK {
				t.Errorf("the size is %v, stopped by %s, %s; want %d", got.Estimates[0].Value, got.Stopped, got.Verdict, want)
			}
			u.run("report", "crawl", "-o", "report.html")
			if panel := u.estimate(append(args, "--dir", "later", "--panel", "crawl")...).Panel; panel.Accounts != len(n.Accounts)-1 || panel.Gone != 0 {
				t.Errorf("the panel is %+v", panel)
			}
		})
	}
}

func TestCheckNamesThePresetForAnAddress(t *testing.T) {
	n := adaptertest.SmallForum()
	for _, site := range []struct {
		preset, page string
		server       http.Handler
	}{{"misskey", "/@user1", standin.Misskey{Network: n}.Handler()}, {"discourse", "/", standin.Discourse(n)}, {"lemmy", "/", standin.Lemmy(n)}} {
		baseURL := standin.Serve(t, site.server)
		if got := newUser(t).run("check", baseURL+site.page); !strings.Contains(got, "check "+site.preset+" --base-url "+baseURL+"\n") {
			t.Errorf("got %q", got)
		}
	}
}
