package question

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/internal/safetext"
	"github.com/crawlsample/crawlsample/internal/table"
)

// FieldWeight is the column of a sheet that undoes unequal chances of being drawn.
const FieldWeight = "weight"

// FieldDrawnWhere is the column of a sheet that holds the condition under which
// it was drawn, if there was one.
const FieldDrawnWhere = "drawn_where"

// Labels is a filled-in sheet: a random sample of accounts with their true values.
type Labels struct {
	// Rows has each account with at least one label, once.
	Rows []LabelRow
	// Filled and Blank count the file's rows whose account has and lacks a label.
	Filled, Blank int
	// Weighted is set when the sheet has a column of weights.
	Weighted bool
	// Where is the condition that all rows were drawn under; empty if there was none.
	Where string

	path    string
	sheet   *table.Sheet
	columns map[string]*table.Column
}

// LabelRow is one labelled account.
type LabelRow struct {
	// ID is the account's id, or its handle where a spreadsheet has spoilt the id.
	ID     string
	Degree int
	Weight float64

	row int
}

// ReadLabels reads a sheet. names is given the columns that are no field of the
// site, and returns those that hold labels; others, such as remarks, are ignored.
// blank are those among them that nobody has filled in.
func ReadLabels(path string, site Schema, names func(columns, blank []string) ([]string, error)) (*Labels, error) {
	sheet, err := table.ReadSheet(path, nil)
	if err != nil {
		return nil, err
	}
	l := &Labels{path: path, sheet: sheet, columns: map[string]*table.Column{}}
	var own, blank []string
	for _, column := range sheet.Columns {
		l.columns[column.Name] = column
		if site.Has(column.Name) || slices.Contains([]string{FieldWeight, FieldPosts, FieldDrawnWhere}, column.Name) {
			continue
		}
		if own = append(own, column.Name); l.isBlank(column.Name) {
			blank = append(blank, column.Name)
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

func (l *Labels) readRows(labels []string) error {
	rounded := l.idsAreRounded()
	for row := range l.sheet.Rows() {
		if !slices.ContainsFunc(labels, func(name string) bool { return l.text(name, row) != "" }) {
			l.Blank += l.sheet.Repeats(row)
			continue
		}
		labelled, err := l.readRow(row, rounded)
		if err != nil {
			return badinput.Errorf("%s, line %d: %w", l.path, l.sheet.Line(row), err)
		}
		where := l.text(FieldDrawnWhere, row)
		if len(l.Rows) > 0 && where != l.Where {
			return badinput.Errorf("%s, line %d: the column %s changes, so these rows are not one random sample; keep the sheets apart",
				l.path, l.sheet.Line(row), FieldDrawnWhere)
		}
		l.Where = where
		l.Rows, l.Filled = append(l.Rows, labelled), l.Filled+l.sheet.Repeats(row)
	}
	if len(l.Rows) < 2 {
		return badinput.Errorf("%s has %d rows with a label: fill in the column %s, and save the file as CSV",
			l.path, len(l.Rows), strings.Join(labels, " or "))
	}
	return nil
}

// A spreadsheet keeps 15 digits of a number, and saves it in one of these forms.
var (
	scientific = regexp.MustCompile(`^\d([.,]\d+)?E\+\d+$`)
	longNumber = regexp.MustCompile(`^\d{16,}$`)
)

// idsAreRounded reports whether all the long numbers among the ids end in zeros.
func (l *Labels) idsAreRounded() bool {
	for row := range l.sheet.Rows() {
		if id := l.sheet.ID(row); longNumber.MatchString(id) && strings.Trim(id[15:], "0") != "" {
			return false
		}
	}
	return true
}

func (l *Labels) readRow(row int, rounded bool) (LabelRow, error) {
	labelled := LabelRow{ID: safetext.FromCell(l.sheet.ID(row)), Degree: UnknownDegree, Weight: 1, row: row}
	if id := labelled.ID; scientific.MatchString(id) || rounded && longNumber.MatchString(id) {
		if labelled.ID = l.text("handle", row); labelled.ID == "" {
			return labelled, fmt.Errorf("a spreadsheet has rounded the id to %s; import the column of ids as text, and paste the labels beside it", id)
		}
	}
	if degree, ok := l.value(FieldDegree, row, adapters.Number); ok && degree.Type == adapters.Number {
		labelled.Degree = int(degree.Number)
	}
	if l.Weighted {
		weight, _ := l.value(FieldWeight, row, adapters.Number)
		if labelled.Weight = weight.Number; labelled.Weight <= 0 {
			return labelled, fmt.Errorf("the weight %.40q is not a positive number; keep the weights as `sample` wrote them", l.text(FieldWeight, row))
		}
	}
	labelled.Weight *= float64(l.sheet.Repeats(row))
	return labelled, nil
}

// text returns a cell as it was typed; empty if it says that there is no answer.
func (l *Labels) text(name string, row int) string {
	column := l.columns[name]
	if column == nil || column.Value(row).Type == adapters.Missing {
		return ""
	}
	text := strings.TrimSpace(safetext.FromCell(column.Text(row)))
	if slices.Contains([]string{"?", "NA", "N/A", "n/a"}, text) {
		return ""
	}
	return text
}

// yesOrNo includes what spreadsheets in several languages make of true and false.
var yesOrNo = map[string]bool{
	"1": true, "1.0": true, "true": true, "t": true, "yes": true, "y": true,
	"0": false, "0.0": false, "false": false, "f": false, "no": false, "n": false,
	"wahr": true, "vrai": true, "verdadero": true, "verdadeiro": true, "vero": true, "waar": true,
	"falsch": false, "faux": false, "falso": false, "onwaar": false,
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
	case as == adapters.Bool:
		yes, ok := yesOrNo[strings.ToLower(text)]
		return adapters.Value{Type: as, Bool: yes}, ok
	case as == l.columns[name].Type:
		return l.columns[name].Value(row), true
	case as == adapters.Number: // The column has other cells, such as "?".
		return number(text)
	}
	return adapters.Value{}, false
}

func number(text string) (adapters.Value, bool) {
	x, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	if err != nil || finite(x) == nil {
		return adapters.Value{}, false
	}
	return adapters.Value{Type: adapters.Number, Number: x}, true
}

// Fits says why a column cannot be read as a type, if it cannot.
func (l *Labels) Fits(name string, as adapters.Type) error {
	spellings := map[string]string{}
	for _, labelled := range l.Rows {
		text, line := l.text(name, labelled.row), l.sheet.Line(labelled.row)
		if _, ok := l.value(name, labelled.row, as); !ok {
			wanted := map[adapters.Type]string{adapters.Bool: "yes or no", adapters.Number: "a number", adapters.Time: "a date"}[as]
			return badinput.Errorf("%s, line %d: %.40q in the column %s is not %s; correct it, or leave the cell empty", l.path, line, text, name, wanted)
		}
		if other, ok := spellings[fold(text)]; ok && other != text && as == adapters.Text {
			return badinput.Errorf("%s, line %d: the column %s has both %.40q and %.40q; keep to one spelling", l.path, line, name, other, text)
		}
		spellings[fold(text)] = text
	}
	return nil
}

// Fields returns a row's labels, in types that [Labels.Fits] has passed.
func (l *Labels) Fields(row LabelRow, types map[string]adapters.Type) adapters.Fields {
	var w adapters.FieldWriter
	for _, column := range l.sheet.Columns {
		if as, ok := types[column.Name]; ok {
			value, _ := l.value(column.Name, row.row, as)
			w.Set(column.Name, value)
		}
	}
	return w.Fields()
}
