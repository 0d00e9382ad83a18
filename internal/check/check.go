// Package check spends a few requests on a site, to show what a crawl would
// find there and what it would cost.
package check

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

// Findings is what a few pages showed of a site.
type Findings struct {
	Traits adapters.Traits
	// Start is the profile that was read.
	Start adapters.Profile
	// Unstarted is set if none was given, so that it comes from the index.
	Unstarted bool
	Lists     []List
	// Thread is how many accounts the first pages of one of the start's threads name; nil if it has none.
	Thread *int
	// Feed is the start's first page of posts; nil if there is none to read.
	Feed   *adapters.Feed
	Totals adapters.Totals
	// Index is the first page of the site's own index; nil if it has none.
	Index *adapters.Chunk
	// IndexClosed says why an index that the site should have could not be read.
	IndexClosed error
}

// List is how one of the start's lists is paged.
type List struct {
	Name string
	// Declared is its length by the profile, and negative if that does not say.
	Declared int
	Wall     adapters.Wall
	// First counts the entries of the first page. If More pages follow, New counts
	// those of the second that the first did not have.
	First, New int
	More       bool

	entries []adapters.Profile
}

// Site reads one profile, up to two pages of each of its lists and of a thread, a page of its
// posts, the site's totals and a page of its index. With no start it takes the
// site's default, or else an account of the index.
func Site(ctx context.Context, site adapters.Site, starts []string) (*Findings, error) {
	f := &Findings{Traits: site.Traits()}
	if starter, ok := site.(adapters.Starter); ok && len(starts) == 0 {
		starts = starter.DefaultStarts()
	}
	f.readIndex(ctx, site)
	profile, err := f.readStart(ctx, site, starts)
	if err != nil {
		return nil, err
	}
	for i := range f.Traits.Lists {
		list, err := f.readList(ctx, site, f.Start, i, profile.Chunks)
		if err != nil {
			return nil, err
		}
		f.Lists = append(f.Lists, list)
	}
	if err := f.readThread(ctx, site); err != nil {
		return nil, err
	}
	if err := f.readExtras(ctx, site); err != nil {
		return nil, err
	}
	return f, nil
}

// mostTried is how many accounts or threads are read in search of an open one.
const mostTried = 5

func (f *Findings) readStart(ctx context.Context, site adapters.Site, starts []string) (page adapters.Page, err error) {
	var tried []adapters.Profile
	if len(starts) > 0 {
		tried = []adapters.Profile{{ID: starts[0]}}
	} else if f.Index != nil {
		tried, f.Unstarted = f.Index.Entries[:min(mostTried, len(f.Index.Entries))], true
	}
	for _, account := range tried {
		page, err = site.Read(ctx, adapters.Request{Kind: adapters.KindProfile, ID: account.ID, Ref: account.Ref})
		if f.Start = page.Profile; err != nil || f.Start.Wall == adapters.NoWall {
			return page, err
		}
	}
	// Such a fault, as a closed API or another version, would stop a walk too.
	if len(starts) == 0 && (adapters.IsBadInput(f.IndexClosed) || ctx.Err() != nil) {
		return page, cmp.Or(ctx.Err(), f.IndexClosed)
	}
	if len(starts) == 0 {
		return page, badinput.Errorf("name an account to look at with --start, or with start: in the site file")
	}
	return page, badinput.Errorf("the start %q cannot be read (%s); check its spelling, or give another with --start", starts[0], f.Start.Wall)
}

