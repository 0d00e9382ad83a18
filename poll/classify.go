package poll

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators"
	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/internal/llm"
	"github.com/crawlsample/crawlsample/internal/question"
)

// This file joins a model or a classifier to the expressions and to the second stage.

// withAskedFractions makes sure that every --ask has a result. If no expression uses its
// field, each of its possible answers gets a fraction.
func (o Options) withAskedFractions() Options {
	named := o.namedFields()
	for _, ask := range o.Ask {
		if slices.Contains(named, ask.Name) {
			continue
		}
		if o.Fractions = slices.Clone(o.Fractions); len(ask.Choices) == 0 {
			o.Fractions = append(o.Fractions, ask.Name)
		}
		for _, choice := range ask.Choices {
			o.Fractions = append(o.Fractions, ask.Name+" == "+strconv.Quote(choice))
		}
	}
	return o
}

func (o Options) namedFields() (names []string) {
	for _, source := range slices.Concat(o.Fractions, o.Means, o.Quantiles, o.Tops, o.By, []string{o.Where, o.Stratify}) {
		names = append(names, question.NamesIn(source)...)
	}
	return names
}

func (qs *queries) openClassifier(o Options) (err error) {
	if o.Classifier == "" && len(o.Ask) == 0 {
		return nil
	}
	about := "one of the " + qs.traits.Unit + " of a site, with its posts if it has any"
	switch qs.per {
	case PerLink:
		return badinput.Errorf("--ask and --classifier judge accounts or posts, and are not for --per link")
	case PerPost:
		about = "one post of a site"
	default:
	}
	wanted := slices.DeleteFunc(o.namedFields(), qs.isSites)
	for _, ask := range o.Ask {
		if qs.isSites(ask.Name) || ask.Name == question.FieldWeight || ask.Name == question.FieldPosts {
			return badinput.Errorf("--ask %q: that name is taken by a field of the site; choose another", ask.Name)
		}
		qs.asks = append(qs.asks, question.Ask{Name: ask.Name, Question: llm.Question{Text: ask.Question, Choices: ask.Choices, About: about}})
		wanted = slices.DeleteFunc(wanted, func(name string) bool { return name == ask.Name })
	}
	qs.model = o.Model.Name
	qs.classifier, err = question.NewClassifier(question.ClassifierOptions{
		Command: o.Classifier, Wanted: wanted, Asks: qs.asks, Model: llm.Options{URL: o.Model.URL, Model: o.Model.Name, Key: o.Model.Key},
		MaxInput: o.Model.MaxInput, Parallel: o.Parallel, Patience: o.ClassifyTimeout, Store: o.Store, Note: o.Note,
	})
	return err
}

// isSites reports whether a name is taken by the site, so that no classifier can give it.
func (qs *queries) isSites(name string) bool { return qs.site.Has(name) || qs.subject.Has(name) }

// announceCalls says, before the crawl, how often the model may be called.
func (s *study) announceCalls(sampling bool) {
	qs, o := s.queries, s.options
	if len(qs.asks) == 0 {
		return
	}
	model, most := qs.model+" at "+o.Model.URL, cmp.Or(o.ClassifyBudget, o.Budget)
	switch {
	case o.ClassifyBudget > 0:
	case sampling && needsOfAll(qs.where, qs.stratify).any(needClassifier):
		most = max(poolFactor*o.N, o.Budget, o.PostsBudget) + o.N
	case sampling && o.Sheet && !qs.needs().any(needClassifier):
		return
	case sampling && qs.needs().any(needClassifier):
		most = o.N + max(o.N, 2*estimators.FirstCheckpoint)
	case sampling:
		most = o.N
	case most == 0:
		o.Note(fmt.Sprintf("The model %s will be called until --margin is reached; --classify-budget sets a limit.", model))
		return
	case qs.labels != nil:
		most += len(qs.labels.Rows)
	}
	s.enricher.limit.calls = most
	o.Note(fmt.Sprintf("The model %s will get at most %d calls, less those whose answers are kept; --classify-budget sets that limit.", model, most*len(qs.asks)))
}

// choices lists the answers that the model may give for a field.
func (qs *queries) choices(field string) []string {
	if at := slices.IndexFunc(qs.asks, func(a question.Ask) bool { return a.Name == field }); at >= 0 {
		return qs.asks[at].Choices
	}
	return nil
}

