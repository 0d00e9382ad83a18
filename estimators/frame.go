package estimators

import (
	"math"
	"slices"

	"github.com/montanaflynn/stats"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators/known"
)

// frame is a set of accounts that need not be enumerated: the site's index, one
// very long list, or a file of ids. It is cut into windows beforehand, and a
// request buys all the rows of one. "The next k rows after a random point" would
// not do, as it favours the rows after gaps.
type frame struct {
	graph *known.Graph
	// source names the index or the list.
	source known.Window
	// count is the number of windows, and meanRows about how many rows one holds.
	count    int64
	meanRows float64
	// total is the number of rows by the site's own word, or 0.
	total int
	// cutShort is set when the rows end before they should.
	cutShort bool

	// A keyed frame's windows are spans of width keys, from the key from on. The
	// first and the last are open outwards, so that every key lies in one.
	from, width int64
	// firstPage is the page of a paged frame's first window.
	firstPage int64
	// listed holds a frame that is known row by row. Each row is then a window.
	listed []known.Node
}

// fill is the share of a page that a window of usual density takes, so that few
// need a second page.
const fill = 0.8

// highestKey bounds the search for a frame's end. One that goes on beyond it ignores the request.
const highestKey = 1 << 56

// pageReader reads windows for one task. Once the crawl is over, all are closed.
type pageReader struct {
	graph *known.Graph
	yield Yield
	over  bool
}

// pagesAtHand reads only what has been fetched. It is over at the first page that has not.
func pagesAtHand(g *known.Graph) *pageReader {
	return &pageReader{graph: g, yield: func(known.Need) bool { return false }}
}

func (r *pageReader) need(need known.Need) bool {
	r.over = r.over || !r.yield(need)
	return !r.over
}

func (r *pageReader) rows(w known.Window) *known.Rows {
	if r.graph.Rows(w) == nil && !r.need(known.Need{Kind: known.NeedWindow, Window: w}) {
		return &known.Rows{Closed: true}
	}
	return r.graph.Rows(w)
}

func (f *frame) page(r *pageReader, page int64) *known.Rows {
	w := f.source
	w.Page = int(page)
	return r.rows(w)
}

func (f *frame) keys(r *pageReader, from, to int64) *known.Rows {
	w := f.source
	w.Keys = adapters.Span{From: from, To: to}
	return r.rows(w)
}

// list makes a frame of some rows, each counted once.
func (f *frame) list(rows []known.Node) {
	f.listed, _ = distinctNodes(f.graph, rows)
	f.count, f.meanRows = int64(len(f.listed)), 1
}

// boundary finds where holds turns false, between a point at which it is true and
// one at which it is false. It stops within a share of the distance from origin,
// since a closer bound saves fewer windows than it costs. It returns the false side.
func boundary(yes, no, origin int64, share float64, holds func(int64) bool) int64 {
	for math.Abs(float64(no-yes)) > max(1, share*math.Abs(float64(no-origin))) {
		if middle := yes + (no-yes)/2; holds(middle) {
			yes = middle
		} else {
			no = middle
		}
	}
	return no
}

// upperEnd finds a point a little above the last at which holds is true, given one
// at which it is. It returns 0 if there seems to be none.
func upperEnd(yes int64, share float64, holds func(int64) bool) int64 {
	const growth = 8
	origin, no := yes, yes+1
	for no = max(no, growth*yes); holds(no); yes, no = no, growth*no {
		if no > highestKey {
			return 0
		}
	}
	return boundary(yes, no, origin, share, holds)
}

// measurePages cuts a frame into its pages, and reports whether they can be sampled.
func (f *frame) measurePages(r *pageReader, precision float64) bool {
	first := f.page(r, 0)
	if len(first.Nodes) == 0 {
		return false
	}
	// A server that ignores the page's number sends the first page again.
	hasRows := func(page int64) bool {
		rows := f.page(r, page).Nodes
		return len(rows) > 0 && !slices.Equal(rows, first.Nodes)
	}
	f.meanRows, f.total = float64(len(first.Nodes)), first.Total
	if f.total == 0 {
		f.count = upperEnd(0, precision, hasRows)
		f.cutShort = f.count == 1 && len(f.page(r, 1).Nodes) > 0
		if f.count > 0 && f.page(r, f.count).Closed {
			// A refusal is the end only if the page before it has room left.
			f.count = boundary(0, f.count, 0, 0, hasRows)
			f.cutShort = len(f.page(r, f.count-1).Nodes) >= max(len(first.Nodes), f.graph.Traits.Index.PageSize)
		}
		return f.count > 0
	}
	f.count = int64(math.Ceil(float64(f.total) / f.meanRows))
	// The total may count a few rows that are not shown.
	if nearEnd := (f.count - 1) * 9 / 10; f.count > 1 && !hasRows(max(1, nearEnd)) {
		f.count, f.cutShort = boundary(0, max(1, nearEnd), 0, precision, hasRows), true
	}
	return true
}

