package poll

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"slices"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators"
	"github.com/crawlsample/crawlsample/question"
)

const (
	// pilotAnswers is the number of answers after which a name that the
	// classifier has not given is an error.
	pilotAnswers = 20
	// The random streams of a seed that the crawl leaves alone.
	streamSubsample = 1<<63 + iota
	streamShuffle
)

// secondStage is the subsample whose posts were read or that was classified.
// Its order depends on the crawl and the seed, and not on the question.
type secondStage struct {
	subsample *estimators.Subsample
	// read and classified are the accounts at the head of the order.
	read, classified []question.Account
}

// readSubsample spends an allowance on the nodes of highest priority.
func (s *survey) readSubsample(ctx context.Context, first *estimators.Weights, n needs, may allowance) (*secondStage, error) {
	stage := &secondStage{subsample: estimators.NewSubsample(first, s.luck)}
	wanted := may.calls
	if slices.ContainsFunc(s.rowNeeds(), func(n needs) bool { return n&(needSubsample|needLabels) == needPosts }) {
		wanted = may.posts
	}
	var nodes []estimators.Node
	for _, i := range stage.subsample.Order[:min(wanted, len(stage.subsample.Order))] {
		nodes = append(nodes, first.Nodes[i])
	}
	var err error
	if n.any(needPosts) {
		if nodes, err = s.readPosts(ctx, nodes, may.posts); err != nil {
			return nil, err
		}
		for _, v := range nodes {
			account := s.account(v, true)
			account.Posts = s.feeds.byID[account.ID].posts
			stage.read = append(stage.read, account)
		}
	}
	if n.any(needClassifier) {
		accounts, err := s.wholeAccounts(ctx, nodes[:min(may.calls, len(nodes))])
		if err != nil {
			return nil, err
		}
		for i := range min(len(accounts), len(stage.read)) {
			accounts[i].Posts = stage.read[i].Posts
		}
		stage.classified, err = s.classify(ctx, accounts)
		return stage, err
	}
	return stage, nil
}

// luck is a node's uniform number. It follows from the id, so that a longer
// crawl prefers the accounts whose posts a shorter one has paid for.
func (s *survey) luck(v estimators.Node) float64 {
	sum := sha256.Sum256(binary.BigEndian.AppendUint64([]byte(s.crawl.ID(v)), s.options.Seed))
	return float64(binary.BigEndian.Uint64(sum[:])>>11+1) / (1 << 53)
}

func (s *survey) subsamplePanel(stage *secondStage, accounts []question.Account) *panel {
	return listPanel(stage.subsample.Weights(len(accounts), estimators.Stream(s.options.Seed, streamSubsample)), accounts)
}

// readPosts returns as many of the first nodes as the budget and the time allow.
func (s *survey) readPosts(ctx context.Context, nodes []estimators.Node, budget int) ([]estimators.Node, error) {
	requests := make([]adapters.Request, len(nodes))
	for i, v := range nodes {
		requests[i] = s.crawl.Request(adapters.KindPosts, v)
	}
	before, total := s.feeds.spent, min(budget, len(nodes)*s.feeds.depth)
	s.feeds.tick = func(spent int) { s.report(StagePosts, spent-before, total) }
	limit, _ := s.limits()
	count, err := s.feeds.readFirst(ctx, requests, budget, limit)
	return nodes[:count], unlessEnded(ctx, err)
}

// classify adds the classifier's fields to as many of the first accounts as the
// budget and the time allow.
func (s *survey) classify(ctx context.Context, accounts []question.Account) ([]question.Account, error) {
	_, limit := s.limits()
	classified := make([]question.Account, 0, len(accounts))
	for _, account := range accounts {
		if s.classifier.Answered() >= limit && !s.classifier.Knows(account.ID) {
			break
		}
		before := s.classifier.Answered()
		fields, err := s.classifier.Classify(ctx, s.asShown(account))
		if err != nil {
			if err = unlessEnded(ctx, err); err != nil {
				return nil, err
			}
			break
		}
		account.Fields += s.withoutSiteFields(fields)
		classified = append(classified, account)
		s.report(StageClassify, len(classified), len(accounts))
		if before < pilotAnswers && s.classifier.Answered() == pilotAnswers {
			if err := s.checkAnswers(); err != nil {
				return nil, err
			}
		}
	}
	if len(classified) == 0 {
		return nil, nil
	}
	return classified, s.checkAnswers()
}

// asShown leaves out what the crawl knows of some accounts only, so that the
// classifier is the same function for all of them.
func (s *survey) asShown(account question.Account) question.Account {
	whole := s.classifierNeeds(false).any(needProfile)
	account.Degree = question.UnknownDegree
	account.Fields = s.filter(account.Fields, func(name string) bool { return whole || !s.profileOnly(name) })
	return account
}

func (s *survey) withoutSiteFields(fields adapters.Fields) adapters.Fields {
	return s.filter(fields, func(name string) bool { return !s.site.Has(name) })
}

func (s *survey) filter(fields adapters.Fields, keep func(name string) bool) adapters.Fields {
	for name, value := range fields.All() {
		if keep(name) {
			s.writer.Set(name, value)
		}
	}
	return s.writer.Fields()
}
