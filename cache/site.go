package cache

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/internal/outage"
)

// Options says how a [Site] treats the pages that it lacks.
type Options struct {
	// Offline makes such a page an error, [ErrOffline].
	Offline bool
	// Closed, if set, is the error for such a page.
	Closed error
	// RetryWalls counts as lacking each wall that the site did not state, and each empty page.
	RetryWalls bool
	// ExtendIdle fetches pages even if the crawl has lain idle; see [ErrIdle].
	ExtendIdle bool
	// Notice hears of damaged records and of outages. It may be nil.
	Notice func(string)
}

// ErrRevised says that pages which a run has used may be failures in disguise.
// Running it again fetches them anew; see [Site.Settle].
var ErrRevised = outage.ErrRevised

// ErrOffline is wrapped by the error for a page that an offline site lacks.
var ErrOffline = errors.New("offline")

// Site reads another site through a crawl folder. It is an [adapters.Instant].
type Site struct {
	inner     adapters.Site
	cache     *Cache
	options   Options
	guard     *outage.Guard
	checkIdle func() error
	warn      sync.Once

	mu sync.Mutex
	// fetching holds a channel for each page on its way, closed when it has come.
	fetching map[string]chan struct{}
}

// Wrap makes a site cached. It refuses one whose pages would not fit with those
// in the folder.
func (c *Cache) Wrap(site adapters.Site, o Options) (*Site, error) {
	if _, inMemory := site.(adapters.Numbered); inMemory {
		return nil, errors.New("a graph in memory needs no crawl folder")
	}
	traits := site.Traits()
	shape := fmt.Sprintf("%d lists of %d a page, random access %t, counts in entries %t", len(traits.Lists), traits.PageSize, traits.RandomPages, traits.EntryCounts)
	if shape != c.info.Shape {
		if !c.Empty() {
			return nil, badinput.Errorf("the crawl folder %s holds pages of another API of this site, as when a token is added or removed; set the token as before, or choose another folder with --dir", c.folder.dir)
		}
		if err := c.updateInfo(func(info *Info) { info.Shape = shape }); err != nil {
			return nil, err
		}
	}
	s := &Site{inner: site, cache: c, options: o, fetching: map[string]chan struct{}{}}
	s.checkIdle = sync.OnceValue(func() error {
		err := c.checkIdle()
		if errors.Is(err, ErrIdle) && o.ExtendIdle {
			s.tell("The crawl in " + c.folder.dir + " has lain idle for over a week, and this run adds today's pages to it.")
			return nil
		}
		return err
	})
	if c.store.repaired {
		s.tellOfDamage()
	}
	var err error
	if s.guard, err = s.newGuard(); err != nil {
		return nil, err
	}
	return s, nil
}

// newGuard drops the doubts about unproven pages where those cannot be fetched again.
func (s *Site) newGuard() (*outage.Guard, error) {
	readOnly := s.options.Offline || s.options.Closed != nil
	doubts := slices.DeleteFunc(slices.Clone(s.cache.Info().Doubts), func(d outage.Doubt) bool {
		return d.Unproven && (readOnly || time.Since(d.From) > longestIdle)
	})
	if s.options.RetryWalls && !readOnly {
		doubts = append(doubts, outage.Doubt{From: s.cache.Info().Began, Unproven: true})
	}
	return outage.New(s.inner, outage.Options{Doubts: doubts, Notice: s.options.Notice, Keep: func(doubts []outage.Doubt) error {
		return s.cache.updateInfo(func(info *Info) { info.Doubts = slices.Clone(doubts) })
	}})
}

// Settle ends a run, whatever its outcome. It checks the run's last walls, and
// returns [ErrRevised] if the run must be repeated, which the site then allows.
func (s *Site) Settle(ctx context.Context) error { return s.guard.Settle(ctx) }

func (s *Site) tell(message string) {
	if s.options.Notice != nil {
		s.options.Notice(message)
	}
}

func (s *Site) tellOfDamage() {
	s.warn.Do(func() {
		s.tell("the crawl folder " + s.cache.folder.dir + " has damaged records; their pages have to be fetched again")
	})
}

