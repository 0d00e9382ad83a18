package poll

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"slices"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators"
	"github.com/crawlsample/crawlsample/internal/question"
)

const (
	// pilotAnswers is the number of answers after which a name that the
	// classifier has not given is an error.
	pilotAnswers = 20
	largestBatch = 4 * inFlight
)

// The random streams of a seed that the crawl leaves alone.
const (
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
	head := func(count int) (nodes []estimators.Node) {
		for _, i := range stage.subsample.Order[:min(count, len(stage.subsample.Order))] {
			nodes = append(nodes, first.Nodes[i])
		}
		return nodes
	}
	if n.any(needClassifier) {
		nodes := head(may.calls)
		accounts, err := s.wholeAccounts(ctx, nodes)
		if err != nil {
			return nil, err
		}
		if stage.classified, err = s.enrich(ctx, nodes, accounts, n, may.posts); err != nil {
			return nil, err
		}
		if n.any(needPosts) {
			stage.read = stage.classified
		}
	}
	if slices.ContainsFunc(s.rowNeeds(), func(n needs) bool { return n&(needSubsample|needLabels) == needPosts }) {
		nodes := head(may.posts)
		accounts := make([]question.Account, len(nodes))
		for i, v := range nodes {
			accounts[i] = s.account(v, true)
		}
		var err error
		stage.read, err = s.enrich(ctx, nodes, accounts, needPosts, may.posts)
		return stage, err
	}
	return stage, nil
}

// enrich adds posts and the classifier's fields to as many of the first accounts
// as the budgets and the time allow, and returns those.
//
// With a classifier it goes in batches, so that a broken one is found early and
// a run that is cut short has not read posts that nobody judged.
func (s *survey) enrich(ctx context.Context, nodes []estimators.Node, accounts []question.Account, n needs, pages int) ([]question.Account, error) {
	if !n.any(needClassifier) {
		if !n.any(needPosts) {
			return accounts, nil
		}
		before, total := s.feeds.spent, min(pages, len(nodes)*s.feeds.depth)
		s.feeds.tick = func(spent int) { s.report(StagePosts, spent-before, total) }
		return s.addPosts(ctx, nodes, accounts, &pages)
	}
	s.feeds.tick = func(int) {}
	done := 0
	for done < len(accounts) {
		end := min(len(accounts), done+min(max(pilotAnswers, done), largestBatch))
		batch := accounts[done:end]
		var err error
		if n.any(needPosts) {
			if batch, err = s.addPosts(ctx, nodes[done:end], batch, &pages); err != nil {
				return nil, err
			}
		}
		if batch, err = s.classify(ctx, batch, done, len(accounts)); err != nil {
			return nil, err
		}
		if done += copy(accounts[done:], batch); done < end {
			break
		}
	}
	return accounts[:done], nil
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

// addPosts returns the first accounts with their posts, and takes their pages off the budget.
func (s *survey) addPosts(ctx context.Context, nodes []estimators.Node, accounts []question.Account, budget *int) ([]question.Account, error) {
	requests := make([]adapters.Request, len(nodes))
	for i, v := range nodes {
		requests[i] = s.crawl.Request(adapters.KindPosts, v)
	}
	limit, _ := s.limits()
	count, err := s.feeds.readFirst(ctx, requests, *budget, limit)
	for i, request := range requests[:count] {
		accounts[i].Posts = s.feeds.byID[request.ID].posts
		*budget -= s.feeds.byID[request.ID].pages
	}
	return accounts[:count], unlessEnded(ctx, err)
}

// classify adds the classifier's fields to as many of the first accounts as the
// budget and the time allow. They follow done others, of total.
func (s *survey) classify(ctx context.Context, accounts []question.Account, done, total int) ([]question.Account, error) {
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
		s.report(StageClassify, done+len(classified), total)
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
