package adaptertest

import (
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
)

func (s *suite) checkPosts(t *testing.T) {
	if !s.traits.Posts {
		t.Skip("the site has no posts")
	}
	if feed := s.read(t, s.request(adapters.KindPosts, s.silent())).Feed; len(feed.Posts) > 0 || feed.Next != "" {
		t.Errorf("an account without posts has %+v", feed)
	}
	s.checkPostFields(t)
	var got, want []adapters.Post
	for _, post := range s.network.Accounts[Author].Posts {
		if !post.Repost {
			want = append(want, post.Post)
		}
	}
	req := s.request(adapters.KindPosts, Author)
	for range maxPages {
		feed := s.read(t, req).Feed
		if n := len(feed.Posts); n > 0 && (feed.Oldest.IsZero() || feed.Oldest.After(feed.Posts[n-1].Date)) {
			t.Errorf("a page's oldest date is %v, but it has a post of %v", feed.Oldest, feed.Posts[n-1].Date)
		}
		got = append(got, feed.Posts...)
		if req.Cursor = feed.Next; req.Cursor == "" {
			break
		}
	}
	if len(got) != len(want) {
		t.Fatalf("got %d posts, want %d", len(got), len(want))
	}
	for k, post := range got {
		same := post.Text == want[k].Text && (post.Lang == want[k].Lang || s.NoLanguage) && post.Reply == want[k].Reply
		if !post.Date.Equal(want[k].Date) || !same && !s.Activity {
			t.Fatalf("post %d is %+v, want %+v", k, post, want[k])
		}
	}
}

// silent is an account without posts.
func (s *suite) silent() int {
	if s.Forum {
		return Isolated
	}
	return Hub
}

// checkPostFields checks the fields by which a poll skips feeds.
func (s *suite) checkPostFields(t *testing.T) {
	author, silent := s.pages[Author].Profile.Fields, s.pages[s.silent()].Profile.Fields
	if name := s.traits.PostCount; name != "" {
		if some, none := author.Get(name), silent.Get(name); some.Number < 1 || none.Type != adapters.Number || none.Number != 0 {
			t.Errorf("%s is %+v with posts, and %+v without", name, some, none)
		}
	}
	if name := s.traits.LastPost; name != "" {
		if newest := s.network.Accounts[Author].Posts[0].Date; author.Get(name).Time.AddDate(0, 0, 1).Before(newest) {
			t.Errorf("%s is %+v, but there is a post of %v", name, author.Get(name), newest)
		}
	}
}
