package poll

import (
	"cmp"
	"slices"

	"github.com/crawlsample/crawlsample/internal/badinput"
)

// Change is a figure of a second poll less the same figure of a first.
type Change struct {
	Kind  Kind    `json:"kind"`
	Expr  string  `json:"expr"`
	Name  string  `json:"name,omitempty"`
	Q     float64 `json:"q,omitempty"`
	Per   Per     `json:"per,omitempty"`
	Where string  `json:"where,omitempty"`
	Group string  `json:"group,omitempty"`
	Interval
	// Paired is set when both figures come from the same accounts.
	Paired  bool    `json:"paired"`
	First   Number  `json:"first"`
	Second  Number  `json:"second"`
	Verdict Verdict `json:"verdict"`
	// ModelLabelled is as in a [Row], for either figure.
	ModelLabelled bool `json:"model_labelled,omitempty"`
}

// Compare returns the second result less the first, for the size and the questions that
// both have. Two polls are taken to be independent, unless one is a panel of the other.
func Compare(first, second *Result) ([]Change, error) {
	paired, isPanel := pairedChanges(first, second)
	changes := []Change{}
	for _, b := range second.Estimates {
		// A panel cannot see accounts that joined later, so its size is not compared.
		if b.Kind == KindAvgDegree || b.Kind == KindSize && isPanel || b.Group != "" && b.Kind != KindTop && first.By != second.By {
			continue
		}
		if at := slices.IndexFunc(paired, func(c Change) bool {
			return c.Kind == b.Kind && c.Expr == b.Expr && c.Where == b.Where && b.Group == ""
		}); at >= 0 {
			changes = append(changes, paired[at])
			changes[len(changes)-1].ModelLabelled = b.ModelLabelled
			continue
		}
		at := slices.IndexFunc(first.Estimates, func(a Row) bool {
			return a.Kind == b.Kind && a.Expr == b.Expr && a.Q == b.Q && a.Per == b.Per && a.Where == b.Where && a.Group == b.Group
		})
		if at < 0 || b.Group == GroupOther && b.Kind != KindTop {
			continue
		}
		a := first.Estimates[at]
		changes = append(changes, Change{
			Kind: b.Kind, Expr: b.Expr, Name: cmp.Or(b.Name, a.Name), Q: b.Q, Per: b.Per, Where: b.Where, Group: b.Group,
			Interval: interval(b.estimate().Minus(a.estimate())), First: a.Value, Second: b.Value, ModelLabelled: a.ModelLabelled || b.ModelLabelled,
			// The rows of release 0.1 have no verdict of their own.
			Verdict: cmp.Or(a.Verdict, first.Verdict).worse(cmp.Or(b.Verdict, second.Verdict)),
		})
	}
	if len(changes) == 0 {
		return nil, badinput.Errorf("the two studies have no question in common: ask both the same, with the same --where")
	}
	return changes, nil
}

// pairedChanges returns a panel's changes, in whichever order the studies come.
func pairedChanges(first, second *Result) (changes []Change, isPanel bool) {
	if second.Panel != nil && second.Panel.Of == first.Archived.Listed {
		return second.Panel.Changes, true
	}
	if first.Panel == nil || first.Panel.Of != second.Archived.Listed {
		return nil, false
	}
	for _, c := range first.Panel.Changes {
		c.Interval, c.First, c.Second = Interval{-c.Value, -c.High, -c.Low}, c.Second, c.First
		changes = append(changes, c)
	}
	return changes, true
}
