package poll

import (
	"slices"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/question"
)

// needs is the set of things that a question needs beyond the fields of a list's entries.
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

// usesSubsample reports whether a row with these needs is estimated from the subsample.
// With labels and no classifier it is not: it uses the labelled accounts alone, whose
// posts are read separately.
func (n needs) usesSubsample() bool {
	return n.any(needClassifier) || n&(needPosts|needLabels) == needPosts
}

func needsOfAll(queries ...*query) (n needs) {
	for _, q := range queries {
		if q != nil {
			n |= q.needs
		}
	}
	return n
}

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

// postShare is the share of the questions that need posts. Questions that labels alone
// answer are left out, so that adding one does not change which pages are read.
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
