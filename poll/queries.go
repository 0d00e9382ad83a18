package poll

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/internal/question"
)

// needs says what answering takes, beyond the fields that any list entry shows.
type needs uint8

const (
	needDegree needs = 1 << iota
	needProfile
	needPosts
	needClassifier
	needLabels

	needSubsample = needPosts | needClassifier
)

func (n needs) any(of needs) bool { return n&of != 0 }

// usesSubsample reports whether a row with these needs rests on the subsample. Labels
// without a classifier do not, as their accounts' posts are read with the sheet.
func (n needs) usesSubsample() bool {
	return n.any(needClassifier) || n&(needPosts|needLabels) == needPosts
}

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
	// per says what is counted, and subject which names that has. shown are those in use.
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

// postShare is the share of the questions that need posts. Those that labels alone
// answer do not count, so that adding one sends no request.
func (qs *queries) postShare() float64 {
	withPosts, all := 0, 0
	for _, q := range qs.asked {
		if n := needsOfAll(append(qs.grouping(), q)...); n.any(needPosts) {
			withPosts, all = withPosts+1, all+1
		} else if !n.any(needLabels) {
			all++
		}
	}
	return float64(max(1, withPosts)) / float64(max(1, all))
}

func (qs *queries) openSources(o Options) (err error) {
	if err = qs.openClassifier(o); o.Labels != "" && err == nil {
		qs.labels, err = question.ReadLabels(o.Labels, qs.site, qs.pickLabels)
	}
	return err
}

// pickLabels returns those of a sheet's columns that an expression names. One
// that was left blank beside another is left to the classifier.
func (qs *queries) pickLabels(columns, blank []string) ([]string, error) {
	untyped := map[string]adapters.Type{}
	for _, name := range columns {
		untyped[name] = adapters.Missing
	}
	if err := qs.compile(untyped); err != nil {
		return nil, err
	}
	for _, name := range qs.names() {
		if _, ok := untyped[name]; ok {
			qs.labelTypes[name] = adapters.Missing
		}
	}
	if len(qs.labelTypes) == 0 {
		return nil, badinput.Errorf("no expression uses a column of --labels (%s): ask, say, --fraction %s; to correct a classifier, give the column the name of its field",
			strings.Join(columns, ", "), columns[0])
	}
	isFilled := func(name string) bool { return !slices.Contains(blank, name) }
	if qs.classifier != nil && slices.ContainsFunc(qs.labelNames(), isFilled) {
		maps.DeleteFunc(qs.labelTypes, func(name string, _ adapters.Type) bool { return !isFilled(name) })
	}
	return qs.labelNames(), nil
}

func (qs *queries) labelNames() []string { return slices.Sorted(maps.Keys(qs.labelTypes)) }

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

func (qs *queries) needs() needs { return qs.base | needsOfAll(qs.all()...) }

// rowNeeds lists what each kind of row needs.
func (qs *queries) rowNeeds() []needs {
	where, grouping := needsOfAll(qs.where), needsOfAll(qs.grouping()...)
	all := []needs{qs.base | where, qs.base | grouping}
	for _, q := range qs.asked {
		all = append(all, q.needs|where, q.needs|grouping)
	}
	return all
}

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

func needsOfAll(queries ...*query) (n needs) {
	for _, q := range queries {
		if q != nil {
			n |= q.needs
		}
	}
	return n
}

func (qs *queries) needsOfFields(names []string, postsAllowed bool) (n needs) {
	for _, name := range names {
		_, labelled := qs.labelTypes[name]
		if labelled {
			n |= needLabels
		}
		switch {
		case name == question.FieldDegree:
			n |= needDegree
		case name == question.FieldPosts && qs.traits.Posts:
			n |= needPosts
		case qs.profileOnly(name):
			n |= needProfile
		case !qs.site.Has(name) && qs.classifier != nil:
			n |= qs.classifierNeeds(postsAllowed)
		}
	}
	return n
}

func (qs *queries) profileOnly(name string) bool {
	return slices.ContainsFunc(qs.traits.Fields, func(f adapters.FieldSpec) bool { return f.Name == name && f.ProfileOnly })
}

// classifierNeeds lets a classifier see all the text that an account has.
func (qs *queries) classifierNeeds(postsAllowed bool) needs {
	n := needClassifier
	if qs.traits.Posts && postsAllowed {
		n |= needPosts
	}
	if qs.per == PerAccount && slices.ContainsFunc(qs.traits.Fields, func(f adapters.FieldSpec) bool { return f.ProfileOnly && f.Type == adapters.Text }) {
		n |= needProfile
	}
	return n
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

// settle checks the expressions against all the types known so far. A column of
// labels takes the type of the classifier's field of that name, or else the
// first that suits both its cells and the expressions.
func (qs *queries) settle() error {
	for name := range qs.labelTypes {
		qs.labelTypes[name] = adapters.Missing
	}
	for _, name := range qs.labelNames() {
		if err := qs.settleLabel(name); err != nil {
			return err
		}
	}
	return qs.compile(qs.labelTypes)
}

func (qs *queries) settleLabel(name string) error {
	candidates := []adapters.Type{adapters.Bool, adapters.Number, adapters.Text, adapters.Time, adapters.TextList}
	if qs.classifier != nil && qs.classifier.Types()[name] != adapters.Missing {
		candidates = []adapters.Type{qs.classifier.Types()[name]}
	}
	var badCell, badExpression error
	for _, as := range candidates {
		qs.labelTypes[name] = as
		if err := qs.compile(qs.labelTypes); err != nil {
			badExpression = cmp.Or(badExpression, err)
		} else if err := qs.labels.Fits(name, as); err != nil {
			badCell = cmp.Or(badCell, err)
		} else {
			return nil
		}
	}
	return cmp.Or(badCell, badExpression)
}
