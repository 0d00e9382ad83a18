package presettest

import (
	"fmt"
	"math"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/adaptertest"
	"github.com/crawlsample/crawlsample/adapters/discourse"
	"github.com/crawlsample/crawlsample/adapters/hackernews"
	"github.com/crawlsample/crawlsample/adapters/html"
	"github.com/crawlsample/crawlsample/adapters/jsonapi"
	"github.com/crawlsample/crawlsample/adapters/lemmy"
	"github.com/crawlsample/crawlsample/adapters/mastodon"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/realserver"
	"github.com/crawlsample/crawlsample/internal/standin"
	"github.com/crawlsample/crawlsample/poll"
)

const inPost = `text contains "` + adaptertest.Opinion + `"`

// postsTruth is the share of some accounts' posts that have the opinion, with the number of posts.
func postsTruth(n *adaptertest.Network, accounts []int) truth {
	var holding, all float64
	for _, i := range accounts {
		posts := float64(len(n.Accounts[i].Posts))
		if all += posts; n.Accounts[i].Holds() {
			holding += posts
		}
	}
	return truth{holding / all, all}
}

func perPost(o poll.Options) poll.Options {
	o.Per, o.Fractions = poll.PerPost, []string{inPost}
	return o
}

func openLemmy(t *testing.T, n *adaptertest.Network) adapters.Site {
	return &remembered{Site: standin.Open(t, lemmy.New, config.Site{BaseURL: standin.Serve(t, standin.Lemmy(n))}, "")}
}

func openWebForum(t *testing.T, n *adaptertest.Network) adapters.Site {
	site, err := config.ParseSite("forum.yaml", []byte("adapter: html\nbase_url: "+standin.Serve(t, standin.WebForum(n))+`
profile: /member/{id}
lists: ["/member/{id}/posts"]
threads: {url: "/topic/{id}", people: article a.author}
fields: {bio: .about}
posts: {url: "/member/{id}/posts", items: article, text: p}`))
	if err != nil {
		t.Fatal(err)
	}
	return &remembered{Site: standin.Open(t, html.New, site, "")}
}

func TestASmallForumIsCountedWithoutItsThreads(t *testing.T) {
	n := adaptertest.SmallForum(adaptertest.Deleted)
	people, walk := n.Met(adaptertest.Author), poll.Options{Frame: poll.FrameNone, Starts: []string{"user1"}, Budget: 5000}
	for name, route := range map[string]struct {
		site adapters.Site
		o    poll.Options
	}{
		"discourse":   {standin.Open(t, discourse.New, config.Site{BaseURL: standin.Serve(t, standin.Discourse(n))}, ""), walk},
		"web pages":   {openWebForum(t, n), walk},
		"lemmy walk":  {openLemmy(t, n), walk},
		"lemmy index": {openLemmy(t, n), poll.Options{}},
		"hackernews":  {standin.Open(t, hackernews.New, config.Site{BaseURL: standin.Serve(t, standin.HackerNews(n))}, ""), poll.Options{}},
	} {
		site := &remembered{Site: route.site}
		route.o.By = []string{"bio != ''"}
		out, groups := estimate(t, site, route.o), map[string]bool{}
		for _, row := range out.Estimates {
			groups[row.Group] = true
		}
		if route.o.By = nil; len(groups) != 2 {
			t.Errorf("%s: the groups are %v, want all and those with a bio", name, groups)
		}
		if out = estimate(t, site, route.o); !out.isExactly(truthOf(n, people)) || out.Verdict != poll.OK {
			t.Errorf("%s: %s with %v and %v, want exactly %v; %v", name, out.Stopped, out.fraction, out.size, truthOf(n, people), out.Warnings)
		}
		if got, want := estimate(t, site, perPost(route.o)).fraction, postsTruth(n, people).fraction; math.Abs(float64(got.Value)-want) > 1e-9 {
			t.Errorf("%s: the share of posts is %v, want %v", name, got, want)
		}
		route.o.N, route.o.Distinct, route.o.Budget = 500, true, 0
		drawn, err := poll.Sample(t.Context(), site, route.o)
		if err != nil || len(drawn.Samples) != len(people) {
			t.Fatalf("%s: a sample of everybody fails (%v), or has not %d", name, err, len(people))
		}
	}
}

