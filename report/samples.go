package report

import (
	"encoding/csv"
	"io"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/internal/question"
	"github.com/crawlsample/crawlsample/internal/safetext"
	"github.com/crawlsample/crawlsample/internal/textvalue"
	"github.com/crawlsample/crawlsample/internal/xlsx"
	"github.com/crawlsample/crawlsample/poll"
)

// Format is a kind of file that samples are written in.
type Format string

// The formats of samples.
const (
	CSV       Format = "csv"
	JSONArray Format = "json"
	JSONLines Format = "jsonl"
	Parquet   Format = "parquet"
	XLSX      Format = "xlsx"
)

// IsSheet reports whether people can fill in labels in files of this format.
func (f Format) IsSheet() bool { return f == CSV || f == XLSX }

// FormatOf picks a file's format by its extension.
func FormatOf(path string) (Format, error) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".csv":
		return CSV, nil
	case ".xlsx":
		return XLSX, nil
	case ".json":
		return JSONArray, nil
	case ".jsonl", ".ndjson":
		return JSONLines, nil
	case ".parquet":
		return Parquet, nil
	}
	return "", badinput.Errorf("cannot tell the format of %s; end its name in .csv, .xlsx, .json, .jsonl or .parquet", path)
}

// Samples writes a result's samples, one row each. In CSV and XLSX, a result
// prepared with [poll.Options.Sheet] becomes a sheet for labelling.
func Samples(w io.Writer, r *poll.Result, format Format) error {
	switch format {
	case JSONArray:
		return writeJSON(w, append([]poll.Account{}, r.Samples...), "  ")
	case JSONLines:
		for _, a := range r.Samples {
			if err := writeJSON(w, a, ""); err != nil {
				return err
			}
		}
		return nil
	case Parquet:
		return writeParquet(w, r)
	case XLSX:
		return writeXLSX(w, r)
	default:
		return writeCSV(w, r)
	}
}

// The columns that every sample has, and the one that holds its posts.
const (
	columnID     = "id"
	columnDegree = "degree"
	columnWeight = "weight"
	columnPosts  = "posts"
)

// fieldColumns leaves out a site's field that has the name of a fixed column.
func fieldColumns(r *poll.Result) []string {
	return slices.DeleteFunc(slices.Clone(r.Columns), func(name string) bool {
		return name == columnID || name == columnDegree || name == columnWeight || name == columnPosts && hasPosts(r)
	})
}

func hasPosts(r *poll.Result) bool {
	return slices.ContainsFunc(r.Samples, func(a poll.Account) bool { return a.Posts != nil })
}

// sampleTable lays out the samples. The rows leave out the blank columns, and
// each is valid until the next.
func sampleTable(r *poll.Result) (header []string, rows iter.Seq[[]adapters.Value]) {
	fields, posts, isSheet := fieldColumns(r), hasPosts(r), len(r.BlankColumns) > 0
	header = append([]string{columnID, columnDegree, columnWeight}, fields...)
	if posts {
		header = append(header, columnPosts)
	}
	if r.Where != "" {
		header = append(header, question.FieldDrawnWhere)
	}
	if isSheet {
		header = append(header, question.FieldDrawOrder)
	}
	text := func(s string) adapters.Value { return adapters.Value{Type: adapters.Text, Text: s} }
	number := func(x float64) adapters.Value { return adapters.Value{Type: adapters.Number, Number: x} }
	return append(header, r.BlankColumns...), func(yield func([]adapters.Value) bool) {
		var row []adapters.Value
		for i, a := range r.Samples {
			row = append(row[:0], text(a.ID), degreeOf(a), number(a.Weight))
			for _, name := range fields {
				row = append(row, a.Fields.Get(name))
			}
			if posts {
				row = append(row, text(postsText(a.Posts)))
			}
			if r.Where != "" {
				row = append(row, text(r.Where))
			}
			if isSheet {
				row = append(row, number(float64(i+1)))
			}
			if !yield(row) {
				return
			}
		}
	}
}

func writeCSV(w io.Writer, r *poll.Result) error {
	header, rows := sampleTable(r)
	for i, name := range header {
		header[i] = safetext.Cell(name)
	}
	out := csv.NewWriter(w)
	if err := out.Write(header); err != nil {
		return err
	}
	cells := make([]string, len(header))
	for row := range rows {
		for i, value := range row {
			cells[i] = cell(value)
		}
		if err := out.Write(cells); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

func writeXLSX(w io.Writer, r *poll.Result) error {
	header, rows := sampleTable(r)
	cells := make([]xlsx.Cell, len(header))
	return xlsx.Write(w, header, func(yield func([]xlsx.Cell) bool) {
		for row := range rows {
			for i, value := range row {
				cells[i] = xlsx.Cell{Text: safetext.Lines(textvalue.Format(value)), IsNumber: value.Type == adapters.Number}
			}
			if !yield(cells) {
				return
			}
		}
	})
}

// degreeOf is missing for an account drawn from a frame whose lists were never read.
func degreeOf(a poll.Account) adapters.Value {
	if a.Degree < 0 {
		return adapters.Value{}
	}
	return adapters.Value{Type: adapters.Number, Number: float64(a.Degree)}
}

// cell is empty for a missing value. Only text needs a guard against formulas.
func cell(v adapters.Value) string {
	if v.Type == adapters.Number {
		return textvalue.Format(v)
	}
	return safetext.Cell(textvalue.Format(v))
}

// postsText keeps to the 32,767 characters that Excel allows in a cell, past
// which it would break the row.
func postsText(posts []adapters.Post) string {
	const room, cutMark = 30_000, "\n\n[older posts left out]"
	texts := make([]string, len(posts))
	for i, post := range posts {
		texts[i] = post.Text
	}
	text := strings.Join(texts, "\n\n")
	if len(text) > room {
		text = strings.ToValidUTF8(text[:room], "") + cutMark
	}
	return text
}
