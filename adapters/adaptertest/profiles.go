package adaptertest

import (
	"reflect"
	"slices"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
)

func (s *suite) checkProfiles(t *testing.T) {
	s.pages, s.numbers = map[int]adapters.Page{}, map[string]int{}
	for i, account := range s.network.Accounts {
		if account.State != Open || i == Isolated && s.NoIsolated {
			continue
		}
		page := s.read(t, adapters.Request{ID: s.names(i)[0]})
		if _, taken := s.numbers[page.Profile.ID]; taken || page.Profile.ID == "" || page.Profile.Wall != adapters.NoWall {
			t.Fatalf("account %d is open and needs an id of its own, got %+v", i, page.Profile)
		}
		s.pages[i], s.numbers[page.Profile.ID] = page, i
		s.checkFields(t, &account, page.Profile)
		if counts := page.Profile.Counts; (counts != nil || s.traits.RandomPages) && len(counts) != len(s.traits.Lists) {
			t.Fatalf("account %d has counts %v for %d lists", i, counts, len(s.traits.Lists))
		}
	}
	want := s.pages[Author].Profile
	for _, name := range append(s.names(Author), want.ID) {
		if got := s.read(t, adapters.Request{ID: name}).Profile; !reflect.DeepEqual(got, want) {
			t.Errorf("asked as %q: got %+v, want %+v", name, got, want)
		}
	}
}

func (s *suite) checkFields(t *testing.T, account *Account, profile adapters.Profile) {
	t.Helper()
	for name, value := range profile.Fields.All() {
		declares := func(f adapters.FieldSpec) bool { return f.Name == name && f.Type == value.Type }
		if !slices.ContainsFunc(s.traits.Fields, declares) {
			t.Fatalf("%s: field %s of type %d is not declared", profile.ID, name, value.Type)
		}
	}
	for _, field := range s.traits.Fields {
		got := profile.Fields.Get(field.Name)
		if field.Name == "bio" && got.Text != account.Bio ||
			field.Name == "bot" && (got.Type != adapters.Bool || got.Bool != account.Bot) ||
			field.Name == "created" && !got.Time.Equal(account.Created) {
			t.Fatalf("%s: %s is %+v, but the account is %+v", profile.ID, field.Name, got, account)
		}
	}
}

// checkEntry compares what a list or lookup shows of an open account with its profile.
func (s *suite) checkEntry(t *testing.T, entry adapters.Profile, fields, counts, whole bool) {
	t.Helper()
	own := s.pages[s.numbers[entry.ID]].Profile
	if entry.Wall != adapters.NoWall || entry.Host != own.Host {
		t.Fatalf("entry %+v disagrees with its profile %+v", entry, own)
	}
	if counts && !slices.Equal(entry.Counts, own.Counts) {
		t.Fatalf("%s: the entry counts %v, the profile %v", entry.ID, entry.Counts, own.Counts)
	}
	for _, field := range s.traits.Fields {
		got, want := entry.Fields.Get(field.Name), own.Fields.Get(field.Name)
		owed := fields && (whole || !field.ProfileOnly)
		if (owed || got.Type != adapters.Missing) && !reflect.DeepEqual(got, want) {
			t.Fatalf("%s: the entry's %s is %+v, the profile's %+v", entry.ID, field.Name, got, want)
		}
	}
}

// checkStranger checks an entry that is none of the open accounts.
func (s *suite) checkStranger(t *testing.T, entry adapters.Profile, showsWalls bool) {
	t.Helper()
	if entry.Wall == adapters.NoWall && !showsWalls {
		entry = s.read(t, adapters.Request{ID: entry.ID, Ref: entry.Ref}).Profile
	}
	if entry.Wall == adapters.NoWall || entry.Fields != "" {
		t.Fatalf("%+v is no open account, so it must be a wall without fields", entry)
	}
}

func (s *suite) checkClosed(t *testing.T) {
	for i, account := range s.network.Accounts {
		if account.State == Open {
			continue
		}
		page := s.read(t, adapters.Request{ID: s.names(i)[0]})
		if page.Profile.Wall == adapters.NoWall || page.Profile.Fields != "" || len(page.Chunks) > 0 {
			t.Errorf("account %d in state %d must be a wall and nothing else, got %+v", i, account.State, page)
		}
		if account.State == OptedOut && page.Profile.Wall != adapters.OptedOut {
			t.Errorf("account %d opted out, but its wall is %v", i, page.Profile.Wall)
		}
	}
}

// checkUnknown also asks for ids that would reach a real account if they could
// change the request's path or query.
func (s *suite) checkUnknown(t *testing.T) {
	unknown := s.names(len(s.network.Accounts) + 7)[0]
	if got := s.read(t, adapters.Request{ID: unknown}).Profile; got.Wall != adapters.Gone {
		t.Errorf("an unknown account must be gone, got %+v", got)
	}
	if s.traits.OneWay {
		return // the ids of web pages are their addresses
	}
	name := s.names(Author)[0]
	for _, id := range []string{"x/../" + name, name + "?x=1", name + "&x=1", name + "|x", "..", "."} {
		if page, err := s.site.Read(t.Context(), adapters.Request{ID: id}); err == nil && page.Profile.Wall == adapters.NoWall {
			t.Errorf("the id %q reached %+v", id, page.Profile)
		}
	}
}

func (s *suite) checkLookup(t *testing.T) {
	if s.traits.LookupSize == 0 {
		t.Skip("the site has no lookup")
	}
	var ids, refs []string
	for i := range s.network.Accounts {
		if profile := s.read(t, adapters.Request{ID: s.names(i)[0]}).Profile; profile.ID != "" {
			// A Ref may be unknown, or have passed to another account.
			switch i % 10 {
			case 5:
				profile.Ref = ""
			case 6:
				profile.Ref = refs[0]
			}
			ids, refs = append(ids, profile.ID), append(refs, profile.Ref)
		}
	}
	found := 0
	for batch := range slices.Chunk(ids, s.traits.LookupSize) {
		req := adapters.Request{Kind: adapters.KindLookup, IDs: batch, Refs: refs[:len(batch)]}
		refs = refs[len(batch):]
		for _, chunk := range s.read(t, req).Chunks {
			for _, entry := range s.entries(chunk) {
				if _, open := s.numbers[entry.ID]; !open {
					s.checkStranger(t, entry, true)
					continue
				}
				s.checkEntry(t, entry, true, true, true)
				found++
			}
		}
	}
	if found != len(s.pages) {
		t.Errorf("lookups found %d open accounts of %d", found, len(s.pages))
	}
}
