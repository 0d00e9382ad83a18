package question

import (
	"fmt"
	"slices"
	"strings"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/internal/llm"
	"github.com/crawlsample/crawlsample/internal/safetext"
	"github.com/crawlsample/crawlsample/internal/table"
	"github.com/crawlsample/crawlsample/internal/textvalue"
)

// The columns in which a sheet says how it was drawn.
const (
	// FieldWeight undoes unequal chances of being drawn.
	FieldWeight = "weight"
	// FieldDrawnWhere holds the condition under which it was drawn, if there was one.
	FieldDrawnWhere = "drawn_where"
	// FieldDrawOrder numbers the rows from 1, so that their order survives sorting.
	FieldDrawOrder = "draw_order"
)

// fieldHandle names an account whose id a spreadsheet has spoilt.
const fieldHandle = "handle"

// Labels is a filled-in sheet: a random sample of accounts with their true values.
type Labels struct {
	// Rows has each account with at least one label, once.
	Rows []LabelRow
	// Filled and Blank count the sheet's rows that are used and left out.
	Filled, Blank int
	// Weighted is set when the sheet has a column of weights.
	Weighted bool
	// Where is the condition that all rows were drawn under; empty if there was none.
	Where string

	path    string
	sheet   *table.Sheet
	columns map[string]*table.Column
	// shown are the columns that were there before anyone labelled.
	shown []*table.Column
}

// LabelRow is one labelled account.
type LabelRow struct {
	// ID is the account's id, or its handle where a spreadsheet has spoilt the id.
	ID     string
	Degree int
	Weight float64

	// rows are the sheet's rows of this account, one for each time that it was drawn.
	rows []int
}

// ReadLabels reads a sheet. names is given the columns that are no field of the
// site, and returns those that hold labels; others, such as remarks, are ignored.
// blank are those among them that nobody has filled in.
func ReadLabels(path string, site Schema, names func(columns, blank []string) ([]string, error)) (*Labels, error) {
	sheet, err := table.ReadRows(path)
	if err != nil {
		return nil, err
	}
	l := &Labels{path: path, sheet: sheet, columns: map[string]*table.Column{}}
	for _, column := range sheet.Columns {
		l.columns[column.Name] = column
	}
	for _, name := range []string{FieldWeight, FieldDegree, FieldPosts, FieldDrawnWhere, FieldDrawOrder, fieldHandle} {
		for _, column := range sheet.Columns {
			spelling := strings.Replace(strings.ToLower(column.Name), "weights", FieldWeight, 1)
			if l.columns[name] == nil && spelling == name && !site.Has(column.Name) {
				l.columns[name] = column
			}
		}
	}
	var own, blank []string
	for _, column := range sheet.Columns {
		is := func(name string) bool { return l.columns[name] == column }
		switch {
		case is(FieldDrawOrder):
		case site.Has(column.Name) || slices.ContainsFunc([]string{FieldWeight, FieldDegree, FieldPosts, FieldDrawnWhere}, is):
			l.shown = append(l.shown, column)
		default:
			if own = append(own, column.Name); l.isBlank(column.Name) {
				blank = append(blank, column.Name)
			}
		}
	}
	if len(own) == 0 {
		return nil, badinput.Errorf("%s has no column of labels: add one whose name is none of the site's fields (%s)",
			path, strings.Join(site.Names(), ", "))
	}
	used, err := names(own, blank)
	if err != nil {
		return nil, err
	}
	// Where the site has a field of that name, sample's own weights are told by the degree beside them.
	l.Weighted = l.columns[FieldWeight] != nil && (!site.Has(FieldWeight) || l.columns[FieldDegree] != nil)
	return l, l.readRows(used)
}

func (l *Labels) isBlank(name string) bool {
	for row := range l.sheet.Rows() {
		if l.text(name, row) != "" {
			return false
		}
	}
	return true
}

func (l *Labels) errorAt(row int, format string, args ...any) error {
	return badinput.Errorf("%s, line %d: %s", l.path, l.sheet.Line(row), fmt.Sprintf(format, args...))
}

func (l *Labels) readRows(labels []string) error {
	accounts, err := l.accounts()
	if err != nil {
		return err
	}
	sampled, err := l.randomSample(accounts, labels)
	if err != nil {
		return err
	}
	l.Where = l.text(FieldDrawnWhere, accounts[0].rows[0])
	for _, account := range accounts {
		for _, row := range account.rows {
			if l.text(FieldDrawnWhere, row) != l.Where {
				return l.errorAt(row, "the column %s changes, so these rows are not one random sample; keep the sheets apart", FieldDrawnWhere)
			}
		}
		if !slices.ContainsFunc(labels, func(name string) bool { return l.text(name, l.rowWith(name, account)) != "" }) {
			continue
		}
		if err := l.checkAgreement(account, labels); err != nil {
			return err
		}
		if err := l.weigh(&account, sampled); err != nil {
			return err
		}
		l.Rows = append(l.Rows, account)
	}
	if l.Blank += l.sheet.Rows() - l.Filled; len(l.Rows) < 2 {
		return badinput.Errorf("%s has %d rows with a label: fill in the column %s, and save the file as .csv or .xlsx",
			l.path, len(l.Rows), strings.Join(labels, " or "))
	}
	return nil
}

