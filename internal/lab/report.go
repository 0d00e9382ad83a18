package lab

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"html/template"
	"io"
	"strings"

	"github.com/crawlsample/crawlsample/internal/chart"
	"github.com/crawlsample/crawlsample/internal/safetext"
	"github.com/crawlsample/crawlsample/internal/texttable"
)

// Report is all that an experiment found.
type Report struct {
	Title string
	// Notes open the report. In JSON they are the array "notes".
	Notes  []string
	Tables []*Table
}

// WriteText prints the tables for a terminal.
func (r *Report) WriteText(w io.Writer) error {
	lines := append([]string{r.Title}, r.Notes...)
	for _, t := range r.Tables {
		if !t.Long {
			lines = append(append(append(lines, "", t.Title), t.lines()...), t.Notes...)
		}
	}
	for _, line := range lines {
		if _, err := fmt.Fprintln(w, safetext.Line(line)); err != nil {
			return err
		}
	}
	return nil
}

func (t *Table) lines() []string {
	rows := make([][]string, 1+len(t.Rows))
	var right []int
	for i, column := range t.Columns {
		if rows[0] = append(rows[0], column.Title); t.numeric(i) {
			right = append(right, i)
		}
		for k, row := range t.Rows {
			rows[1+k] = append(rows[1+k], row[i].show(column))
		}
	}
	return texttable.Lines(rows, right...)
}

// WriteJSON prints one object that holds each table under its key.
func (r *Report) WriteJSON(w io.Writer) error {
	var report object
	for _, t := range r.Tables {
		rows := make([]object, len(t.Rows))
		for k, row := range t.Rows {
			for i, cell := range row {
				rows[k] = append(rows[k], member{t.Columns[i].Key, cell})
			}
		}
		report = append(report, member{t.Key, rows})
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(append(report, member{"notes", append([]string{}, r.Notes...)}))
}

// MarshalJSON writes a string, a number, or null for an unknown number.
func (c Cell) MarshalJSON() ([]byte, error) {
	switch {
	case !c.isNumber:
		return json.Marshal(c.text)
	case c.unknown():
		return []byte("null"), nil
	}
	return json.Marshal(c.number)
}

// object is a JSON object that keeps the order of its members.
type object []member

type member struct {
	key   string
	value any
}

func (o object) MarshalJSON() ([]byte, error) {
	members := make([][]byte, len(o))
	for i, m := range o {
		single, err := json.Marshal(map[string]any{m.key: m.value})
		if err != nil {
			return nil, err
		}
		members[i] = single[1 : len(single)-1]
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(members, []byte(","))), nil
}

//go:embed report.html
var reportSource string

// WriteHTML writes a self-contained page with the tables and their plots.
func (r *Report) WriteHTML(w io.Writer) error {
	page, err := template.New("report").Funcs(template.FuncMap{
		"numeric": (*Table).numeric,
		"show":    Cell.show,
	}).Parse(reportSource)
	if err != nil {
		return err
	}
	var body strings.Builder
	if err := page.Execute(&body, r); err != nil {
		return err
	}
	return chart.Page(w, r.Title, template.HTML(body.String())) //nolint:gosec // made by html/template
}
