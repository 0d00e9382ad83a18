package poll

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"math"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/crawler"
	"github.com/crawlsample/crawlsample/estimators"
	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/estimators/weights"
	"github.com/crawlsample/crawlsample/internal/question"
)

// The random streams of a seed that the crawl leaves alone.
const (
	streamSubsample = 1<<63 + iota
	streamShuffle
	streamPosts
)

// secondStage is the subsample whose posts were read, or that was classified.
type secondStage struct {
	subsample *weights.Subsample
	// accounts holds first the subsample's Free accounts, which cost nothing. Then come
	// those of its Order that have been read, which [secondStage.head] counts.
	accounts []question.Account
}

func (s *secondStage) head() int { return len(s.accounts) - len(s.subsample.Free) }

// table returns the accounts with their weights. It is nil if there are accounts to read
// and none has been read yet.
func (s *secondStage) table(seed uint64) *table {
	if s == nil || s.head() == 0 && len(s.subsample.Order) > 0 {
		return nil
	}
	return listTable(s.subsample.Weights(s.head(), estimators.Stream(seed, streamSubsample)), s.accounts)
}

// allowance is how many pages of posts and calls of the classifier a second stage may use.
// Those that come from the cache count too.
type allowance struct{ posts, calls int }

// enricher adds posts and a classifier's fields to accounts, within the budgets.
type enricher struct {
	queries  *queries
	accounts *accounts
	meter    *meter
	feeds    *crawler.Feeds
	seed     uint64
	// limit is the most pages of posts and the most answers in the whole run.
	limit allowance
	// shared is the budget that the posts share with the crawl, or 0.
	shared int
}

func newEnricher(qs *queries, accounts *accounts, m *meter, o Options) *enricher {
	limit := allowance{posts: max(0, cmp.Or(o.PostsBudget, math.MaxInt32)), calls: cmp.Or(o.ClassifyBudget, math.MaxInt32)}
	e := &enricher{queries: qs, accounts: accounts, meter: m, feeds: newFeeds(accounts.crawl, o, limit.posts), seed: o.Seed, limit: limit}
	if o.PostsBudget == 0 {
		e.shared = o.Budget
	}
	return e
}

// mostPosts is the most pages of posts that the whole run may have read by now.
func (e *enricher) mostPosts() int {
	if e.shared > 0 {
		return e.shared - e.accounts.crawl.Pages()
	}
	return e.limit.posts
}

// hasNoPosts reports whether an account's profile shows that it has none in the window.
func (e *enricher) hasNoPosts(account question.Account) bool {
	count, last := account.Fields.Get(e.queries.traits.PostCount), account.Fields.Get(e.queries.traits.LastPost)
	return count.Type == adapters.Number && count.Number == 0 || last.Type == adapters.Time && last.Time.AddDate(0, 0, 1).Before(e.feeds.Since)
}

// importances gives each account's priority for the subsample. It is 0 where the answer is
// known without a request: --where rules the account out, or it has no posts.
func (e *enricher) importances(first *weights.Sample, n needs) []float64 {
	importance := make([]float64, len(first.Nodes))
	withID := e.queries.screensNameID()
	for i, v := range first.Nodes {
		account := e.accounts.of(v, withID)
		switch count := account.Fields.Get(e.queries.traits.PostCount); {
		case e.queries.rulesOut(account):
		case e.hasNoPosts(account) && !n.any(needClassifier):
		case e.queries.per == PerPost:
			importance[i] = estimators.PostsImportance(e.queries.expectedPosts(account, e.feeds))
		case count.Type == adapters.Number && n.any(needPosts):
			importance[i] = estimators.Importance(count.Number)
		default:
			importance[i] = 1
		}
	}
	return importance
}

func (e *enricher) graph() *known.Graph { return e.accounts.crawl.Graph() }

// affordsCheck reports whether the budgets leave room to check the margin now. They must
// pay for two second stages of the given size: one for the check, and one for the result.
func (e *enricher) affordsCheck(pages int) bool {
	n := e.queries.needs()
	return (!n.any(needPosts) || e.feeds.Pages()+2*pages <= e.mostPosts()) &&
		(!n.any(needClassifier) || e.queries.classifier.Answered()+2*pages <= e.limit.calls)
}

