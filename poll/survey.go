package poll

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/crawler"
	"github.com/crawlsample/crawlsample/estimators"
	"github.com/crawlsample/crawlsample/internal/question"
	"github.com/crawlsample/crawlsample/internal/table"
)

var errTimeUp = errors.New("--max-time is up")

// survey is one run of [Estimate] or [Sample].
type survey struct {
	*queries
	options Options
	source  adapters.Site
	crawl   *crawler.Crawl
	feeds   *feeds
	meter   meter

	// kept holds, by node, those of the site's fields that an expression names, unless it is answered early.
	kept      []adapters.Fields
	keptNames []string
	writer    adapters.FieldWriter
	// home is the host of homeNode, the first account seen, and atHome marks the nodes that share it.
	home     string
	homeNode estimators.Node
	atHome   map[estimators.Node]bool

	// extraPages counts what was read besides the crawl and the posts.
	extraPages int
	began      time.Time
	curves     []Curve
	// lastPoint is the number of pages at the curves' last point.
	lastPoint int
	// lookedAt counts the crawl's samples that a sample was chosen from.
	lookedAt int
	// remarks are warnings about the samples.
	remarks []estimators.Finding
}

func newSurvey(site adapters.Site, o Options, sampling bool) (*survey, error) {
	o = o.withDefaults(sampling)
	if err := o.validate(site.Traits(), sampling); err != nil {
		return nil, err
	}
	qs, err := newQueries(site.Traits(), o)
	if err != nil {
		return nil, err
	}
	if qs.classifier != nil && !sampling && !needsOfAll(qs.all()...).any(needClassifier) {
		o.Note("No expression names a field that the site lacks, so the classifier is not run.")
	}
	frame, err := openFrame(o.Frame)
	if err != nil {
		return nil, err
	}
	s := &survey{queries: qs, options: o, source: site, began: time.Now(), feeds: newFeeds(site, o), atHome: map[estimators.Node]bool{}}
	s.keptNames = qs.answerEarly(sampling)
	s.crawl, err = crawler.New(site, crawler.Options{
		Method: estimators.Method(o.Method), Seed: o.Seed, Starts: o.Starts, Budget: o.Budget,
		MaxList: o.MaxList, MixingTime: o.MixingTime, MaxDegree: o.MaxDegree,
		Sampling: sampling, Distinct: o.Distinct, Power: o.Power,
		Frame: frame, Observe: s.observe, Note: o.Note,
	})
	return s, err
}

func openFrame(name string) (frame *crawler.Frame, err error) {
	if name != "" {
		frame = &crawler.Frame{}
	}
	if name != "" && name != FrameSite {
		frame.IDs, err = table.ReadIDs(name)
	}
	return frame, err
}

func (s *survey) close() {
	s.crawl.Close()
	if s.classifier != nil {
		s.classifier.Close()
	}
}

// observe answers what it can and copies the other fields that are named,
// so that the page that held them can be freed.
func (s *survey) observe(v estimators.Node, p *adapters.Profile) {
	if s.traits.ManyHosts {
		if s.home == "" {
			s.home, s.homeNode = strings.Clone(p.Host), v
		}
		if p.Host == s.home {
			s.atHome[v] = true
		}
	}
	for _, q := range s.early {
		q.note(v, question.Account{Fields: p.Fields})
	}
	if len(s.keptNames) == 0 {
		return
	}
	for _, name := range s.keptNames {
		s.writer.Set(name, p.Fields.Get(name))
	}
	if lacking := int(v) + 1 - len(s.kept); lacking > 0 {
		s.kept = append(s.kept, make([]adapters.Fields, lacking)...)
	}
	s.kept[v] = s.writer.Fields()
}

// account returns what the crawl has shown of a node. Its id may take work to
// spell, and so is left out unless asked for.
func (s *survey) account(v estimators.Node, withID bool) question.Account {
	account := question.Account{Degree: max(question.UnknownDegree, s.crawl.Degree(v))}
	if int(v) < len(s.kept) {
		account.Fields = s.kept[v]
	}
	if withID {
		account.ID = s.crawl.ID(v)
	}
	return account
}

// wholeAccounts returns nodes with all their fields, which it reads from the
// crawl's pages again.
func (s *survey) wholeAccounts(ctx context.Context, nodes []estimators.Node) ([]question.Account, error) {
	fields := make(map[estimators.Node]adapters.Fields, len(nodes))
	err := s.crawl.Profiles(context.WithoutCancel(ctx), nodes, func(v estimators.Node, p *adapters.Profile) {
		fields[v] = adapters.Fields(strings.Clone(string(p.Fields)))
	})
	accounts := make([]question.Account, len(nodes))
	for i, v := range nodes {
		accounts[i] = s.account(v, true)
		accounts[i].Fields = fields[v]
	}
	return accounts, err
}

func (s *survey) analyze() *estimators.Analysis {
	return s.crawl.Analyze(cmp.Or(estimators.SizeMethod(s.options.SizeMethod), estimators.SizeAuto))
}

// whyEnded tells the time limit from the caller's interruption, once ctx is done.
func whyEnded(ctx context.Context) Stopped {
	if errors.Is(context.Cause(ctx), errTimeUp) {
		return StoppedTime
	}
	return StoppedInterrupted
}

// unlessEnded drops an error that only says that ctx is done.
func unlessEnded(ctx context.Context, err error) error {
	if ctx.Err() != nil && (errors.Is(err, ctx.Err()) || errors.Is(err, context.Cause(ctx))) {
		return nil
	}
	return err
}
