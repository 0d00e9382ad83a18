package poll

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/internal/question"
)

// query is one expression from the options.
type query struct {
	flag, source string
	// name is the question in plain words, if it has any.
	name  string
	want  question.Want
	expr  *question.Expr
	needs needs
}

const flagQuantiles = "--quantiles"

func (q *query) kind() Kind {
	switch {
	case q.want == question.Condition:
		return KindFraction
	case q.want == question.List:
		return KindTop
	case q.flag == flagQuantiles:
		return KindQuantile
	}
	return KindMean
}

// isAverage reports whether the query has one row, a share or a mean.
func (q *query) isAverage() bool { return q.kind() == KindFraction || q.kind() == KindMean }

func (q *query) namesID() bool { return q.expr.Uses(question.FieldID) }

func (q *query) group(account question.Account) string {
	return cmp.Or(q.expr.Group(account), GroupMissing)
}

// queries holds a run's expressions, and the sources of the fields that they name.
type queries struct {
	// indexed is set when posts come from the site's index, and not from feeds.
	indexed bool
	asked   []*query
	// where and stratify may be nil.
	where, stratify *query
	by              []*query
	// screens are the parts of where that a profile can answer.
	screens []*query
	margins []margin
	// per says whether accounts, posts or links are counted. subject holds the names that an
	// expression can use for one, and shown those that the run does use.
	per     Per
	subject question.Schema
	shown   []string
	// base is what every row needs.
	base needs

	traits     adapters.Traits
	site       question.Schema
	classifier *question.Classifier
	// model answers the asks, as part of the classifier.
	model      string
	asks       []question.Ask
	labels     *question.Labels
	labelsPath string
	// labelTypes has the sheet's columns that an expression names.
	labelTypes map[string]adapters.Type
}

func newQueries(traits adapters.Traits, o Options) (*queries, error) {
	optional := func(flag, source string, want question.Want) *query {
		if source == "" {
			return nil
		}
		return &query{flag: flag, source: source, want: want}
	}
	qs := &queries{
		traits: traits, labelsPath: o.Labels, site: question.SchemaOf(traits, o.Snapshot), labelTypes: map[string]adapters.Type{},
		where:    optional("--where", o.Where, question.Condition),
		stratify: optional("--stratify", o.Stratify, question.Category),
	}
	for _, source := range o.Fractions {
		qs.asked = append(qs.asked, &query{flag: "--fraction", source: source, want: question.Condition})
	}
	for _, source := range o.Means {
		qs.asked = append(qs.asked, &query{flag: "--mean", source: source, want: question.Quantity})
	}
	for _, source := range o.Quantiles {
		qs.asked = append(qs.asked, &query{flag: flagQuantiles, source: source, want: question.Quantity})
	}
	for _, source := range o.Tops {
		qs.asked = append(qs.asked, &query{flag: "--top", source: source, want: question.List})
	}
	for _, q := range qs.asked {
		q.name = o.Names[Question{q.kind(), q.source}]
	}
	if err := qs.setSubject(o); err != nil {
		return nil, err
	}
	for _, source := range o.By {
		qs.by = append(qs.by, &query{flag: "--by", source: source, want: question.Category})
	}
	if err := qs.openSources(o); err != nil {
		return nil, err
	}
	if err := qs.settle(); err != nil {
		return nil, err
	}
	if qs.classifier != nil {
		if err := qs.checkSpellings(); err != nil {
			return nil, err
		}
	}
	if err := qs.checkDrawnWhere(o); err != nil {
		return nil, err
	}
	for _, q := range qs.all() {
		q.needs = qs.base | qs.needsOfFields(qs.accountFields(q), o.PostsBudget != NoPosts)
		if q.needs.any(needPosts) && o.PostsBudget == NoPosts {
			return nil, badinput.Errorf("%s '%s' reads posts, but --posts-budget is 0", q.flag, q.source)
		}
	}
	qs.findScreens(o.Where)
	qs.findShown(o.Rows)
	return qs, nil
}

// siteFields lists the site's fields that the questions read.
func (qs *queries) siteFields() (names []string) {
	for _, field := range qs.traits.Fields {
		activity := field.Name == qs.traits.PostCount || field.Name == qs.traits.LastPost
		if slices.Contains(qs.accountFields(qs.withMargins()...), field.Name) || activity && qs.needs().any(needPosts) || qs.per == PerAccount && qs.needs().any(needClassifier) {
			names = append(names, field.Name)
		}
	}
	return names
}

func (qs *queries) openSources(o Options) (err error) {
	if err = qs.openClassifier(o); o.Labels != "" && err == nil {
		qs.labels, err = question.ReadLabels(o.Labels, qs.site, qs.pickLabels)
	}
	return err
}

func (qs *queries) all() []*query {
	all := slices.Concat(qs.asked, qs.grouping(), []*query{qs.stratify})
	return slices.DeleteFunc(all, func(q *query) bool { return q == nil })
}

// averages lists the fractions and the means.
func (qs *queries) averages() []*query {
	return slices.DeleteFunc(slices.Clone(qs.asked), func(q *query) bool { return !q.isAverage() })
}

// grouping lists the queries that say which group an account is in.
func (qs *queries) grouping() []*query { return append([]*query{qs.where}, qs.by...) }

// classifierFields lists the fields that the classifier adds to the site's.
func (qs *queries) classifierFields() []string {
	if qs.classifier == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(qs.classifier.Types())), func(name string) bool {
		return qs.isSites(name) || name == question.FieldWeight
	})
}

// names lists the fields that any expression reads.
func (qs *queries) names() []string {
	var names []string
	for _, q := range qs.all() {
		names = append(names, q.expr.Names()...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (qs *queries) compile(labels map[string]adapters.Type) error {
	schema := qs.subject.With(labels)
	if qs.classifier != nil {
		schema = schema.With(qs.classifier.Types())
		schema.Open = qs.classifier.Open()
	}
	for _, q := range qs.all() {
		var err error
		if q.expr, err = question.Compile(q.source, q.want, schema); err != nil {
			return fmt.Errorf("%s %w", q.flag, err)
		}
	}
	return nil
}
