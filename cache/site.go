package cache

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

// Options says how a [Site] treats the pages that it lacks.
type Options struct {
	// Offline makes such a page an error, [ErrOffline].
	Offline bool
	// Notice hears of damaged records. It may be nil.
	Notice func(string)
}

// ErrOffline is wrapped by the error for a page that an offline site lacks.
var ErrOffline = errors.New("offline")

// Site reads another site through a crawl folder. It is an [adapters.Instant].
type Site struct {
	inner   adapters.Site
	cache   *Cache
	options Options
	warn    sync.Once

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
		if !c.empty() {
			return nil, badinput.Errorf("the crawl folder %s holds pages of another API of this site, as when a token is added or removed; set the token as before, or choose another folder with --dir", c.folder.dir)
		}
		c.info.Shape = shape
		if err := c.folder.writeInfo(c.info); err != nil {
			return nil, err
		}
	}
	s := &Site{inner: site, cache: c, options: o, fetching: map[string]chan struct{}{}}
	if c.store.repaired {
		s.tellOfDamage()
	}
	return s, nil
}

func (s *Site) tellOfDamage() {
	if s.options.Notice != nil {
		s.warn.Do(func() {
			s.options.Notice("the crawl folder " + s.cache.folder.dir + " has damaged records; their pages have to be fetched again")
		})
	}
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
	return page, found, s.cache.failure(err)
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
	page, err := s.inner.Read(ctx, req)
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
	page.Fetched = time.Now()
	*buffer = AppendPage((*buffer)[:0], &page)
	if err := s.cache.store.put(key, *buffer); errors.Is(err, errTooLarge) {
		return s.keep(key, adapters.Page{Profile: adapters.Profile{Wall: adapters.Unreachable}})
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
