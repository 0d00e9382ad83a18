package poll

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

// This file decides which columns of a sheet hold labels, and of which types.

// pickLabels returns those of a sheet's columns that an expression names. With a
// classifier, a blank column is left for it to answer, provided that another is filled in.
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

// settle compiles the expressions with all the types known so far. A column of labels gets
// the type of the classifier's field of the same name. If there is none, it gets the first
// type that fits both its cells and the expressions.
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
