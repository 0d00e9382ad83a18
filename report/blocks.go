package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crawlsample/crawlsample/poll"
)

// This file sorts a result's rows into the tables that the terminal and the page both show.

// block is estimates that belong on one axis.
type block struct {
	// Sort is a word for what it shows, from which a figure gets its name.
	Sort, Title string
	Kind        poll.Kind
	Lines       []line
	// Reference is a value to compare them with; unknown if there is none.
	Reference poll.Number
}

// ModelLabelled reports whether any of the estimates takes a model's answers as true.
func (b block) ModelLabelled() bool {
	return slices.ContainsFunc(b.Lines, func(l line) bool { return strings.HasPrefix(l.Caveat, modelLabelled) })
}

// The sorts of block and figure.
const (
	sortAnswers     = "answers"
	sortQuantiles   = "quantiles"
	sortTop         = "top"
	sortGroups      = "groups"
	sortTrend       = "trend"
	sortSizes       = "sizes"
	sortDifferences = "differences"
	sortChanges     = "changes"
	sortAccuracy    = "accuracy"
	sortSettling    = "settling"
	sortWalkers     = "walkers"
	sortDegrees     = "degrees"
)

// blocks keeps blocks in the order in which they got their first line.
type blocks []block

func (all *blocks) add(b block, l line) {
	at := slices.IndexFunc(*all, func(other block) bool { return other.Sort == b.Sort && other.Title == b.Title && other.Kind == b.Kind })
	if at < 0 {
		at, *all = len(*all), append(*all, b)
	}
	(*all)[at].Lines = append((*all)[at].Lines, l)
}

// overall returns the single figures that are about no group: shares, means and sizes.
func overall(r *poll.Result) []poll.Row {
	return slices.DeleteFunc(slices.Clone(r.Estimates), func(row poll.Row) bool {
		return row.Group != "" || row.Kind == poll.KindQuantile || row.Kind == poll.KindTop
	})
}

// pooled finds an estimate outside the groups.
func pooled(r *poll.Result, of poll.Row) poll.Row {
	at := slices.IndexFunc(r.Estimates, func(row poll.Row) bool {
		return row.Kind == of.Kind && row.Expr == of.Expr && row.Q == of.Q && row.Group == ""
	})
	if at < 0 {
		return poll.Row{Interval: poll.Interval{Value: poll.Unknown(), Low: poll.Unknown(), High: poll.Unknown()}}
	}
	return r.Estimates[at]
}

// distributions are the quantiles and the commonest values.
func distributions(r *poll.Result) (all blocks) {
	for _, row := range r.Estimates {
		l, name := lineOf(r, row), nameOf(r, row.Kind, row.Expr)
		b := block{Kind: row.Kind, Reference: poll.Unknown()}
		switch {
		case row.Kind == poll.KindTop:
			b.Reference = 0
			b.Sort, b.Title, l.Label = sortTop, cmp.Or(name, "The commonest values of "+row.Expr), cmp.Or(row.Group, "(none)")
		case row.Kind == poll.KindQuantile && row.Group == "":
			b.Sort, b.Title, l.Label = sortQuantiles, cmp.Or(name, "Quantiles of "+row.Expr), level(row.Q)
		default:
			continue
		}
		all.add(b, l)
	}
	return all
}

// breakdowns give each quantity by group, and then the groups' sizes.
func breakdowns(r *poll.Result) (all blocks) {
	by := groupingInWords(r)
	for _, row := range r.Estimates {
		if row.Group == "" || row.Kind == poll.KindTop {
			continue
		}
		b := block{Sort: sortGroups, Title: label(r, row) + " · by " + by, Kind: row.Kind, Reference: pooled(r, row).Value}
		if row.Kind == poll.KindSize {
			b.Sort, b.Title, b.Reference = sortSizes, "Number of "+counted(r, row.Per)+" · by "+by, 0
		} else if r.Trend {
			b.Sort = sortTrend
		}
		l := lineOf(r, row)
		l.Label = row.Group
		all.add(b, l)
	}
	return all
}

// differences are shown with --versus, or where there is only one pair of groups.
// Those of every pair are too many, unless every is set.
func differences(r *poll.Result, every bool) (all blocks) {
	for _, d := range r.Differences {
		if first := r.Differences[0]; !every && r.Versus == "" && (d.Group != first.Group || d.Versus != first.Versus) {
			return nil
		}
		l := differenceLine(d.Group+" minus "+d.Versus, d.Kind, d.Interval, d.Verdict)
		if slices.ContainsFunc(r.Estimates, func(row poll.Row) bool { return row.ModelLabelled && row.Expr == d.Expr && row.Group == d.Group }) {
			l.markModelLabelled()
		}
		all.add(block{Sort: sortDifferences, Title: label(r, poll.Row{Kind: d.Kind, Expr: d.Expr}) + " · differences", Kind: d.Kind}, l)
	}
	return all
}

// changes are a panel's, with a block for each question.
func changes(r *poll.Result) (all blocks) {
	for _, c := range cmp.Or(r.Panel, &poll.Panel{}).Changes {
		row := poll.Row{Kind: c.Kind, Expr: c.Expr, Q: c.Q, Per: c.Per, Where: c.Where, Group: c.Group}
		s := scaleOf(c.Kind, c.Interval)
		l := differenceLine(cmp.Or(c.Group, "all")+": "+s.number(c.First)+" → "+s.number(c.Second), c.Kind, c.Interval, c.Verdict)
		if pooled(r, row).ModelLabelled {
			l.markModelLabelled()
		}
		all.add(block{Sort: sortChanges, Title: label(r, row) + " · change since " + dates(r.Panel.First), Kind: c.Kind}, l)
	}
	return all
}

// matrix is a classifier's confusion matrix, with each class's precision and recall.
type matrix struct {
	Title string
	// Rows begin with the heading. Precision and recall follow their first Width cells.
	Rows  [][]string
	Width int
}

func matrices(r *poll.Result) (all []matrix) {
	for _, a := range cmp.Or(r.Labels, &poll.Labelled{}).Accuracy {
		m := matrix{Width: 1 + len(a.Classes), Title: agreementNote(r, a), Rows: [][]string{{"label \\ model"}}}
		for _, class := range a.Classes {
			m.Rows[0] = append(m.Rows[0], class.Name)
			row := []string{class.Name}
			for _, share := range class.Confusion {
				row = append(row, sprintf("%.1f%%", 100*float64(share)))
			}
			if class.Name != poll.GroupMissing {
				m.Rows = append(m.Rows, append(row, withInterval(poll.KindFraction, class.Precision), withInterval(poll.KindFraction, class.Recall)))
			}
		}
		m.Rows[0] = append(m.Rows[0], "precision", "recall")
		all = append(all, m)
	}
	return all
}

func agreementNote(r *poll.Result, a poll.Accuracy) string {
	return sprintf("On %s the model agrees with the labels for %s of the %s.", fieldInWords(r, a.Field), withInterval(poll.KindFraction, a.Agreement), unit(r))
}
