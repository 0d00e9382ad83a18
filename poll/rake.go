package poll

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/crawlsample/crawlsample/estimators/weights"
	"github.com/crawlsample/crawlsample/internal/question"
)

const flagRake = "--rake"

// margin is the known distribution of an expression over an account's own fields.
type margin struct {
	*query
	question.KnownShares
}

func (qs *queries) readMargins(path string) error {
	all, err := question.ReadKnownShares(path)
	if err != nil {
		return err
	}
	fields := qs.site
	fields.Posts = false
	for _, known := range all {
		q := &query{flag: flagRake, source: known.Field, want: question.Category}
		if q.expr, err = question.Compile(q.source, q.want, fields); err != nil {
			return fmt.Errorf("%s: the field %w", path, err)
		}
		qs.base |= qs.needsOfFields(q.expr.Names(), false)
		qs.margins = append(qs.margins, margin{q, known})
	}
	return nil
}

// raked returns a table of accounts with its weights calibrated, if that is asked for.
func (d *dataset) raked(from *table) *table {
	if len(d.queries.margins) == 0 || from.size == 0 {
		return from
	}
	raked, margins := *from, []weights.Margin{}
	for _, m := range d.queries.margins {
		fitted, trouble := m.classify(from)
		margins, raked.troubles = append(margins, fitted), append(raked.troubles, trouble...)
	}
	var fitted bool
	if raked.sample, fitted = from.sample.Rake(margins); !fitted {
		raked.troubles = append(raked.troubles, Warning{
			"No weights give the sample all the shares of --rake at once.", "The fields overlap, and their shares contradict each other.",
			"Check the shares, or rake on fewer fields.",
		})
	}
	return &raked
}

// classify puts each account into one of the margin's categories. An extra, last one holds
// the values that the file does not list, if the file's shares add up to less than 1.
func (m margin) classify(from *table) (weights.Margin, []Warning) {
	// negligible is a share that rounding or a rare value can leave unexplained.
	const negligible = 0.02
	rest := max(0, 1-floats.Sum(m.Shares))
	fitted := weights.Margin{Shares: append(slices.Clone(m.Shares), rest), Of: make([]int, from.size)}
	seen, unlisted, categories := make([]bool, len(fitted.Shares)), map[string]float64{}, map[string]int{}
	for i, value := range from.groups([]*query{m.query}) {
		category, met := categories[value]
		if !met {
			category = m.Find(value)
			categories[value] = category
		}
		switch {
		case category >= 0:
		case value == GroupMissing:
			fitted.Of[i] = weights.NoCategory
			continue
		default:
			category, unlisted[value] = len(m.Values), unlisted[value]+from.sample.Full[i]
		}
		if fitted.Of[i], seen[category] = category, true; category == len(m.Values) && rest < question.ShareRounding {
			fitted.Of[i] = weights.NoCategory
		}
	}
	var absent []string
	lacking := 0.0
	for category, share := range fitted.Shares {
		if !seen[category] && share > 0 {
			absent, lacking = append(absent, append(slices.Clip(m.Values), "any other value")[category]), lacking+share
		}
	}
	others := cmp.Or(joinWords(largestFirst(unlisted), "and"), "no other")
	switch stray := floats.Sum(slices.Collect(maps.Values(unlisted))) / floats.Sum(from.sample.Full); {
	case lacking > negligible:
		return fitted, []Warning{{
			fmt.Sprintf("--rake gives %.0f%% to %s of %s, which no account of the sample has; it has %s.", 100*lacking, joinWords(absent, "and"), m.source, others),
			"The weights cannot be calibrated to that.", "Spell the values as --by shows them, leave out rare ones, or give a larger --budget.",
		}}
	case rest < question.ShareRounding && stray > negligible:
		return fitted, []Warning{{
			fmt.Sprintf("The shares of %s in --rake add up to 1, but %.0f%% of the accounts have other values: %s.", m.source, 100*stray, others),
			"The weights cannot be calibrated to that.", "List those values too, or give shares that leave room for them.",
		}}
	}
	return fitted, nil
}

func (qs *queries) rakedFields() (fields []string) {
	for _, m := range qs.margins {
		fields = append(fields, strings.TrimSpace(m.source))
	}
	return fields
}