// isUnbiased allows three standard errors of the mean over the seeds.
func isUnbiased(s summary, seeds int, want truth) bool {
	return math.Abs(s.mean.fraction-want.fraction) <= 3*math.Sqrt(s.squaredError/float64(seeds)) && s.silent <= seeds/8+1
}

func TestKeenPostersBiasNeitherShare(t *testing.T) {
	accounts, seeds, budget := 1000, 12, 600
	if os.Getenv("CRAWLSAMPLE_LONG") == "1" {
		accounts, seeds, budget = 12_000, 40, 3000
	}
	n := adaptertest.GenerateForum(accounts, 1)
	site, start := openLemmy(t, n), n.Messages()[0].Author
	for frame, people := range map[string][]int{poll.FrameNone: metOnLemmy(n, start), poll.FrameAuto: n.All()} {
		o := poll.Options{Frame: frame, Starts: []string{adaptertest.Handle(start)}, Budget: budget}
		want := truthOf(n, people)
		s := overSeeds(t, site, o, seeds, want)
		if t.Logf("frame %s, accounts: %+v", frame, s); !isUnbiased(s, seeds, want) || math.Abs(s.mean.size/want.size-1) > 0.1 {
			t.Errorf("frame %s: the accounts are not %v", frame, want)
		}
		want = postsTruth(n, people)
		s = overSeeds(t, site, perPost(o), seeds, want)
		if t.Logf("frame %s, posts: %+v", frame, s); !isUnbiased(s, seeds, want) || math.Abs(s.mean.size/want.size-1) > 0.1 {
			t.Errorf("frame %s: the share of posts is not %v", frame, want.fraction)
		}
	}
}

func TestSamplesOfAForumAreUniform(t *testing.T) {
	const draws = 600
	n := adaptertest.GenerateForum(300, 2)
	site, start := openLemmy(t, n), n.Messages()[0].Author
	for frame, people := range map[string][]int{poll.FrameNone: metOnLemmy(n, start), poll.FrameAuto: n.All()} {
		drawn, err := poll.Sample(t.Context(), site, poll.Options{Frame: frame, Starts: []string{adaptertest.Handle(start)}, N: draws, Seed: 1})
		if err != nil {
			t.Fatal(err)
		}
		holders := 0.0
		for _, account := range drawn.Samples {
			if strings.HasPrefix(account.ID, adapters.ThreadPrefix) {
				t.Fatalf("frame %s: %s is a sample", frame, account.ID)
			}
			if strings.Contains(account.Fields.Get("bio").Text, adaptertest.Opinion) {
				holders++
			}
		}
		if want := n.Share(people); math.Abs(holders/draws-want) > 0.06 {
			t.Errorf("frame %s: %v of %d samples hold the opinion, want a share of %.2f", frame, holders, draws, want)
		}
	}
}

// pagedPosts is an index of posts in pages, whose count is to be filled in.
const pagedPosts = `
profile: {url: "/api/v3/user?person_id={id}", items: $.person_view}
id: $.person.id
fields: {bio: $.person.bio, post_count: %s}
post_index:
  url: /api/v3/comment/list
  items: $.comments
  paging: {style: page, size: 50, size_param: limit, random: true}
  author: $.comment.creator_id
  count: post_count
  text: $.comment.content
  date: $.comment.published
`

func describedSite(t *testing.T, baseURL, keys, token string) adapters.Site {
	site, err := config.ParseSite("forum.yaml", []byte("adapter: json\nbase_url: "+baseURL+"\n"+keys))
	if err != nil {
		t.Fatal(err)
	}
	return &remembered{Site: standin.Open(t, jsonapi.New, site, token)}
}

func TestAnIndexOfPostsInPages(t *testing.T) {
	const seeds = 20
	n := adaptertest.GenerateForum(500, 3)
	baseURL := standin.Serve(t, standin.Lemmy(n))
	site, o := describedSite(t, baseURL, fmt.Sprintf(pagedPosts, "$.counts.comment_count"), ""), poll.Options{Budget: 300}
	if want := truthOf(n, n.All()); !isUnbiased(overSeeds(t, site, o, seeds, want), seeds, want) {
		t.Error("the share of accounts is biased")
	}
	if want := postsTruth(n, n.All()); !isUnbiased(overSeeds(t, site, perPost(o), seeds, want), seeds, want) {
		t.Error("the share of posts is biased")
	}
	late, o := n.Messages()[1000].Date, perPost(poll.Options{Budget: 5000})
	o.PostsUntil = late
	for _, row := range estimate(t, site, o).Estimates {
		if row.Kind == poll.KindSize && row.Per == poll.PerPost && row.Value != 1000 {
			t.Errorf("there are 1000 posts before %v, not %v", late, row.Value)
		}
	}
	miscounting := describedSite(t, baseURL, fmt.Sprintf(pagedPosts, "$.counts.post_count"), "")
	if out := estimate(t, miscounting, poll.Options{Budget: 300}); out.Verdict != poll.Unreliable {
		t.Errorf("with a count of other posts, the verdict is %s", out.Verdict)
	}
}

