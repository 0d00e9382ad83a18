package poll

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators"
	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/internal/question"
)

// labelled is the accounts of a sheet, as the site and the classifier show them.
type labelled struct {
	accounts []question.Account
	// predicted is nil without a classifier.
	predicted []question.Account
	// gone counts the accounts that the site no longer shows.
	gone, pages int
}

// checkDrawnWhere keeps a sheet that was drawn from a sub-population from
// speaking for more than that.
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
func (s *survey) readLabelled(ctx context.Context, n needs) (*labelled, error) {
	l := &labelled{}
	for _, row := range s.labels.Rows {
		l.accounts = append(l.accounts, question.Account{ID: row.ID, Degree: row.Degree})
	}
	if _, limit := s.limits(); n.any(needClassifier) && limit < len(l.accounts)+pilotAnswers {
		return nil, badinput.Errorf("--classify-budget %d leaves too little beside the %d labelled accounts, which are classified too: give several times as many",
			limit, len(l.accounts))
	}
	if len(s.keptNames) > 0 || n.any(needSubsample) {
		if err := s.fetchLabelled(ctx, l, n.any(needPosts)); err != nil {
			return nil, unlessEnded(ctx, err)
		}
	}
	if n.any(needClassifier) {
		var err error
		if l.predicted, err = s.classify(ctx, l.accounts, 0, len(l.accounts)); err != nil || len(l.predicted) < len(l.accounts) {
			return nil, err
		}
	}
	return l, nil
}

// fetchLabelled reads the accounts' profiles and posts. The run that made the
// sheet has left the posts in the cache.
func (s *survey) fetchLabelled(ctx context.Context, l *labelled, withPosts bool) error {
	var gone, pages atomic.Int64
	err := inParallel(ctx, len(l.accounts), func(ctx context.Context, i int) error {
		account := &l.accounts[i]
		page, err := readPage(ctx, s.source, adapters.Request{Kind: adapters.KindProfile, ID: account.ID})
		if pages.Add(1); err != nil {
			return fmt.Errorf("reading the labelled account %s: %w", account.ID, err)
		}
		if page.Profile.Wall != adapters.NoWall {
			gone.Add(1)
			return nil
		}
		account.ID, account.Fields = page.Profile.ID, page.Profile.Fields
		if withPosts {
			read, err := s.feeds.read(ctx, adapters.Request{Kind: adapters.KindPosts, ID: account.ID, Ref: page.Profile.Ref})
			account.Posts = read.posts
			pages.Add(int64(read.pages))
			return err
		}
		return nil
	})
	l.gone, l.pages = int(gone.Load()), int(pages.Load())
	s.extraPages += l.pages
	if err == nil && 2*l.gone > len(l.accounts) {
		return badinput.Errorf("%d of the %d labelled accounts in %s are not on %s: is the sheet from another site, or has a spreadsheet changed its ids?",
			l.gone, len(l.accounts), s.options.Labels, s.traits.Name)
	}
	return err
}

// labelledPanel lays out the accounts as [sheetLayout] says. crowd is nil without a classifier.
func (s *survey) labelledPanel(l *labelled, first *estimators.Weights, crowd *panel) *panel {
	layout, accounts := &sheetLayout{predicted: crowd != nil, partial: s.labels.Where != ""}, slices.Clone(l.accounts)
	for i, row := range s.labels.Rows {
		layout.weights = append(layout.weights, row.Weight)
		if l.predicted != nil { // The classifier's other fields stay, but no label is ever filled in from it.
			accounts[i].Fields = s.filter(l.predicted[i].Fields, func(name string) bool { _, ok := s.labelTypes[name]; return !ok })
		}
		accounts[i].Fields += s.labels.Fields(row, s.labelTypes)
	}
	if crowd != nil {
		first, accounts = crowd.weights, append(accounts, l.predicted...)
		for i := range crowd.size {
			accounts = append(accounts, crowd.account(i, true))
		}
	}
	p := listPanel(first, accounts)
	p.sheet = layout
	return p
}
