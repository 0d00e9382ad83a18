package poll

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/crawlsample/crawlsample/adapters"
)

const (
	// longestFeed is the most pages read from one account under --posts-since.
	longestFeed = 10
	// inFlight is the most requests that a second stage has under way.
	inFlight = 32
)

// feed is one account's posts within the window.
type feed struct {
	// posts is nil when the feed is closed.
	posts    []adapters.Post
	pages    int
	cutShort bool
}

// feeds reads posts, each account's once.
type feeds struct {
	site  adapters.Site
	since time.Time
	// depth is the most pages that one feed takes.
	depth int
	// tick is told the pages spent, after each feed.
	tick func(spent int)

	mu    sync.Mutex
	byID  map[string]feed
	spent int
}

func newFeeds(site adapters.Site, o Options) *feeds {
	f := &feeds{site: site, since: o.PostsSince, depth: 1, byID: map[string]feed{}, tick: func(int) {}}
	if !o.PostsSince.IsZero() {
		f.depth = longestFeed
	}
	if o.PostsBudget > 0 {
		f.depth = min(f.depth, o.PostsBudget)
	}
	return f
}

// readFirst reads feeds in order and returns how many, from the first on, it has.
// Together they take at most budget pages, and the run as a whole at most limit.
//
// A feed is begun only if the longest one would still fit. Whether an account is
// read thus never depends on how much it has posted, which would bias the sample.
func (f *feeds) readFirst(ctx context.Context, requests []adapters.Request, budget, limit int) (int, error) {
	done := 0
	for {
		end, room := done, limit-f.spent
		for ; end < len(requests) && (end-done+1)*f.depth <= budget; end++ {
			if _, ok := f.byID[requests[end].ID]; !ok {
				if room -= f.depth; room < 0 {
					break
				}
			}
		}
		if end == done {
			return done, nil
		}
		err := f.readAll(ctx, requests[done:end])
		for ; done < end; done++ {
			read, ok := f.byID[requests[done].ID]
			if !ok {
				return done, err
			}
			budget -= read.pages
		}
	}
}

func (f *feeds) readAll(ctx context.Context, requests []adapters.Request) error {
	var unread []adapters.Request
	asked := map[string]bool{}
	for _, request := range requests {
		if _, ok := f.byID[request.ID]; !ok && !asked[request.ID] {
			unread, asked[request.ID] = append(unread, request), true
		}
	}
	return inParallel(ctx, len(unread), func(ctx context.Context, i int) error {
		read, err := f.read(ctx, unread[i])
		if err != nil {
			return fmt.Errorf("reading the posts of %s: %w", unread[i].ID, err)
		}
		f.mu.Lock()
		defer f.mu.Unlock()
		f.byID[unread[i].ID] = read
		f.spent += read.pages
		f.tick(f.spent)
		return nil
	})
}

func (f *feeds) read(ctx context.Context, request adapters.Request) (feed, error) {
	read := feed{posts: []adapters.Post{}, cutShort: true}
	for read.cutShort && read.pages < f.depth {
		page, err := readPage(ctx, f.site, request)
		if err != nil {
			return feed{}, err
		}
		if read.pages++; page.Profile.Wall != adapters.NoWall {
			return feed{pages: read.pages}, nil
		}
		for _, post := range page.Feed.Posts {
			if !post.Date.Before(f.since) {
				read.posts = append(read.posts, post)
			}
		}
		pastWindow := !page.Feed.Oldest.IsZero() && page.Feed.Oldest.Before(f.since)
		request.Cursor = page.Feed.Next
		read.cutShort = request.Cursor != "" && !pastWindow
	}
	return read, nil
}

// summarize describes the feeds that were read.
func (f *feeds) summarize() *PostsRead {
	summary := &PostsRead{Accounts: len(f.byID), Pages: f.spent, Since: f.since}
	for _, read := range f.byID {
		if read.cutShort {
			summary.CutShort++
		}
		if read.posts == nil {
			summary.Closed++
		}
	}
	return summary
}

// readPage gives a page that is at hand even after ctx is done, so that an
// interrupted run still uses what an earlier one paid for.
func readPage(ctx context.Context, site adapters.Site, request adapters.Request) (adapters.Page, error) {
	if instant, ok := site.(adapters.Instant); ok {
		if page, ok, err := instant.ReadNow(request); ok || err != nil {
			return page, err
		}
	}
	if err := ctx.Err(); err != nil {
		return adapters.Page{}, err
	}
	return site.Read(ctx, request)
}

// inParallel starts the jobs in order, and no more of them once one has failed.
func inParallel(ctx context.Context, jobs int, job func(context.Context, int) error) error {
	var failed atomic.Bool
	var group errgroup.Group
	group.SetLimit(inFlight)
	for i := 0; i < jobs && !failed.Load(); i++ {
		group.Go(func() error {
			err := job(ctx, i)
			if err != nil {
				failed.Store(true)
			}
			return err
		})
	}
	return group.Wait()
}
