package poll

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/crawler"
	"github.com/crawlsample/crawlsample/estimators"
	"github.com/crawlsample/crawlsample/estimators/weights"
	"github.com/crawlsample/crawlsample/internal/question"
)

// This file holds the questions about posts. Each post carries its author's weights.

// A row is unreliable if more than the share mostImputed of its posts is imputed.
const mostImputed = 0.1

// newFeeds returns a reader of the posts in the options' window.
func newFeeds(crawl *crawler.Crawl, o Options, budget int) *crawler.Feeds {
	feeds := crawl.Feeds(o.PostsSince, budget)
	if feeds.Until = o.PostsUntil; o.Per == PerPost {
		feeds.Depth = estimators.FeedDepth(cmp.Or(o.PostsBudget, o.Budget, DefaultBudget))
	}
	return feeds
}

// postCount is the number of posts that an account's profile declares, or NaN.
func (qs *queries) postCount(account question.Account) float64 {
	if count := account.Fields.Get(qs.traits.PostCount); count.Type == adapters.Number {
		return count.Number
	}
	return math.NaN()
}

// fieldCreated is what the presets call the date on which an account was made.
const fieldCreated = "created"

// expectedPosts is how many of an account's posts would fall into the window, if it had
// posted evenly. It only sets the account's chance of being subsampled, and the weights
// undo that chance, so a poor guess adds variance but no bias.
func (qs *queries) expectedPosts(account question.Account, feeds *crawler.Feeds) float64 {
	first, last := account.Fields.Get(fieldCreated).Time, cmp.Or(account.Fields.Get(qs.traits.LastPost).Time, account.Read, qs.site.Now)
	if first.IsZero() {
		return qs.postCount(account)
	}
	const day = 24 * 60 * 60
	inside := min(last.Unix(), cmp.Or(feeds.Until, last).Unix()) - max(first.Unix(), feeds.Since.Unix())
	return qs.postCount(account) * float64(max(0, inside)+day) / float64(max(0, last.Unix()-first.Unix())+day)
}

// postRows are the posts of a second stage.
type postRows struct {
	posts []adapters.Post
	// owners gives each post's author, as a position in authors.
	authors []question.Account
	owners  []int
	factors []float64
	imputed []bool
}

func (p *postRows) add(owner int, post adapters.Post, factor float64, imputed bool) {
	p.posts, p.owners, p.factors, p.imputed = append(p.posts, post), append(p.owners, owner), append(p.factors, factor), append(p.imputed, imputed)
}

// addUnread imputes the unread end of a feed that was cut short. It adds copies of the
// posts that were read, with earlier dates and a weight for how many each stands for.
func (p *postRows) addUnread(owner int, feed crawler.Feed, declared float64, feeds *crawler.Feeds) {
	read := slices.Concat(feed.Later, feed.Posts)
	if len(read) == 0 {
		return
	}
	// A pinned post may stand first, but the last one read is where the feed was cut.
	newest := slices.MaxFunc(read, func(a, b adapters.Post) int { return a.Date.Compare(b.Date) }).Date
	factor, date := estimators.CutFeed{Newest: newest, Oldest: read[len(read)-1].Date, Read: len(read), Declared: declared}.Unread(feeds.Since)
	for i, twin := range read {
		if twin.Date = date(i); factor > 0 && (feeds.Until.IsZero() || twin.Date.Before(feeds.Until)) {
			p.add(owner, twin, factor, true)
		}
	}
}

// postsOf returns the posts of a second stage's accounts.
func (d *dataset) postsOf(authors *table) *table {
	rows := &postRows{}
	for owner := range authors.size {
		author := authors.account(owner, true)
		rows.authors = append(rows.authors, author)
		for _, post := range author.Posts {
			rows.add(owner, post, 1, false)
		}
		// An account that --where has ruled out has no posts here, even if an earlier check read them.
		if feed := d.feeds.All()[author.ID]; feed.CutShort && owner >= len(d.stage.subsample.Free) {
			rows.addUnread(owner, feed, d.queries.postCount(author), d.feeds)
		}
	}
	return rows.table(authors.sample.Expand(rows.owners, rows.factors), d.queries.shown)
}

// table gives the posts their weights, and the named fields.
func (p *postRows) table(sample *weights.Sample, names []string) *table {
	ofAuthors := make([]adapters.Fields, len(p.authors))
	for _, owner := range slices.Compact(slices.Clone(p.owners)) {
		ofAuthors[owner] = p.authors[owner].As(question.Author, names)
	}
	return &table{
		sample: sample, size: len(p.posts), ends: [][]int{p.owners}, imputed: p.imputed,
		account: func(i int, _ bool) question.Account {
			author := p.authors[p.owners[i]]
			return question.Account{
				ID: author.ID, Degree: question.UnknownDegree, Read: author.Read,
				Fields: question.OfPost(p.posts[i], names) + ofAuthors[p.owners[i]],
			}
		},
	}
}

// window words the dates between which posts count.
func (o Options) window() string {
	spell := func(t time.Time) string {
		if t.Equal(t.Truncate(24 * time.Hour)) {
			return t.UTC().Format(time.DateOnly)
		}
		return t.Format(time.RFC3339)
	}
	var ends []string
	if !o.PostsSince.IsZero() {
		ends = append(ends, " since "+spell(o.PostsSince))
	}
	if !o.PostsUntil.IsZero() {
		ends = append(ends, " before "+spell(o.PostsUntil))
	}
	return strings.Join(ends, " and")
}
