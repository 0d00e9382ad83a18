package crawler

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
)

// longestFeed is the most pages read from one account.
const longestFeed = 10

// Feed is one account's posts within the window.
type Feed struct {
	// Posts is nil when the feed is closed, or was cut short before the window.
	Posts    []adapters.Post
	Pages    int
	CutShort bool
	// Blank is set when the feed is open and showed nothing, of any date.
	Blank bool
	// Later holds the posts after the window, if the feed is cut short.
	Later []adapters.Post
}

// Feeds reads posts, each account's once.
type Feeds struct {
	reader *reader
	// The window holds the posts from Since up to, but not including, Until. A zero Until
	// leaves it open.
	Since, Until time.Time
	// Depth is the most pages read from one feed. A feed that has shown no post in the
	// window by then is read further.
	Depth int

	mu    sync.Mutex
	byID  map[string]Feed
	spent int
}

// Feeds returns a reader of the posts since a date. With the zero date, it reads each
// account's first page of posts. No feed takes more than budget pages.
func (c *Crawl) Feeds(since time.Time, budget int) *Feeds {
	f := &Feeds{reader: c.reader, Since: since, Depth: 1, byID: map[string]Feed{}}
	if !since.IsZero() {
		f.Depth = max(1, min(longestFeed, budget))
	}
	return f
}

// Pages counts the pages read.
func (f *Feeds) Pages() int { return f.spent }

// All returns the feeds that were read, by id. The map is read-only.
func (f *Feeds) All() map[string]Feed { return f.byID }

// AllBlank returns the number of open feeds if every one of them was empty. It returns 0
// if any showed a post.
func (f *Feeds) AllBlank() (open int) {
	for _, feed := range f.byID {
		if feed.Blank {
			open++
		} else if feed.Posts != nil || feed.CutShort {
			return 0
		}
	}
	return open
}

// ReadFirst reads the requested feeds in order until the pages run out, and returns how
// many it has read. These feeds take at most budget pages, and together with those of
// earlier calls at most limit. tick is called after each feed, by one goroutine at a time.
//
// A feed is begun only if the pages left would pay for the longest possible one. Otherwise
// those who post much would be dropped more often, which would bias the sample.
func (f *Feeds) ReadFirst(ctx context.Context, requests []adapters.Request, budget, limit int, tick func()) (int, error) {
	done := 0
	for {
		// Any feed may take longestFeed pages, since pages without a post do not end it.
		end, room := done, min(budget, limit-f.spent)
		most := min(room, max(longestFeed, f.Depth))
		for spare := budget; end < len(requests); end++ {
			cost := most
			if read, ok := f.byID[requests[end].ID]; ok {
				cost = read.Pages
			} else if room -= cost; room < 0 || most < f.Depth {
				break
			}
			if spare -= cost; spare < 0 || end == done && budget < f.Depth {
				break
			}
		}
		if end == done {
			return done, nil
		}
		err := f.readAll(ctx, requests[done:end], most, tick)
		for ; done < end; done++ {
			read, ok := f.byID[requests[done].ID]
			if !ok {
				return done, err
			}
			budget -= read.Pages
		}
	}
}

func (f *Feeds) readAll(ctx context.Context, requests []adapters.Request, mostPages int, tick func()) error {
	var unread []adapters.Request
	asked := map[string]bool{}
	for _, request := range requests {
		if _, ok := f.byID[request.ID]; !ok && !asked[request.ID] {
			unread, asked[request.ID] = append(unread, request), true
		}
	}
	return inParallel(ctx, len(unread), func(ctx context.Context, i int) error {
		read, err := f.read(ctx, unread[i], mostPages)
		if err != nil {
			return fmt.Errorf("reading the posts of %s: %w", unread[i].ID, err)
		}
		f.mu.Lock()
		defer f.mu.Unlock()
		f.byID[unread[i].ID] = read
		f.spent += read.Pages
		tick()
		return nil
	})
}

func (f *Feeds) read(ctx context.Context, request adapters.Request, mostPages int) (Feed, error) {
	read := Feed{Posts: []adapters.Post{}, CutShort: true, Blank: true}
	for read.CutShort && read.Pages < mostPages && (read.Pages < f.Depth || len(read.Posts) == 0) {
		page, err := f.reader.read(ctx, request)
		if err != nil {
			return Feed{}, err
		}
		if read.Pages++; page.Profile.Wall != adapters.NoWall {
			return Feed{Pages: read.Pages}, nil
		}
		for _, post := range page.Feed.Posts {
			if !f.Until.IsZero() && !post.Date.Before(f.Until) {
				read.Later = append(read.Later, post)
			} else if !post.Date.Before(f.Since) {
				read.Posts = append(read.Posts, post)
			}
		}
		read.Blank = read.Blank && len(page.Feed.Posts) == 0 && page.Feed.Oldest.IsZero()
		pastWindow := !page.Feed.Oldest.IsZero() && page.Feed.Oldest.Before(f.Since)
		request.Cursor = page.Feed.Next
		read.CutShort = request.Cursor != "" && !pastWindow
	}
	if !read.CutShort {
		read.Later = nil
	} else if len(read.Posts) == 0 && len(read.Later) > 0 {
		read.Posts = nil
	}
	return read, nil
}
