package adaptertest

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
)

// checkThreads checks that each account lists its threads, and each thread its accounts.
func (s *suite) checkThreads(t *testing.T) {
	people := map[string][]int{}
	for _, i := range slices.Sorted(maps.Keys(s.pages)) {
		var want []string
		for _, post := range s.network.Accounts[i].Posts {
			want = append(want, adapters.ThreadPrefix+strconv.Itoa(post.Thread))
		}
		slices.Sort(want)
		want = slices.Compact(want)
		req := s.request(adapters.KindList, i)
		if got := slices.Compact(sortedIDs(s.byCursor(t, req, s.chunk(t, req)))); !slices.Equal(got, want) {
			t.Fatalf("threads of account %d: got %v, want %v", i, got, want)
		}
		for _, id := range want {
			people[id] = append(people[id], i)
		}
	}
	for id, want := range people {
		req, own := adapters.Request{Kind: adapters.KindList, ID: id}, s.read(t, adapters.Request{ID: id})
		first := s.chunk(t, req)
		if own.Profile.ID != id || own.Profile.Fields != "" || own.Chunks != nil && !reflect.DeepEqual(own.Chunks[0], first) {
			t.Fatalf("the profile of %s is %+v, and its first page %+v", id, own, first)
		}
		if got := s.openAmong(t, s.byCursor(t, req, first), false, false, false); !slices.Equal(got, want) {
			t.Fatalf("people of %s: got %v, want %v", id, got, want)
		}
	}
	if got := s.read(t, adapters.Request{ID: adapters.ThreadPrefix + "9999"}).Profile; got.Wall == adapters.NoWall {
		t.Errorf("an unknown thread must be a wall, got %+v", got)
	}
}

// checkPostIndex checks that the index has as many posts of each account as its count says, and no other's.
func (s *suite) checkPostIndex(t *testing.T) {
	index, req := s.traits.Index, adapters.Request{Kind: adapters.KindIndex}
	last, found := maxPages, map[int]int{}
	if index.Kind == adapters.SerialIndex {
		last, req.Page = s.chunk(t, req).Total+1, 1
	}
	for ; req.Page <= last; req.Page++ {
		page := s.read(t, req)
		if len(page.Chunks) != 1 || len(page.Chunks[0].Entries) != len(page.Feed.Posts) {
			t.Fatalf("Read(%+v) = %+v, want a post for each entry", req, page)
		}
		for k, post := range page.Feed.Posts {
			for _, i := range s.openAmong(t, page.Chunks[0].Entries[k:k+1], false, false, false) {
				same := func(own Post) bool {
					return own.Text == post.Text && own.Date.Equal(post.Date) && own.Reply == post.Reply
				}
				if found[i]++; !slices.ContainsFunc(s.network.Accounts[i].Posts, same) {
					t.Fatalf("account %d has not written %+v", i, post)
				}
			}
		}
	}
	for i, page := range s.pages {
		if count := page.Profile.Fields.Get(index.PostCount); count.Type != adapters.Number || int(count.Number) != found[i] || i == Author && found[i] == 0 {
			t.Errorf("account %d has %d posts in the index, and its %s is %+v", i, found[i], index.PostCount, count)
		}
	}
}
