package poll

import (
	"context"
	"math"
	"slices"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/crawler"
	"github.com/crawlsample/crawlsample/estimators/weights"
	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/internal/question"
)

// labelled is the accounts of a sheet, as the site and the classifier show them.
type labelled struct {
	accounts []question.Account
	// predicted is nil without a classifier.
	predicted []question.Account
	// gone counts the accounts that the site no longer shows.
	gone int
	// pages counts the pages that their profiles took.
	pages int
	feeds map[string]crawler.Feed
}

// feedPagesBeyond counts the pages of the accounts' feeds, apart from those that the
// subsample has read too.
func (l *labelled) feedPagesBeyond(subsample *crawler.Feeds) (pages int) {
	for id, feed := range l.feeds {
		pages += max(0, feed.Pages-subsample.All()[id].Pages)
	}
	return pages
}

// checkDrawnWhere refuses labels that were drawn from a sub-population, if the study is
// about more than that sub-population.
func (qs *queries) checkDrawnWhere(o Options) error {
	if qs.labels == nil || qs.labels.Where == "" {
		return nil
	}
	drawn := qs.labels.Where
	if !question.Narrows(o.Where, drawn) {
		return badinput.Errorf("%s was drawn with --where '%s', and says nothing about other %s: give that --where here too, alone or joined to more by &&",
			o.Labels, drawn, qs.traits.Unit)
	}
	for _, name := range question.NamesIn(drawn) {
		if _, labelled := qs.labelTypes[name]; labelled {
			return badinput.Errorf("%s was drawn by the classifier's %s, so it cannot show whom that misses: empty that column and give the classifier, or draw with --stratify in place of --where",
				o.Labels, name)
		}
	}
	return nil
}

// readLabelled fetches what the expressions need of the labelled accounts. It
// returns nil if ctx ends first.
func (e *enricher) readLabelled(ctx context.Context, n needs) (*labelled, error) {
	l := &labelled{}
	for _, row := range e.queries.labels.Rows {
		l.accounts = append(l.accounts, question.Account{ID: row.ID, Degree: row.Degree})
	}
	if limit := e.limit.calls; n.any(needClassifier) && limit < len(l.accounts)+weights.FewestAccounts {
		return nil, badinput.Errorf("--classify-budget %d leaves too little beside the %d labelled accounts, which are classified too: give several times as many",
			limit, len(l.accounts))
	}
	if len(e.accounts.keptNames) > 0 || n.any(needSubsample) {
		if err := e.fetchLabelled(ctx, l, n.any(needPosts)); err != nil {
			return nil, unlessEnded(ctx, err)
		}
	}
	if n.any(needClassifier) {
		var err error
		if l.predicted, err = e.classify(ctx, l.accounts, 0, len(l.accounts)); err != nil || len(l.predicted) < len(l.accounts) {
			return nil, err
		}
	}
	return l, nil
}

// fetchLabelled reads the accounts' profiles and posts. The run that made the
// sheet has left the posts in the cache.
func (e *enricher) fetchLabelled(ctx context.Context, l *labelled, withPosts bool) error {
	var ids []string
	for _, account := range l.accounts {
		ids = append(ids, account.ID)
	}
	before := e.accounts.crawl.ExtraPages()
	pages, err := e.accounts.crawl.Profiles(ctx, ids, e.queries.needs().any(needProfile))
	if l.pages = e.accounts.crawl.ExtraPages() - before; err != nil {
		return err
	}
	var requests []adapters.Request
	for i, page := range pages {
		if page.Profile.Wall != adapters.NoWall {
			l.gone++
			continue
		}
		l.accounts[i].ID, l.accounts[i].Fields, l.accounts[i].Read = page.Profile.ID, page.Profile.Fields, page.Fetched
		if !e.hasNoPosts(l.accounts[i]) {
			requests = append(requests, adapters.Request{Kind: adapters.KindPosts, ID: page.Profile.ID, Ref: page.Profile.Ref})
		}
	}
	if withPosts {
		feeds := e.accounts.crawl.Feeds(e.feeds.Since, e.limit.posts)
		feeds.Until = e.feeds.Until
		_, err = feeds.ReadFirst(ctx, requests, math.MaxInt32, math.MaxInt32, func() {})
		for i, account := range l.accounts {
			l.accounts[i].Posts = feeds.All()[account.ID].Posts
			if e.hasNoPosts(account) {
				l.accounts[i].Posts = []adapters.Post{}
			}
		}
		l.feeds = feeds.All()
	}
	if err == nil && 2*l.gone > len(l.accounts) {
		return badinput.Errorf("%d of the %d labelled accounts in %s are not on %s: is the sheet from another site, or has a spreadsheet changed its ids?",
			l.gone, len(l.accounts), e.queries.labelsPath, e.queries.traits.Name)
	}
	return err
}

// table lays out the accounts as [sheetLayout] says. crowd is the subsample that the
// classifier has answered for, and is nil without a classifier.
func (l *labelled) table(qs *queries, first *weights.Sample, crowd *table) *table {
	layout, accounts := &sheetLayout{predicted: crowd != nil, partial: qs.labels.Where != ""}, slices.Clone(l.accounts)
	for i, row := range qs.labels.Rows {
		layout.weights = append(layout.weights, row.Weight)
		if l.predicted != nil { // The classifier's other fields stay, but no label is ever filled in from it.
			accounts[i].Fields = filterFields(l.predicted[i].Fields, func(name string) bool { _, ok := qs.labelTypes[name]; return !ok })
		}
		accounts[i].Fields += qs.labelsOf(row)
	}
	if crowd != nil {
		first, accounts = crowd.sample, append(accounts, l.predicted...)
		for i := range crowd.size {
			accounts = append(accounts, crowd.account(i, true))
		}
	}
	p := listTable(first, accounts)
	p.sheet = layout
	return p
}