// checkAnswers refuses a name that the classifier has turned out not to give,
// and a use that does not suit a field's type or its values.
func (qs *queries) checkAnswers() error {
	given := qs.classifier.Types()
	list := cmp.Or(strings.Join(slices.Sorted(maps.Keys(given)), ", "), "no fields")
	useful := false
	for _, name := range qs.names() {
		_, answered := given[name]
		_, labelled := qs.labelTypes[name]
		if answered = answered && !qs.isSites(name); !qs.subject.Has(name) && !answered && !labelled {
			return badinput.Errorf("there is no field %q: the classifier gives %s, and the site has %s", name, list, strings.Join(qs.subject.Names(), ", "))
		}
		useful = useful || answered
	}
	if qs.labels != nil && !useful {
		return badinput.Errorf("the classifier gives %s, but the labels are in the column %s: give the column the name of the field that it corrects, and use that name",
			list, strings.Join(qs.labelNames(), ", "))
	}
	if err := qs.settle(); err != nil {
		return err
	}
	return qs.checkSpellings()
}

func (qs *queries) checkSpellings() error {
	for _, q := range qs.all() {
		if err := qs.classifier.CheckSpellings(q.expr, qs.subject); err != nil {
			return badinput.Errorf("%s '%s': %w", q.flag, q.source, err)
		}
	}
	for _, name := range qs.labelNames() {
		for _, row := range qs.labels.Rows {
			if text := qs.labelsOf(row).Get(name).Text; text != "" {
				if _, err := qs.classifier.Spelling(name, text); err != nil {
					return badinput.Errorf("%s, id %s: %w; correct it, or write ? if you cannot tell", qs.labelsPath, row.ID, err)
				}
			}
		}
	}
	return nil
}

// labelsOf returns a row's labels, spelt as the classifier spells them.
func (qs *queries) labelsOf(row question.LabelRow) adapters.Fields {
	var w adapters.FieldWriter
	for name, value := range qs.labels.Fields(row, qs.labelTypes).All() {
		if qs.classifier != nil && value.Type == adapters.Text {
			value.Text, _ = qs.classifier.Spelling(name, value.Text) // checkSpellings reports that.
		}
		w.Set(name, value)
	}
	return w.Fields()
}

// classify adds the classifier's fields to the accounts in order, until the budget or the
// time runs out, and returns those that it got to. done and total are for the progress
// report.
func (e *enricher) classify(ctx context.Context, accounts []question.Account, done, total int) ([]question.Account, error) {
	subjects := make([]question.Subject, len(accounts))
	for i, account := range accounts {
		subjects[i].Account = e.asShown(account)
	}
	fields, err := e.answers(ctx, subjects, done, total)
	classified := slices.Clone(accounts[:len(fields)])
	for i := range fields {
		classified[i].Fields += fields[i]
	}
	return classified, err
}

// answers is [enricher.classify] for accounts or posts, and returns the new fields alone.
func (e *enricher) answers(ctx context.Context, subjects []question.Subject, done, total int) (all []adapters.Fields, err error) {
	c := e.queries.classifier
	for len(all) < len(subjects) {
		end := len(all)
		for room := min(c.Round(), e.limit.calls-c.Answered()); end < len(subjects) && (room > 0 || c.Knows(subjects[end])); end++ {
			if !c.Knows(subjects[end]) {
				room--
			}
		}
		round, cause := c.Classify(ctx, subjects[len(all):end], func(more int) { e.meter.report(StageClassify, done+len(all)+more, total) })
		if err = unlessEnded(ctx, cause); err != nil || len(round) == 0 {
			return all, err
		}
		for _, fields := range round {
			all = append(all, filterFields(fields, func(name string) bool { return !e.queries.isSites(name) }))
		}
		if err = e.queries.checkAnswers(); err != nil || cause != nil {
			return all, err
		}
	}
	return all, nil
}

// asShown hides what the crawl knows of some accounts and not of others, such as the
// degree. Every account is then classified from the same kind of input.
func (e *enricher) asShown(account question.Account) question.Account {
	whole := e.queries.classifierNeeds(false).any(needProfile)
	account.Degree = question.UnknownDegree
	account.Fields = filterFields(account.Fields, func(name string) bool { return whole || !e.queries.profileOnly(name) })
	return account
}
