package poll

import (
	"slices"

	"github.com/crawlsample/crawlsample/internal/question"
)

// This file says which fields the questions read, whether they are about accounts, posts or links.

func (qs *queries) setSubject(o Options) error {
	switch qs.per, qs.subject = o.Per, qs.site; o.Per {
	case PerPost:
		qs.subject, qs.base = qs.site.Scoped(question.PostFields, question.Author), needPosts
		if qs.indexed = o.postsFromIndex(qs.traits); qs.indexed {
			qs.base = 0
		}
	case PerLink:
		qs.subject = qs.site.Scoped(nil, question.From, question.To)
	}
	if o.Rake == "" {
		return nil
	}
	return qs.readMargins(o.Rake)
}

// unit names what the questions count, in the plural.
func (qs *queries) unit() string {
	if qs.per == PerAccount {
		return qs.traits.Unit
	}
	return string(qs.per) + "s"
}

// rowPer is the [Row.Per] of the questions' rows.
func (qs *queries) rowPer() Per {
	if qs.per == PerAccount {
		return ""
	}
	return qs.per
}

// withMargins lists all expressions, and those that are raked on.
func (qs *queries) withMargins() []*query {
	all := qs.all()
	for _, m := range qs.margins {
		all = append(all, m.query)
	}
	return all
}

// accountFields lists the fields of accounts that some queries read.
func (qs *queries) accountFields(queries ...*query) (fields []string) {
	for _, q := range queries {
		for _, name := range q.expr.Names() {
			if field, ok := qs.subject.OfAccount(name); q.flag == flagRake || !qs.subject.Has(name) {
				fields = append(fields, name)
			} else if ok {
				fields = append(fields, field)
			}
		}
	}
	return fields
}

// findScreens finds the parts of a condition that an account's profile can answer.
func (qs *queries) findScreens(where string) {
	profile := qs.site
	if profile.Posts = false; qs.per != PerAccount {
		profile = qs.site.Scoped(nil, question.Author)
	}
	qs.screens = screensOf(where, profile)
}

// screensOf returns those of a condition's conjuncts that name only the fields of a
// schema. Whoever fails one of them fails the condition, whatever the other fields hold.
func screensOf(condition string, schema question.Schema) (screens []*query) {
	for _, part := range question.Conjuncts(condition) {
		if expr, err := question.Compile(part, question.Condition, schema); err == nil {
			screens = append(screens, &query{source: part, expr: expr})
		}
	}
	return screens
}

func failsAny(screens []*query, account question.Account) bool {
	return slices.ContainsFunc(screens, func(q *query) bool { return q.expr.Number(account) == 0 })
}

// rulesOut reports whether an account's profile shows that --where leaves it out.
func (qs *queries) rulesOut(account question.Account) bool {
	if qs.per == PerPost && len(qs.screens) > 0 {
		account.Fields = account.As(question.Author, qs.shown)
	}
	return failsAny(qs.screens, account)
}

// screensNameID reports whether [queries.rulesOut] needs an account's id.
func (qs *queries) screensNameID() bool {
	return slices.Contains(qs.accountFields(qs.screens...), question.FieldID)
}

// findShown lists the fields that a row for a post or a link must have: those that the
// questions name. A data frame or a classifier also needs those that identify it.
func (qs *queries) findShown(dataFrame bool) {
	qs.shown = qs.names()
	if qs.per == PerPost && (dataFrame || qs.needs().any(needClassifier)) {
		for _, field := range question.PostFields {
			qs.shown = append(qs.shown, field.Name)
		}
	}
	if dataFrame && qs.per == PerLink {
		qs.shown = append(qs.shown, question.From+"."+question.FieldID, question.To+"."+question.FieldID)
	}
	slices.Sort(qs.shown)
	qs.shown = slices.Compact(qs.shown)
}
