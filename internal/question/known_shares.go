package question

import (
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/internal/table"
	"github.com/crawlsample/crawlsample/internal/textvalue"
)

// ShareRounding is how far from 1 shares that are meant as a whole may add up.
const ShareRounding = 0.011

// KnownShares is the true distribution of a field, or of an expression.
type KnownShares struct {
	Field  string
	Values []string
	// Shares add up to at most 1. The rest belongs to the values that are not listed.
	Shares []float64
}

// Find returns the position of a group's name among the values, or -1. A spreadsheet
// may have changed its case, or the word for true.
func (k KnownShares) Find(name string) int {
	if at := slices.Index(k.Values, name); at >= 0 {
		return at
	}
	return slices.IndexFunc(k.Values, func(value string) bool {
		yes, isAnswer := textvalue.Answer(value)
		return strings.EqualFold(value, name) || isAnswer && name == groupName(yes)
	})
}

// ReadKnownShares reads a table with the columns field, value and share.
func ReadKnownShares(path string) (all []KnownShares, err error) {
	sheet, err := table.ReadRows(path)
	if err != nil {
		return nil, err
	}
	// The reader has taken one of the columns for ids.
	unnamed := 0
	column := func(name string) func(row int) string {
		if at := slices.IndexFunc(sheet.Columns, func(c *table.Column) bool { return strings.EqualFold(c.Name, name) }); at >= 0 {
			return sheet.Columns[at].Text
		}
		unnamed++
		return sheet.ID
	}
	field, value, share := column("field"), column("value"), column("share")
	if unnamed > 1 {
		return nil, badinput.Errorf("%s needs the columns field, value and share, with rows such as lang,de,0.2", path)
	}
	for row := range sheet.Rows() {
		at := slices.IndexFunc(all, func(k KnownShares) bool { return k.Field == field(row) })
		if at < 0 {
			at, all = len(all), append(all, KnownShares{Field: field(row)})
		}
		k := &all[at]
		number, ok := parseShare(share(row))
		switch {
		case !ok:
			return nil, badinput.Errorf("%s, line %d: the share %.40q is not between 0 and 1; write 0.2 or 20%%", path, sheet.Line(row), share(row))
		case slices.Contains(k.Values, value(row)):
			return nil, badinput.Errorf("%s, line %d: %.40q of %.40q is listed twice", path, sheet.Line(row), value(row), k.Field)
		}
		k.Values, k.Shares = append(k.Values, value(row)), append(k.Shares, number)
		if sum := floats.Sum(k.Shares); sum > 1+ShareRounding {
			return nil, badinput.Errorf("%s, line %d: the shares of %.40q add up to %.3g, which is over 1", path, sheet.Line(row), k.Field, sum)
		}
	}
	return all, nil
}

// parseShare takes a comma for a decimal mark, as a share has no thousands.
func parseShare(text string) (float64, bool) {
	digits, percent := strings.CutSuffix(strings.TrimSpace(text), "%")
	share, ok := textvalue.Number(strings.Replace(strings.TrimSpace(digits), ",", ".", 1), textvalue.Plain)
	if percent {
		share /= 100
	}
	return share, ok && share >= 0 && share <= 1
}
