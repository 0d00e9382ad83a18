package crawler_test

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/crawler"
	"github.com/crawlsample/crawlsample/estimators"
	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/estimators/weights"
)

// fakeSite is a social site in memory, with followers (list 0) and following (list 1).
type fakeSite struct {
	traits  adapters.Traits
	lists   [][2][]int
	label   []bool
	gone    map[int]bool
	hidden  map[int]bool
	inflate map[int]int
	// edit changes a page of a list or of the index before it is sent, and delay holds any page back.
	edit  func(req adapters.Request, chunk *adapters.Chunk)
	delay func(req adapters.Request) time.Duration

	mu    sync.Mutex
	reads map[string]int
}

func newFake(accounts int, follows [][2]int) *fakeSite {
	s := &fakeSite{
		traits: adapters.Traits{
			Name: "fake", PageSize: 4, EntryFields: true, LookupSize: 5,
			Lists: []adapters.List{{Name: "followers", Inverse: 1}, {Name: "following", Inverse: 0}},
		},
		lists: make([][2][]int, accounts), label: make([]bool, accounts),
		gone: map[int]bool{}, hidden: map[int]bool{}, inflate: map[int]int{}, reads: map[string]int{},
	}
	for _, f := range follows {
		if f[0] != f[1] && !slices.Contains(s.lists[f[0]][1], f[1]) {
			s.lists[f[0]][1] = append(s.lists[f[0]][1], f[1])
			s.lists[f[1]][0] = append(s.lists[f[1]][0], f[0])
		}
	}
	return s
}

// randomFake grows a site in which popular accounts draw more followers, a third
// of the follows are mutual, and the label is commoner among new accounts.
func randomFake(accounts int) *fakeSite {
	random := rand.New(rand.NewPCG(7, 7))
	follows := [][2]int{{0, 1}}
	for v := 2; v < accounts; v++ {
		for range 1 + random.IntN(5) {
			u := follows[random.IntN(len(follows))][random.IntN(2)]
			if follows = append(follows, [2]int{v, u}); random.IntN(3) == 0 {
				follows = append(follows, [2]int{u, v})
			}
		}
	}
	s := newFake(accounts, follows)
	s.traits.PageSize = 50
	for v := range s.label {
		s.label[v] = random.IntN(accounts) < v/2
	}
	return s
}

// smallFake has a hub, a tail, mutuals, a triangle and three kinds of wall. Its
// population is the accounts 0 to 9.
func smallFake() *fakeSite {
	s := newFake(12, [][2]int{
		{1, 0}, {2, 0}, {3, 0}, {4, 0}, {5, 0}, {6, 0}, {0, 1}, {0, 2}, {1, 2}, {2, 3},
		{6, 7}, {7, 6}, {7, 8}, {9, 8}, {3, 10}, {10, 4}, {11, 5}, {1, 11},
	})
	s.gone[10], s.hidden[11], s.inflate[4], s.inflate[0] = true, true, 3, 2
	return s
}

func (s *fakeSite) Traits() adapters.Traits { return s.traits }

func (s *fakeSite) DefaultStarts() []string { return []string{"0"} }

func (s *fakeSite) degree(v int) int { return len(s.lists[v][0]) + len(s.lists[v][1]) + s.inflate[v] }

func (s *fakeSite) profile(v int, own bool) adapters.Profile {
	p := adapters.Profile{ID: strconv.Itoa(v), Host: fmt.Sprint("host", v%8)}
	if (own || s.traits.EntryWalls) && s.gone[v] || s.traits.EntryWalls && s.hidden[v] {
		p.Wall = adapters.Gone
		return p
	}
	if own || s.traits.EntryCounts {
		p.Counts = []int{len(s.lists[v][0]) + s.inflate[v], len(s.lists[v][1])}
	}
	p.Fields = new(adapters.FieldWriter).Bool("label", s.label[v]).Fields()
	return p
}

func keyOf(req adapters.Request) string { return fmt.Sprintf("%+v", req) }

func (s *fakeSite) Read(ctx context.Context, req adapters.Request) (adapters.Page, error) {
	s.mu.Lock()
	s.reads[keyOf(req)]++
	s.mu.Unlock()
	if s.delay != nil {
		select {
		case <-time.After(s.delay(req)):
		case <-ctx.Done():
			return adapters.Page{}, ctx.Err()
		}
	}
	v, err := strconv.Atoi(strings.TrimPrefix(req.ID, "@"))
	switch {
	case req.Kind == adapters.KindLookup:
		return s.lookup(req.IDs), nil
	case req.Kind == adapters.KindIndex:
		return s.index(req), nil
	case err != nil || v >= len(s.lists):
		return adapters.Page{Profile: adapters.Profile{Wall: adapters.Gone}}, nil //nolint:nilerr // an unknown id is a wall
	case req.Kind == adapters.KindProfile:
		return adapters.Page{Profile: s.profile(v, true)}, nil
	case s.hidden[v]:
		return adapters.Page{}, nil
	}
	chunk := s.page(s.lists[v][req.List], req, s.traits.PageSize)
	if s.edit != nil {
		s.edit(req, &chunk)
	}
	return adapters.Page{Chunks: []adapters.Chunk{chunk}}, nil
}