// Traits implements [adapters.Site].
func (s *Site) Traits() adapters.Traits { return s.inner.Traits() }

// DefaultStarts passes on those of an [adapters.Starter], and is otherwise empty.
func (s *Site) DefaultStarts() []string {
	if starter, ok := s.inner.(adapters.Starter); ok {
		return starter.DefaultStarts()
	}
	return nil
}

// ReadNow implements [adapters.Instant].
func (s *Site) ReadNow(req adapters.Request) (adapters.Page, bool, error) {
	return s.load(&req, pageKey(&req))
}

func (s *Site) load(req *adapters.Request, key []byte) (page adapters.Page, found bool, err error) {
	if s.guard.Revised() {
		return page, false, ErrRevised
	}
	if s.cache.purged[req.ID] {
		return adapters.Page{Profile: optedOut(req.ID), Fetched: s.cache.info.Began}, true, nil
	}
	if err := s.cache.store.unmap(); err != nil {
		return page, false, s.cache.failure(err)
	}
	found, err = s.cache.store.get(key, decodeInto(&page))
	if errors.Is(err, ErrDamaged) {
		s.tellOfDamage()
		return page, false, nil
	}
	return page, found && s.guard.Trusts(req, &page), s.cache.failure(err)
}

// Read implements [adapters.Site]. Callers who want the same page at once share
// one fetch.
func (s *Site) Read(ctx context.Context, req adapters.Request) (adapters.Page, error) {
	key := pageKey(&req)
	release, err := s.claim(ctx, string(key))
	if err != nil {
		return adapters.Page{}, err
	}
	defer release()
	if page, found, err := s.load(&req, key); found || err != nil {
		return page, err
	}
	if s.options.Offline {
		return adapters.Page{}, fmt.Errorf("%w: the crawl folder %s lacks %s; run the same command without --offline, or with a smaller budget", ErrOffline, s.cache.folder.dir, s.describe(req))
	}
	if s.options.Closed != nil {
		return adapters.Page{}, s.options.Closed
	}
	if err := s.checkIdle(); err != nil {
		return adapters.Page{}, err
	}
	page, err := s.guard.Read(ctx, req)
	if err != nil {
		return adapters.Page{}, err
	}
	// The page has been paid for, so it is kept even if ctx has ended meanwhile.
	return s.keep(key, page)
}

// claim waits until no other caller is fetching the page. Unlike a shared call,
// this does not pass one caller's cancellation on to the others.
func (s *Site) claim(ctx context.Context, key string) (release func(), err error) {
	for {
		s.mu.Lock()
		done, taken := s.fetching[key]
		if !taken {
			done = make(chan struct{})
			s.fetching[key] = done
		}
		s.mu.Unlock()
		if !taken {
			return func() {
				s.mu.Lock()
				delete(s.fetching, key)
				s.mu.Unlock()
				close(done)
			}, nil
		}
		select {
		case <-done:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (s *Site) keep(key []byte, page adapters.Page) (adapters.Page, error) {
	buffer, _ := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	s.cache.purged.scrub(&page)
	*buffer = AppendPage((*buffer)[:0], &page)
	if err := s.cache.store.put(key, *buffer); errors.Is(err, errTooLarge) {
		return s.keep(key, adapters.Page{Profile: adapters.Profile{Wall: adapters.Unreachable}, Fetched: page.Fetched})
	} else if err != nil {
		return adapters.Page{}, s.cache.failure(err)
	}
	return DecodePage(*buffer)
}

func (s *Site) describe(req adapters.Request) string {
	switch req.Kind {
	case adapters.KindProfile:
		return fmt.Sprintf("the profile of %q", req.ID)
	case adapters.KindList:
		name := "neighbors"
		if lists := s.Traits().Lists; req.List < len(lists) {
			name = lists[req.List].Name
		}
		return fmt.Sprintf("a page of the %s of %q", name, req.ID)
	case adapters.KindLookup:
		return fmt.Sprintf("a lookup of %d accounts", len(req.IDs))
	case adapters.KindPosts:
		return fmt.Sprintf("a page of the posts of %q", req.ID)
	case adapters.KindIndex:
		return "a page of the site's index"
	default:
		return "the site's own totals"
	}
}