// firstKeys reads a keyed frame's first page. If there is no more, that page is the frame.
func (f *frame) firstKeys(r *pageReader) (first *known.Rows, more bool) {
	first = f.keys(r, 0, math.MaxInt64)
	if more = !first.Closed && first.Rest.Len() > 0; !more {
		f.list(first.Nodes)
	}
	return first, more
}

// measureKeys cuts a frame into spans of keys, and reports whether they can be
// sampled. The first page shows one end of the keys, and a search the other.
func (f *frame) measureKeys(r *pageReader, precision float64) bool {
	first, more := f.firstKeys(r)
	if !more {
		return f.count > 0
	}
	// covered and rows describe the pages that were full.
	var covered, rows []float64
	closed := false
	hasRows := func(from, to int64) bool {
		page := f.keys(r, from, to)
		if closed = closed || page.Closed; page.Rest.Len() > 0 && page.Rest.To == to {
			covered, rows = append(covered, float64(page.Rest.From-from)), append(rows, float64(len(page.Nodes)))
		}
		return len(page.Nodes) > 0 || page.Rest.Len() > 0
	}
	var to int64
	if first.Rest.To == math.MaxInt64 {
		hasRows(0, math.MaxInt64)
		f.from, to = first.Rest.From, upperEnd(first.Rest.From, precision, func(key int64) bool { return hasRows(key, math.MaxInt64) })
	} else {
		to = first.Rest.To
		f.from = boundary(to, 0, to, precision, func(key int64) bool { return hasRows(0, key) })
	}
	switch {
	case closed || to == 0:
		return false
	case f.total > 0:
		f.meanRows = fill * float64(len(first.Nodes))
		f.cut(to, float64(to-f.from)*f.meanRows/float64(f.total))
	case len(covered) == 0:
		return false
	default:
		mean, _ := stats.Mean(rows)
		f.meanRows = max(1, fill*mean)
		f.cut(to, fill*slices.Sorted(slices.Values(covered))[(len(covered)-1)/2])
	}
	return true
}

// measureShuffled cuts a frame whose keys are uniform. One page tells their density.
func (f *frame) measureShuffled(r *pageReader) bool {
	first, more := f.firstKeys(r)
	if !more {
		return f.count > 0
	}
	// The number of rows in a span is Poisson's, so few spans overflow at this width.
	rows := float64(len(first.Nodes))
	f.meanRows = max(1, rows-3*math.Sqrt(rows))
	f.cut(adapters.ShuffledKeys, float64(first.Rest.From)*f.meanRows/max(1, rows))
	return true
}

func (f *frame) cut(to int64, width float64) {
	f.width = max(1, int64(width))
	f.count = max(1, (to-f.from+f.width-1)/f.width)
}

// readInOrder reads an index by its cursors, and reports whether it has ended
// within so many pages. It gives up at once on one that says that it is longer.
func (f *frame) readInOrder(r *pageReader, mostPages int) bool {
	var pager known.Pager
	var all []known.Node
	seen := map[known.Node]bool{}
	for w := f.source; !pager.Ended(); w.Cursor = pager.Next() {
		rows, before := r.rows(w), len(seen)
		for _, v := range rows.Nodes {
			seen[v] = true
		}
		all, f.total = append(all, rows.Nodes...), max(f.total, rows.Total)
		pager.Turn(rows.Next, len(rows.Nodes), len(seen)-before)
		f.cutShort = rows.Closed || pager.CutShort()
		if !pager.Ended() && (pager.Pages() >= mostPages || f.total/max(1, len(rows.Nodes)) > mostPages) {
			return false
		}
	}
	f.list(all)
	f.cutShort = f.cutShort || float64(len(seen)) < enoughCovered*float64(f.total)
	return len(all) > 0
}

// window returns all the rows of one window.
func (f *frame) window(r *pageReader, number int64) (nodes []known.Node) {
	switch {
	case f.listed != nil:
		return f.listed[number : number+1]
	case f.width == 0:
		rows := f.page(r, f.firstPage+number)
		f.cutShort = f.cutShort || rows.Closed && f.firstPage == 0 && !r.over && number < f.count-1
		return rows.Nodes
	}
	span := adapters.Span{From: f.from + number*f.width, To: f.from + (number+1)*f.width}
	if number == 0 {
		span.From = 0
	}
	if number == f.count-1 {
		span.To = math.MaxInt64
	}
	for span.Len() > 0 {
		rows := f.keys(r, span.From, span.To)
		if nodes = append(nodes, rows.Nodes...); rows.Closed || rows.Rest.Len() >= span.Len() {
			f.cutShort = f.cutShort || !r.over
			break
		}
		span = rows.Rest
	}
	return nodes
}
