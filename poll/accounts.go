package poll

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"math"
	"slices"
	"strings"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/crawler"
	"github.com/crawlsample/crawlsample/estimators/known"
	"github.com/crawlsample/crawlsample/estimators/weights"
	"github.com/crawlsample/crawlsample/internal/packed"
	"github.com/crawlsample/crawlsample/internal/question"
)

// accounts keeps, for each account that the crawl sees, what the questions need of it.
type accounts struct {
	crawl *crawler.Crawl
	// early holds the answers of the queries that need the site's fields alone.
	early []*earlyAnswers
	// kept holds each node's values of keptNames: the fields that the other queries read.
	kept      []adapters.Fields
	keptNames []string
	writer    adapters.FieldWriter
	// home is the host of the first account seen, on a site with many.
	home homeHost
}

type homeHost struct {
	name  string
	first known.Node
	// has says of each node whether it lives on that host.
	has []bool
}

// earlyAnswers holds a query's answer for each node, worked out when the node is
// seen. That takes 8 bytes, where its fields could take hundreds.
type earlyAnswers struct {
	query *query
	// byNode holds numbers, or for a category the positions of its names.
	byNode packed.Array[float64]
	names  packed.Set
	// blank is the answer for a node whose fields no page has shown.
	blank float64
}

// newAccounts decides which queries are answered as each account is seen. With a second
// stage none is: that stage evaluates them later, and needs their fields kept.
func newAccounts(qs *queries, sampling bool) *accounts {
	a := &accounts{}
	oneStage := !sampling && !qs.needs().any(needSubsample|needLabels) && qs.per == PerAccount
	for _, q := range qs.withMargins() {
		if oneStage && !q.expr.Uses(question.FieldDegree) && !q.namesID() && q.want != question.List {
			early := &earlyAnswers{query: q}
			early.blank = early.answer(question.Account{})
			q.expr.ForgetFailures()
			a.early = append(a.early, early)
		} else {
			a.keptNames = append(a.keptNames, qs.accountFields(q)...)
		}
	}
	if qs.needs().any(needPosts) {
		a.keptNames = append(a.keptNames, qs.traits.PostCount, qs.traits.LastPost, fieldCreated)
	}
	slices.Sort(a.keptNames)
	a.keptNames = slices.DeleteFunc(slices.Compact(a.keptNames), func(name string) bool { _, ok := qs.site.Fields[name]; return !ok })
	return a
}

// observe answers what it can and copies the other fields that are named, so that
// the page that held them can be freed.
func (a *accounts) observe(v known.Node, p *adapters.Profile) {
	if g := a.crawl.Graph(); g.Traits.ManyHosts {
		if a.home.name == "" {
			a.home.name, a.home.first = strings.Clone(p.Host), v
		}
		a.home.has = known.GrowTo(a.home.has, v)
		a.home.has[v] = p.Host == a.home.name
	}
	for _, early := range a.early {
		for early.byNode.Len() <= int(v) {
			early.byNode.Append(early.blank)
		}
		*early.byNode.At(int(v)) = early.answer(question.Account{Fields: p.Fields, Read: a.crawl.Graph().ReadAt(v)})
	}
	if len(a.keptNames) > 0 {
		for _, name := range a.keptNames {
			a.writer.Set(name, p.Fields.Get(name))
		}
		a.kept = known.GrowTo(a.kept, v)
		a.kept[v] = a.writer.Fields()
	}
}

func (e *earlyAnswers) answer(account question.Account) float64 {
	if e.query.want == question.Category {
		return float64(e.names.Add([]byte(e.query.group(account))))
	}
	return e.query.expr.Number(account)
}

func (e *earlyAnswers) of(v known.Node) float64 {
	if int(v) < e.byNode.Len() {
		return *e.byNode.At(int(v))
	}
	return e.blank
}

// of returns a node with the fields that were kept of it. Its id can be slow to look up,
// so it is empty unless withID is set.
func (a *accounts) of(v known.Node, withID bool) question.Account {
	g := a.crawl.Graph()
	account := question.Account{Degree: max(question.UnknownDegree, g.Degree(v)), Read: g.ReadAt(v)}
	if int(v) < len(a.kept) {
		account.Fields = a.kept[v]
	}
	if withID {
		account.ID = g.ID(v)
	}
	return account
}

// whole returns nodes with all their fields. It goes on after ctx has ended, so that an
// interrupted run still has a result.
func (a *accounts) whole(ctx context.Context, nodes []known.Node) ([]question.Account, error) {
	read, err := a.crawl.Accounts(context.WithoutCancel(ctx), nodes)
	whole := make([]question.Account, len(read))
	for i, r := range read {
		whole[i] = accountOf(r)
	}
	return whole, err
}

func accountOf(a weights.Account) question.Account {
	return question.Account{ID: a.ID, Degree: max(question.UnknownDegree, a.Degree), Fields: a.Fields, Read: a.Read}
}

// table returns the accounts of a sample of the crawl.
func (a *accounts) table(s *weights.Sample) *table {
	return &table{sample: s, size: len(s.Nodes), early: a.early, account: func(i int, withID bool) question.Account {
		return a.of(s.Nodes[i], withID)
	}}
}

// Archive keeps weighted samples, as a crawl folder does. A key is a digest of the
// sample, so one that is there already need not be written again.
type Archive interface {
	HasSample(key string) bool
	// KeepSample asks for the accounts at the sample's positions a few at a time, as
	// all their fields may not fit in memory.
	KeepSample(key string, s *weights.Sample, accounts func(from, to int) ([]weights.Account, error)) error
}

// archive keeps a sample with all its fields and any more, and returns its key.
func (a *accounts) archive(ctx context.Context, archive Archive, s *weights.Sample, more []adapters.Fields) (key string, err error) {
	if key = a.digest(s, more); archive.HasSample(key) {
		return key, nil
	}
	return key, archive.KeepSample(key, s, func(from, to int) ([]weights.Account, error) {
		read, err := a.crawl.Accounts(context.WithoutCancel(ctx), s.Nodes[from:to])
		for i := 0; more != nil && i < len(read); i++ {
			read[i].Fields += more[from+i]
		}
		return read, err
	})
}

// digest names a sample by its ids, further fields and weights.
func (a *accounts) digest(s *weights.Sample, more []adapters.Fields) string {
	hash := sha256.New()
	w := bufio.NewWriter(hash) // A hash takes every write.
	for _, v := range s.Nodes {
		_, _ = w.Write(append(append(w.AvailableBuffer(), a.crawl.Graph().ID(v)...), 0))
	}
	for _, fields := range more {
		_, _ = w.Write(append(append(w.AvailableBuffer(), fields...), 0))
	}
	for _, weight := range s.Full {
		_, _ = w.Write(binary.LittleEndian.AppendUint64(w.AvailableBuffer(), math.Float64bits(weight)))
	}
	_ = w.Flush()
	return hex.EncodeToString(hash.Sum(nil)[:12])
}

// filterFields keeps some of an account's fields.
func filterFields(fields adapters.Fields, keep func(name string) bool) adapters.Fields {
	var writer adapters.FieldWriter
	for name, value := range fields.All() {
		if keep(name) {
			writer.Set(name, value)
		}
	}
	return writer.Fields()
}