func (s *fakeSite) lookup(ids []string) adapters.Page {
	var chunk adapters.Chunk
	for _, id := range ids {
		if v, _ := strconv.Atoi(id); !s.gone[v] {
			chunk.Entries = append(chunk.Entries, s.profile(v, true))
		}
	}
	return adapters.Page{Chunks: []adapters.Chunk{chunk}}
}

func (s *fakeSite) index(req adapters.Request) adapters.Page {
	all := make([]int, len(s.lists))
	for v := range all {
		all[v] = v
	}
	if kind := s.traits.Index.Kind; kind == adapters.CursorIndex || kind == adapters.PagedIndex {
		chunk := s.page(all, req, s.traits.Index.PageSize)
		if s.edit != nil {
			s.edit(req, &chunk)
		}
		return adapters.Page{Chunks: []adapters.Chunk{chunk}}
	}
	slices.SortFunc(all, func(u, v int) int { return cmp.Compare(s.key(u), s.key(v)) })
	var chunk adapters.Chunk
	for _, v := range all {
		if key := s.key(v); key < req.Keys.From || key >= req.Keys.To {
			continue
		} else if len(chunk.Entries) == s.traits.Index.PageSize {
			chunk.Rest = adapters.Span{From: key, To: req.Keys.To}
			break
		}
		chunk.Entries = append(chunk.Entries, s.profile(v, false))
	}
	return adapters.Page{Chunks: []adapters.Chunk{chunk}}
}

// key is random in a shuffled index. Elsewhere it begins far from 0, and has gaps that grow.
func (s *fakeSite) key(v int) int64 {
	if s.traits.Index.Kind == adapters.ShuffledIndex {
		return int64(rand.NewPCG(uint64(v), 1).Uint64() % adapters.ShuffledKeys)
	}
	return int64(1e9 + 3*v + v*v/2000)
}

func (s *fakeSite) page(list []int, req adapters.Request, size int) adapters.Chunk {
	from, _ := strconv.Atoi(req.Cursor)
	from = min(len(list), from+req.Page*size)
	chunk := adapters.Chunk{List: req.List, Total: len(list)}
	for _, u := range list[from:min(len(list), from+size)] {
		chunk.Entries = append(chunk.Entries, s.profile(u, false))
	}
	if from+size <= len(list) {
		chunk.Next = strconv.Itoa(from + size)
	}
	return chunk
}

// population lists the accounts that account 0 reaches without crossing a wall.
func (s *fakeSite) population(maxList int) []int {
	found, seen := []int{0}, map[int]bool{0: true}
	for i := 0; i < len(found); i++ {
		v := found[i]
		for list, entries := range s.lists[v] {
			for _, u := range entries {
				long := func(v, list int) bool { return len(s.lists[v][list])+(1-list)*s.inflate[v] > maxList }
				if !seen[u] && !s.gone[u] && !s.hidden[u] && !long(v, list) && !long(u, 1-list) {
					found, seen[u] = append(found, u), true
				}
			}
		}
	}
	return found
}

// cached keeps a site's pages, and reads each once however many ask for it.
type cached struct {
	*fakeSite
	pages, begun sync.Map
}

func (c *cached) ReadNow(req adapters.Request) (adapters.Page, bool, error) {
	page, ok := c.pages.Load(keyOf(req))
	if !ok {
		return adapters.Page{}, false, nil
	}
	return page.(adapters.Page), true, nil
}

func (c *cached) Read(ctx context.Context, req adapters.Request) (adapters.Page, error) {
	done := make(chan struct{})
	if other, begun := c.begun.LoadOrStore(keyOf(req), done); begun {
		<-other.(chan struct{})
		page, _, err := c.ReadNow(req)
		return page, err
	}
	defer close(done)
	page, err := c.fakeSite.Read(ctx, req)
	if err != nil {
		c.begun.Delete(keyOf(req))
		return page, err
	}
	c.pages.Store(keyOf(req), page)
	return page, nil
}

func crawl(t testing.TB, site adapters.Site, o crawler.Options, limit crawler.Limit) (*crawler.Crawl, crawler.Stop) {
	t.Helper()
	c, err := crawler.New(site, o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	stop, err := c.Run(t.Context(), limit)
	if err != nil {
		t.Fatal(err)
	}
	return c, stop
}

func number(c *crawler.Crawl, v known.Node) int {
	n, _ := strconv.Atoi(c.Graph().ID(v))
	return n
}

// share estimates the share of the label.
func (s *fakeSite) share(c *crawler.Crawl, a *estimators.Analysis) weights.Estimate {
	values := make([]float64, len(a.Sample.Nodes))
	for i, v := range a.Sample.Nodes {
		if s.label[number(c, v)] {
			values[i] = 1
		}
	}
	return a.Sample.Share(values)
}

func (s *fakeSite) trueShare(accounts []int) float64 {
	hits := 0.0
	for _, v := range accounts {
		if s.label[v] {
			hits++
		}
	}
	return hits / float64(len(accounts))
}

// kindsOfSite set a fake's traits to each way in which sites show their lists.
var kindsOfSite = map[string]func(*adapters.Traits){
	"batched": func(*adapters.Traits) {},
	"rich":    func(t *adapters.Traits) { t.EntryCounts, t.EntryWalls = true, true },
	"random":  func(t *adapters.Traits) { t.RandomPages, t.EntryFields, t.LookupSize = true, false, 0 },
}
