package adaptertest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
)

// Subject is an adapter under test.
//
// Of its lists, one named "followers" or "backlinks" must hold an account's
// followers, one that is its own inverse on a site without [adapters.Traits.OneWay]
// all its neighbors, and any other those whom it follows. Fields named bio, bot
// and created must be the account's.
type Subject struct {
	// Serve returns a server that shows the network. It is nil for a site that
	// needs none.
	Serve func(*Network) http.Handler
	// Open returns the adapter for the server at baseURL, which is empty
	// without Serve. It is called several times.
	Open func(t *testing.T, n *Network, baseURL string) adapters.Site
	// Names returns what a user might type for account i. The default is its [Handle].
	Names func(baseURL string, i int) []string
	// Closed are the ways in which the site's accounts can be closed.
	Closed []State
	// NoIsolated is set when the site does not have accounts without neighbors.
	NoIsolated bool
	// Garbage is set when a 200 reply with an HTML error page, or with half of
	// the true body, can be told from a good one.
	Garbage bool
	// Activity is set when the site's posts are events, whose text is its own.
	Activity bool
	// NoLanguage is set when its posts do not say which language they are in.
	NoLanguage bool
	// Forum is set for a site with threads or an index of posts, which shows [SmallForum].
	Forum bool
}

// Run checks that an adapter shows the [Small] network as it is, that its
// traits are true, and that no failure passes for a page.
func Run(t *testing.T, subject Subject) {
	t.Helper()
	s := &suite{Subject: subject, network: Small(subject.Closed...)}
	if s.Forum {
		s.network = SmallForum(subject.Closed...)
	}
	if s.Serve != nil {
		server := httptest.NewServer(s.intercept(s.Serve(s.network)))
		defer server.Close()
		s.baseURL = server.URL
	}
	s.site = s.Open(t, s.network, s.baseURL)
	s.traits = s.site.Traits()
	if !t.Run("traits", s.checkTraits) || !t.Run("profiles", s.checkProfiles) {
		return
	}
	t.Run("closed", s.checkClosed)
	t.Run("unknown", s.checkUnknown)
	if s.traits.Threads {
		t.Run("threads", s.checkThreads)
	} else {
		t.Run("lists", s.checkLists)
	}
	t.Run("stateless", s.checkStateless)
	t.Run("lookup", s.checkLookup)
	t.Run("posts", s.checkPosts)
	t.Run("index", s.checkIndex)
	t.Run("keyed lists", s.checkKeyedLists)
	if s.Serve != nil {
		t.Run("faults", s.checkFaults)
		t.Run("index faults", s.checkIndexFaults)
	}
}

type suite struct {
	Subject
	network *Network
	baseURL string
	site    adapters.Site
	traits  adapters.Traits
	// pages are the open accounts' profile pages, and numbers their positions by id.
	pages   map[int]adapters.Page
	numbers map[string]int
	fault   atomic.Pointer[fault]
}

func (s *suite) names(i int) []string {
	if s.Names == nil {
		return []string{Handle(i)}
	}
	return s.Names(s.baseURL, i)
}

// read fetches a page, and checks what must hold for all pages.
func (s *suite) read(t *testing.T, req adapters.Request) adapters.Page {
	t.Helper()
	page, err := s.site.Read(t.Context(), req)
	if err != nil {
		t.Fatalf("Read(%+v): %v", req, err)
	}
	if strings.Contains(fmt.Sprint(page), Email) {
		t.Fatalf("Read(%+v) passes on an e-mail address", req)
	}
	return page
}

// request asks about an open account.
func (s *suite) request(kind adapters.Kind, i int) adapters.Request {
	profile := s.pages[i].Profile
	return adapters.Request{Kind: kind, ID: profile.ID, Ref: profile.Ref}
}

// entries returns a chunk's accounts, also on a numbered site.
func (s *suite) entries(chunk adapters.Chunk) []adapters.Profile {
	numbered, ok := s.site.(adapters.Numbered)
	if !ok || chunk.Numbers == nil {
		return chunk.Entries
	}
	entries := make([]adapters.Profile, len(chunk.Numbers))
	for k, number := range chunk.Numbers {
		entries[k] = numbered.Entry(number)
	}
	return entries
}

func (s *suite) checkTraits(t *testing.T) {
	traits := s.traits
	if traits.Name == "" || traits.Unit == "" || len(traits.Lists) == 0 && traits.Index.Kind == adapters.NoIndex {
		t.Errorf("a site needs a name, a unit, and a list or an index: %+v", traits)
	}
	for k, list := range traits.Lists {
		if list.Inverse < 0 || list.Inverse >= len(traits.Lists) || traits.Lists[list.Inverse].Inverse != k {
			t.Errorf("list %s is not the inverse of its inverse", list.Name)
		}
	}
	if traits.RandomPages && traits.PageSize == 0 {
		t.Error("RandomPages needs a PageSize")
	}
	if traits.Index.Kind != adapters.NoIndex && traits.Index.Covers == "" {
		t.Error("an index must say whom it covers")
	}
}
