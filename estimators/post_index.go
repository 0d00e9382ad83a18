package estimators

import (
	"fmt"
	"slices"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/estimators/weights"
)

// This file makes an index of posts a frame of their authors.
//
// The frame gives each post that was read the weight M/m. An author with n posts in
// the index has n chances, so each of them passes on the share
//
//	(M/m) / n
//
// The sum over an author's posts then has the expectation 1, whatever n is. That is
// the multiplicity estimator of network sampling.

const authorsSummary = "systematic cluster sampling from a list of its posts, each of which gives its author a weight " +
	"in inverse proportion to that author's number of posts, with a delete-a-group jackknife (Kott 2001)"

// IndexedPosts is a weighted sample of posts.
type IndexedPosts struct {
	Posts []adapters.Post
	// Authors are positions in [Analysis.Sample].
	Authors []int
	// Sample's nodes number the posts.
	*weights.Sample
}

// ofPosts reports whether the frame's rows are posts.
func (r *windowRun) ofPosts() bool {
	return r.graph.Traits.Index.PostCount != "" && r.source.Owner == known.NoNode && r.listed == nil
}

// measureSerial makes each number a window.
func (f *frame) measureSerial(r *pageReader) bool {
	f.count, f.meanRows, f.firstPage = int64(f.page(r, 0).Total), 1, 1
	return f.count > 0
}

// keepsDraw thins the draws of an author to those of one post.
func (r *windowRun) keepsDraw(v known.Node) bool {
	return !r.ofPosts() || r.random.Float64()*r.graph.PostCount(r.graph.Real(v)) < 1
}

// postsRead returns the posts of the complete clusters whose authors are open, in
// the order of [windowRun.weighRows].
func (r *windowRun) postsRead() (posts []adapters.Post) {
	g, atHand := r.graph, pagesAtHand(r.graph)
	for _, c := range r.clusters[:r.settled] {
		rows := r.page(atHand, r.firstPage+c.number/r.slices)
		for i, v := range rows.Nodes {
			if r.inSlice(i, c.number) && g.WallOf(g.Real(v)) == known.NoWall {
				posts = append(posts, rows.Posts[i])
			}
		}
	}
	return posts
}

// weighAuthors turns an analysis that has an author once for each post into one of authors.
func (r *windowRun) weighAuthors(a *Analysis) {
	g, posts := r.graph, a.Sample
	authors, places := distinctNodes(g, posts.Nodes)
	owners, found := make([]int, len(posts.Nodes)), make([]float64, len(authors))
	for i, v := range posts.Nodes {
		owners[i] = int(places[v] - 1)
		found[owners[i]]++
	}
	if !r.plan.Sampling {
		a.Posts = &IndexedPosts{r.postsRead(), owners, posts.Expand(weights.Positions(len(owners)), slices.Repeat([]float64{1}, len(owners)))}
	}
	a.Summary, a.counted = authorsSummary, float64(len(authors))
	if posts.Exact {
		a.use(weights.Census(authors))
		a.Size = a.Sample.Size()
		return
	}
	shares, miscounted := make([]float64, len(owners)), 0.0
	for i, v := range posts.Nodes {
		// Draws may repeat a post, and clusters do not.
		least := found[owners[i]]
		if r.plan.Sampling {
			least = 1
		}
		if shares[i] = 1 / max(least, g.PostCount(v)); g.PostCount(v) < least {
			miscounted++
		}
	}
	a.use(posts.Expand(weights.Positions(len(owners)), shares).Sum(owners, authors))
	if a.Size = a.Sample.Size(); len(authors) > 0 {
		a.Size.Low, a.Size.High = max(a.Size.Low, a.counted), max(a.Size.High, a.counted+1)
	}
	if miscounted > mostMiscounted*float64(len(owners)) {
		a.Findings = append(a.Findings, Finding{
			Found: fmt.Sprintf("%.0f of the %d posts read are by an author whose %s is missing, or below the number of their posts that were read.",
				miscounted, len(owners), g.Traits.Index.PostCount),
			Means: "That field does not count the posts of this index, so keen posters count too much. Name one that does, or walk with --frame none.", Unreliable: true,
		})
	}
}

// mostMiscounted is the share of posts whose authors' counts may lag behind the index.
const mostMiscounted = 0.02