// accounts gathers the rows of each account, labelled or not.
func (l *Labels) accounts() (accounts []LabelRow, err error) {
	padded := table.ArePadded(func(yield func(string) bool) {
		for row := 0; row < l.sheet.Rows() && yield(l.sheet.ID(row)); {
			row++
		}
	})
	position := map[string]int{}
	for row := range l.sheet.Rows() {
		id := safetext.FromCell(l.sheet.ID(row))
		if table.IsRounded(id) || padded && table.IsLong(id) {
			if id = l.text(fieldHandle, row); id == "" {
				return nil, l.errorAt(row, "a spreadsheet has rounded the id to %s; draw the sheet again as .xlsx, with the same seed, and paste the labels into it", l.sheet.ID(row))
			}
		}
		if _, seen := position[id]; !seen {
			position[id], accounts = len(accounts), append(accounts, LabelRow{ID: id, Degree: UnknownDegree})
		}
		account := &accounts[position[id]]
		if degree, _ := l.value(FieldDegree, row, adapters.Number); degree.Type == adapters.Number {
			account.Degree = int(degree.Number)
		}
		account.rows = append(account.rows, row)
	}
	if len(accounts) == 0 {
		return nil, badinput.Errorf("%s has no rows", l.path)
	}
	return accounts, nil
}

// rowWith returns the first of an account's rows that has a column filled in, if any has.
func (l *Labels) rowWith(name string, account LabelRow) int {
	return account.rows[max(0, slices.IndexFunc(account.rows, func(row int) bool { return l.text(name, row) != "" }))]
}

func (l *Labels) checkAgreement(account LabelRow, labels []string) error {
	meaning := func(text string) string {
		if yes, ok := textvalue.Answer(text); ok {
			return fmt.Sprint(yes)
		}
		return text
	}
	for _, name := range labels {
		first := l.rowWith(name, account)
		for _, row := range account.rows {
			if text := l.text(name, row); text != "" && meaning(text) != meaning(l.text(name, first)) {
				return l.errorAt(row, "the id %.80q has %s = %.40q here but %.40q on line %d; keep one of them", account.ID, name, text, l.text(name, first), l.sheet.Line(first))
			}
		}
	}
	return nil
}

// weigh adds up the weights of those of an account's rows that are in the sample.
func (l *Labels) weigh(account *LabelRow, sampled func(row int) bool) error {
	for _, row := range account.rows {
		weight := adapters.Value{Number: 1}
		if l.Weighted {
			if weight, _ = l.value(FieldWeight, row, adapters.Number); weight.Number <= 0 {
				return l.errorAt(row, "the weight %.40q is not plainly a positive number; keep the weights as `sample` wrote them", l.text(FieldWeight, row))
			}
		}
		if sampled(row) {
			account.Weight, l.Filled = account.Weight+weight.Number, l.Filled+1
		}
	}
	return nil
}

// text returns a cell as it was typed; empty if it says that there is no answer.
func (l *Labels) text(name string, row int) string {
	column := l.columns[name]
	if column == nil || column.Value(row).Type == adapters.Missing {
		return ""
	}
	text := strings.TrimSpace(safetext.FromCell(column.Text(row)))
	if slices.Contains([]string{"?", "NA", "N/A", "n/a"}, text) || strings.EqualFold(text, llm.CannotTell) {
		return ""
	}
	return text
}

// value reads a cell as a type, and reports whether it can be.
func (l *Labels) value(name string, row int, as adapters.Type) (adapters.Value, bool) {
	text := l.text(name, row)
	switch {
	case text == "":
		return adapters.Value{}, true
	case as == adapters.Text:
		return adapters.Value{Type: as, Text: text}, true
	case as == adapters.TextList:
		return adapters.Value{Type: as, List: strings.Fields(strings.NewReplacer(",", " ", ";", " ").Replace(text))}, true
	}
	value := l.columns[name].Notation.Parse(text, as)
	return value, value.Type == as
}

// Fits says why a column cannot be read as a type, if it cannot.
func (l *Labels) Fits(name string, as adapters.Type) error {
	spellings := map[string]string{}
	for _, account := range l.Rows {
		row := l.rowWith(name, account)
		text := l.text(name, row)
		if _, ok := l.value(name, row, as); !ok {
			wanted := map[adapters.Type]string{adapters.Bool: "yes or no", adapters.Number: "a number", adapters.Time: "a date"}[as]
			return l.errorAt(row, "%.40q in the column %s is not %s; correct it, or leave the cell empty", text, name, wanted)
		}
		if other, ok := spellings[fold(text)]; ok && other != text && as == adapters.Text {
			return l.errorAt(row, "the column %s has both %.40q and %.40q; keep to one spelling", name, other, text)
		}
		spellings[fold(text)] = text
	}
	return nil
}

// Fields returns an account's labels, in types that [Labels.Fits] has passed.
func (l *Labels) Fields(account LabelRow, types map[string]adapters.Type) adapters.Fields {
	var w adapters.FieldWriter
	for _, column := range l.sheet.Columns {
		if as, ok := types[column.Name]; ok {
			value, _ := l.value(column.Name, l.rowWith(column.Name, account), as)
			w.Set(column.Name, value)
		}
	}
	return w.Fields()
}
