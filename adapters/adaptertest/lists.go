package adaptertest

import (
	"reflect"
	"slices"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
)

// maxPages is more than any list of the small network needs.
const maxPages = 200

// wantList returns the open accounts in one of account i's lists.
func (s *suite) wantList(i, k int) []int {
	list, want := s.traits.Lists[k], s.network.Accounts[i].Following
	switch {
	case list.Name == "followers" || list.Name == "backlinks":
		want = s.network.Accounts[i].Followers
	case list.Inverse == k && !s.traits.OneWay:
		want = s.network.Neighbors(i)
	}
	return slices.Sorted(slices.Values(s.network.Without(want, s.Closed...)))
}

// chunk reads one page of a list or of the index.
func (s *suite) chunk(t *testing.T, req adapters.Request) adapters.Chunk {
	t.Helper()
	page := s.read(t, req)
	for _, chunk := range page.Chunks {
		if chunk.List == req.List && page.Profile.Wall == adapters.NoWall {
			return chunk
		}
	}
	t.Fatalf("Read(%+v) = %+v, want a chunk of that list", req, page)
	return adapters.Chunk{}
}

// byCursor reads a list to its end, from its first chunk.
func (s *suite) byCursor(t *testing.T, req adapters.Request, chunk adapters.Chunk) []adapters.Profile {
	t.Helper()
	var all []adapters.Profile
	for range maxPages {
		entries := s.entries(chunk)
		if size := s.traits.PageSize; req.Kind == adapters.KindList && size > 0 && len(entries) > size {
			t.Fatalf("Read(%+v) has %d entries, but PageSize is %d", req, len(entries), size)
		}
		if all = append(all, entries...); chunk.Next == "" {
			return all
		}
		req.Cursor = chunk.Next
		chunk = s.chunk(t, req)
	}
	t.Fatalf("Read(%+v): the list does not end", req)
	return nil
}

// byNumber reads the pages that hold total entries, the last one first.
func (s *suite) byNumber(t *testing.T, req adapters.Request, total, pageSize int) []adapters.Profile {
	t.Helper()
	var all []adapters.Profile
	for req.Page = (total - 1) / pageSize; req.Page >= 0; req.Page-- {
		all = append(all, s.entries(s.chunk(t, req))...)
	}
	return all
}

func (s *suite) checkLists(t *testing.T) {
	for i, page := range s.pages {
		for k := range s.traits.Lists {
			req := s.request(adapters.KindList, i)
			req.List = k
			s.checkList(t, i, k, s.byCursor(t, req, s.chunk(t, req)))
			if s.traits.RandomPages {
				s.checkList(t, i, k, s.byNumber(t, req, page.Profile.Counts[k], s.traits.PageSize))
			}
		}
		for _, chunk := range page.Chunks {
			req := s.request(adapters.KindList, i)
			req.List = chunk.List
			s.checkList(t, i, chunk.List, s.byCursor(t, req, chunk))
		}
	}
}

func (s *suite) checkList(t *testing.T, i, k int, entries []adapters.Profile) {
	t.Helper()
	got := s.openAmong(t, entries, s.traits.EntryFields, s.traits.EntryCounts, s.traits.EntryWalls)
	want := s.wantList(i, k)
	if !slices.Equal(got, want) {
		t.Fatalf("%s of account %d: got %v, want %v", s.traits.Lists[k].Name, i, got, want)
	}
	if counts := s.pages[i].Profile.Counts; counts != nil && counts[k] >= 0 && counts[k] < len(want) {
		t.Fatalf("account %d counts %v, but has %d %s", i, counts, len(want), s.traits.Lists[k].Name)
	}
}

// openAmong checks entries, and returns the open accounts among them in order, once each.
func (s *suite) openAmong(t *testing.T, entries []adapters.Profile, fields, counts, walls bool) []int {
	t.Helper()
	var open []int
	for _, entry := range entries {
		number, ok := s.numbers[entry.ID]
		if !ok {
			s.checkStranger(t, entry, walls)
			continue
		}
		s.checkEntry(t, entry, fields, counts, false)
		open = append(open, number)
	}
	slices.Sort(open)
	return slices.Compact(open)
}

// laterPage returns a request for the second page of the hub's list, or for
// the first where there is only one. A site without lists gives a profile.
func (s *suite) laterPage(t *testing.T) adapters.Request {
	t.Helper()
	if len(s.traits.Lists) == 0 {
		return s.request(adapters.KindProfile, Author)
	}
	req := s.request(adapters.KindList, Hub)
	for req.List = range s.traits.Lists {
		if req.Cursor = s.chunk(t, req).Next; req.Cursor != "" {
			break
		}
	}
	return req
}

func (s *suite) checkStateless(t *testing.T) {
	req := s.laterPage(t)
	want := s.read(t, req)
	for _, req.Ref = range []string{req.Ref, ""} {
		got, err := s.Open(t, s.network, s.baseURL).Read(t.Context(), req)
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("a fresh adapter reads %+v differently (error: %v)", req, err)
		}
	}
}