// complete gives a dataset the second stages that its rows need.
func (e *enricher) complete(ctx context.Context, data *dataset, may allowance) (err error) {
	var ofSheet, ofSubsample needs
	for _, n := range e.queries.rowNeeds() {
		if n.any(needLabels) {
			ofSheet |= n
		}
		if n.usesSubsample() {
			ofSubsample |= n
		}
	}
	if ofSheet != 0 {
		if data.sheet, err = e.readLabelled(ctx, ofSheet); err != nil {
			return err
		}
	}
	byPost := e.queries.per == PerPost && ofSubsample.any(needClassifier)
	if byPost {
		ofSubsample &^= needClassifier
	}
	if ofSubsample != 0 {
		data.stage, err = e.readSubsample(ctx, data.firstStage(ofSubsample), ofSubsample, may)
	}
	if byPost && err == nil {
		return e.classifyPosts(ctx, data, may.calls)
	}
	return err
}

// readSubsample spends an allowance on the nodes of highest priority.
func (e *enricher) readSubsample(ctx context.Context, first *weights.Sample, n needs, may allowance) (*secondStage, error) {
	stage := &secondStage{subsample: weights.NewSubsample(first, e.importances(first, n), e.uniformFor)}
	for _, i := range stage.subsample.Free {
		account := e.accounts.of(first.Nodes[i], true)
		if e.hasNoPosts(account) {
			account.Posts = []adapters.Post{}
		}
		stage.accounts = append(stage.accounts, account)
	}
	most := max(0, may.posts)
	if n.any(needClassifier) {
		most = may.calls
	}
	var nodes []known.Node
	var head []question.Account
	for _, i := range stage.subsample.Order[:min(most, len(stage.subsample.Order))] {
		nodes, head = append(nodes, first.Nodes[i]), append(head, e.accounts.of(first.Nodes[i], true))
	}
	var err error
	if n.any(needClassifier) {
		if head, err = e.accounts.whole(ctx, nodes); err != nil {
			return nil, err
		}
	}
	head, err = e.enrich(ctx, nodes, head, n, may.posts)
	stage.accounts = append(stage.accounts, head...)
	return stage, err
}

// enrich adds posts and the classifier's fields to the accounts in order, until a budget
// or the time runs out, and returns those that it got to.
//
// With a classifier it goes in batches, so that a broken one is found early and
// a run that is cut short has not read posts that nobody judged.
func (e *enricher) enrich(ctx context.Context, nodes []known.Node, accounts []question.Account, n needs, pages int) ([]question.Account, error) {
	if !n.any(needClassifier) {
		if !n.any(needPosts) {
			return accounts, nil
		}
		before, total := e.feeds.Pages(), min(pages, len(nodes)*e.feeds.Depth)
		return e.addPosts(ctx, nodes, accounts, &pages, func() { e.meter.report(StagePosts, e.feeds.Pages()-before, total) })
	}
	done := 0
	for done < len(accounts) {
		end := min(len(accounts), done+max(e.queries.classifier.Round(), done/8))
		batch := accounts[done:end]
		var err error
		if n.any(needPosts) {
			if batch, err = e.addPosts(ctx, nodes[done:end], batch, &pages, func() {}); err != nil {
				return nil, err
			}
		}
		if batch, err = e.classify(ctx, batch, done, len(accounts)); err != nil {
			return nil, err
		}
		if done += copy(accounts[done:], batch); done < end {
			break
		}
	}
	return accounts[:done], nil
}

// uniformFor is a node's random number in (0, 1], for priority sampling. It is a hash of
// the id and the seed, so a longer crawl mostly picks the same accounts, whose posts are
// cached.
func (e *enricher) uniformFor(v known.Node) float64 { return e.uniformOf(e.graph().ID(v)) }

func (e *enricher) uniformOf(name string) float64 {
	sum := sha256.Sum256(binary.BigEndian.AppendUint64([]byte(name), e.seed))
	return float64(binary.BigEndian.Uint64(sum[:])>>11+1) / (1 << 53)
}

// addPosts returns the first accounts with their posts, and takes their pages off the budget.
func (e *enricher) addPosts(ctx context.Context, nodes []known.Node, accounts []question.Account, budget *int, tick func()) ([]question.Account, error) {
	var requests []adapters.Request
	for i, v := range nodes {
		if !e.hasNoPosts(accounts[i]) {
			requests = append(requests, e.graph().Request(adapters.KindPosts, v))
		}
	}
	count, err := e.feeds.ReadFirst(ctx, requests, *budget, e.mostPosts(), tick)
	for i := range accounts {
		if e.hasNoPosts(accounts[i]) {
			accounts[i].Posts = []adapters.Post{}
			continue
		}
		if count--; count < 0 {
			return accounts[:i], unlessEnded(ctx, err)
		}
		feed := e.feeds.All()[accounts[i].ID]
		accounts[i].Posts, *budget = feed.Posts, *budget-feed.Pages
	}
	return accounts, nil
}