func (f *Findings) readList(ctx context.Context, site adapters.Site, owner adapters.Profile, number int, brought []adapters.Chunk) (List, error) {
	list := List{Name: f.Traits.Lists[number].Name, Declared: -1}
	if number < len(owner.Counts) {
		list.Declared = owner.Counts[number]
	}
	req := adapters.Request{Kind: adapters.KindList, ID: owner.ID, Ref: owner.Ref, List: number}
	first, found := chunkOf(brought, number)
	if !found {
		page, err := site.Read(ctx, req)
		if list.Wall = page.Profile.Wall; err != nil || list.Wall != adapters.NoWall {
			return list, err
		}
		first, _ = chunkOf(page.Chunks, number)
	}
	list.entries, list.First = first.Entries, len(first.Entries)+len(first.Numbers)
	if list.More = first.Next != ""; f.Traits.RandomPages {
		list.More, req.Page = list.Declared > f.Traits.PageSize, 1
	} else {
		req.Cursor = first.Next
	}
	if !list.More {
		return list, nil
	}
	page, err := site.Read(ctx, req)
	second, _ := chunkOf(page.Chunks, number)
	list.New = len(second.Numbers) + countNew(first.Entries, second.Entries)
	return list, err
}

// readThread tries the way back from a thread to its accounts, which the start's own pages do not show.
func (f *Findings) readThread(ctx context.Context, site adapters.Site) error {
	if !f.Traits.Threads {
		return nil
	}
	threads := f.Lists[0].entries
	for _, thread := range threads[:min(mostTried, len(threads))] {
		people, err := f.readList(ctx, site, thread, 0, nil)
		if f.Thread = new(people.First + people.New); err != nil || *f.Thread > 0 {
			return err
		}
	}
	return nil
}

func chunkOf(chunks []adapters.Chunk, list int) (adapters.Chunk, bool) {
	if i := slices.IndexFunc(chunks, func(c adapters.Chunk) bool { return c.List == list }); i >= 0 {
		return chunks[i], true
	}
	return adapters.Chunk{}, false
}

func countNew(before, after []adapters.Profile) int {
	ids := map[string]bool{}
	for _, entry := range before {
		ids[entry.ID] = true
	}
	known := len(ids)
	for _, entry := range after {
		ids[entry.ID] = true
	}
	return len(ids) - known
}

func (f *Findings) readExtras(ctx context.Context, site adapters.Site) error {
	if f.Traits.Posts {
		page, err := site.Read(ctx, adapters.Request{Kind: adapters.KindPosts, ID: f.Start.ID, Ref: f.Start.Ref})
		if err != nil {
			return err
		}
		if page.Profile.Wall == adapters.NoWall {
			f.Feed = &page.Feed
		}
	}
	if f.Traits.Totals {
		page, err := site.Read(ctx, adapters.Request{Kind: adapters.KindTotals})
		if err != nil {
			return err
		}
		f.Totals = page.Totals
	}
	return ctx.Err()
}

func (f *Findings) readIndex(ctx context.Context, site adapters.Site) {
	if f.Traits.Index.Kind == adapters.NoIndex {
		return
	}
	// A walk does not need the index, so its failure is only a finding.
	first := adapters.Request{Kind: adapters.KindIndex}
	if kind := f.Traits.Index.Kind; kind == adapters.KeyedIndex || kind == adapters.ShuffledIndex {
		first.Keys.To = math.MaxInt64
	}
	page, err := site.Read(ctx, first)
	if f.Traits.Index.Kind == adapters.SerialIndex && err == nil && len(page.Chunks) > 0 {
		page, err = latestRow(ctx, site, page.Chunks[0].Total)
	}
	if err == nil && len(page.Chunks) > 0 && len(page.Chunks[0].Entries) > 0 {
		f.Index = &page.Chunks[0]
	} else {
		f.IndexClosed = cmp.Or(err, errors.New("it is empty or closed"))
	}
}

// latestRow looks near the end of a serial index, whose numbers may have gaps.
func latestRow(ctx context.Context, site adapters.Site, last int) (page adapters.Page, err error) {
	const mostTried = 10
	for number := last; number > max(0, last-mostTried); number-- {
		page, err = site.Read(ctx, adapters.Request{Kind: adapters.KindIndex, Page: number})
		if err != nil || len(page.Chunks) > 0 && len(page.Chunks[0].Entries) > 0 {
			break
		}
	}
	return page, err
}
