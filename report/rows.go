package report

import (
	"encoding/csv"
	"io"
	"strings"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/poll"
)

// Rows writes the weighted sample as [Parquet], or else as [CSV].
func Rows(w io.Writer, f *poll.DataFrame, format Format) error {
	if format == Parquet {
		var columns []parquetColumn
		for _, column := range f.Columns {
			columns = append(columns, typedColumn(column, f.Rows))
		}
		return writeColumns(w, columns, f.Rows)
	}
	out, cells := csv.NewWriter(w), make([]string, len(f.Columns))
	for row := -1; row < f.Rows; row++ {
		for i, column := range f.Columns {
			value := adapters.Value{Type: adapters.Text, Text: column.Name}
			if row >= 0 {
				value = column.At(row)
			}
			if cells[i] = cell(value); value.Type == adapters.Bool {
				cells[i] = strings.ToUpper(cells[i]) // R takes true for text.
			}
		}
		if err := out.Write(cells); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}