func TestMisskeyServersAreInTheFediverse(t *testing.T) {
	n := adaptertest.Generate(adaptertest.Shape{Hosts: []int{60, 60, 60}, Holders: []float64{0.1, 0.3, 0.8}, Follows: 4, Local: 0.5, Seed: 1})
	n.Accounts[170].State, n.Accounts[171].State = adaptertest.OptedOut, adaptertest.Hidden
	var servers atomic.Pointer[standin.Fediverse]
	servers.Store(standin.NewFediverse(t, n, 3, func(host int, api http.Handler) http.Handler {
		if host < 2 {
			return api
		}
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			standin.Misskey{Network: n, Host: host, Names: servers.Load().Addresses}.Handler().ServeHTTP(w, r)
		})
	}))
	for _, start := range []int{0, 120} {
		options := standin.Options("")
		options.AllowPrivate = true
		site, err := mastodon.New(config.Site{BaseURL: servers.Load().URL(n.Accounts[start].Host), Scope: "fediverse", Rate: config.Unlimited}, options)
		if err != nil {
			t.Fatal(err)
		}
		out := estimate(t, site, poll.Options{Starts: []string{adaptertest.Handle(start)}})
		if want := truthOf(n, n.Population(start)); !out.isExactly(want) || out.DeadHosts != nil {
			t.Errorf("from %d: %s with %v and %v, want exactly %v; dead: %v", start, out.Stopped, out.fraction, out.size, want, out.DeadHosts)
		}
	}
}

// giteaIssues links a Gitea's users through the issues of one repository.
const giteaIssues = `
token_env: GITEA_TOKEN
auth: "Authorization: token {token}"
profile: /users/{id}
id: $.login
fields: {bio: $.description}
threads:
  of_account:
    url: /users/{id}/activities/feeds?only-performed-by=true
    paging: {style: page, size: 50, size_param: limit, full: true}
    id: {path: $.content, matches: '^(\d+)\|'}
    keep: [{path: $.op_type, is: [create_issue, comment_issue]}, {path: $.repo.full_name, is: user0/talk}]
  opener: {url: "/repos/user0/talk/issues/{id}", id: $.user.login}
  people: {url: "/repos/user0/talk/issues/{id}/comments", id: $.user.login, paging: none}
`

func TestIssuesOnTheRealGitea(t *testing.T) {
	const seeds = 40
	realserver.InCI(t)
	n := adaptertest.GenerateForum(900, 4)
	baseURL, token := realserver.GiteaForum(t, n)
	site, start := describedSite(t, baseURL+"/api/v1", giteaIssues, token), n.Messages()[0].Author
	want, o := truthOf(n, n.Met(start)), poll.Options{Starts: []string{adaptertest.Handle(start)}, Budget: 5000}
	whole := estimate(t, site, o)
	if t.Logf("%d posts: fraction %.4f and size %v from %d pages", len(n.Messages()), whole.fraction.Value, whole.size.Value, whole.Cost.Pages); !whole.isExactly(want) {
		t.Errorf("%s with %v and %v, want exactly %v", whole.Stopped, whole.fraction, whole.size, want)
	}
	o.Budget = whole.Cost.Pages / 3
	s := overSeeds(t, site, o, seeds, want)
	if t.Logf("%d pages: %+v", o.Budget, s); !isUnbiased(s, seeds, want) || math.Abs(s.mean.size/want.size-1) > 0.1 {
		t.Errorf("a third of the forum's pages gives %v, want %v", s.mean, want)
	}
	// True 95% intervals hold the truth less often in 3 runs of 1,000.
	const leastHeld = 34
	if s.fractionHeld < leastHeld || s.sizeHeld < leastHeld || s.margin > 0.15 {
		t.Errorf("the intervals miss too often, or are too wide to say anything: %+v", s)
	}
}
