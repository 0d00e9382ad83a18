package report

import (
	"encoding/json"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/textvalue"
	"github.com/crawlsample/crawlsample/poll"
)

// parquetColumn is one column: its type, and how to get a row's value.
type parquetColumn struct {
	name  string
	node  parquet.Node
	value func(row int) parquet.Value
}

func writeParquet(w io.Writer, r *poll.Result) error {
	return writeColumns(w, parquetColumns(r), len(r.Samples))
}

func writeColumns(w io.Writer, columns []parquetColumn, count int) error {
	out := parquet.NewWriter(w, parquetSchema(columns), parquet.Compression(&parquet.Snappy))
	rows := []parquet.Row{make(parquet.Row, len(columns))}
	for row := range count {
		for i, column := range columns {
			value, defined := column.value(row), 1
			if value.IsNull() {
				defined = 0
			}
			rows[0][i] = value.Level(0, defined, i)
		}
		if _, err := out.WriteRows(rows); err != nil {
			return err
		}
	}
	return out.Close()
}

func parquetColumns(r *poll.Result) []parquetColumn {
	samples := r.Samples
	columns := []parquetColumn{
		{columnID, parquet.String(), func(row int) parquet.Value { return parquet.ValueOf(samples[row].ID) }},
		{columnDegree, parquet.Int(64), func(row int) parquet.Value {
			if degreeOf(samples[row]).Type == adapters.Missing {
				return parquet.NullValue()
			}
			return parquet.Int64Value(int64(samples[row].Degree))
		}},
		{columnWeight, parquet.Leaf(parquet.DoubleType), func(row int) parquet.Value { return parquet.DoubleValue(samples[row].Weight) }},
	}
	for _, name := range fieldColumns(r) {
		columns = append(columns, typedColumn(poll.Column{Name: name, At: func(row int) adapters.Value { return samples[row].Fields.Get(name) }}, len(samples)))
	}
	if hasPosts(r) {
		columns = append(columns, parquetColumn{columnPosts, parquet.JSON(), func(row int) parquet.Value { return jsonValue(samples[row].Posts) }})
	}
	return columns
}

func typedColumn(column poll.Column, rows int) parquetColumn {
	node, convert := parquetType(commonType(column, rows))
	return parquetColumn{column.Name, node, func(row int) parquet.Value {
		if v := column.At(row); v.Type != adapters.Missing {
			return convert(v)
		}
		return parquet.NullValue()
	}}
}

// commonType is the type that a column has in all rows, or else text.
func commonType(column poll.Column, rows int) adapters.Type {
	common := adapters.Missing
	for row := range rows {
		switch kind := column.At(row).Type; {
		case kind == adapters.Missing:
		case common == adapters.Missing:
			common = kind
		case kind != common:
			return adapters.Text
		}
	}
	return common
}

func parquetType(kind adapters.Type) (parquet.Node, func(adapters.Value) parquet.Value) {
	switch kind {
	case adapters.Number:
		return parquet.Leaf(parquet.DoubleType), func(v adapters.Value) parquet.Value { return parquet.DoubleValue(v.Number) }
	case adapters.Bool:
		return parquet.Leaf(parquet.BooleanType), func(v adapters.Value) parquet.Value { return parquet.BooleanValue(v.Bool) }
	case adapters.Time:
		return parquet.Timestamp(parquet.Millisecond), func(v adapters.Value) parquet.Value { return parquet.Int64Value(v.Time.UnixMilli()) }
	case adapters.TextList:
		return parquet.JSON(), func(v adapters.Value) parquet.Value { return jsonValue(append([]string{}, v.List...)) }
	default:
		return parquet.String(), func(v adapters.Value) parquet.Value { return parquet.ValueOf(textvalue.Format(v)) }
	}
}

// jsonValue is null for a nil list, and for a date that JSON cannot hold.
func jsonValue[T any](list []T) parquet.Value {
	text, err := json.Marshal(list)
	if list == nil || err != nil {
		return parquet.NullValue()
	}
	return parquet.ByteArrayValue(text)
}

// orderedGroup keeps columns in their order; a parquet.Group sorts them by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

func parquetSchema(columns []parquetColumn) *parquet.Schema {
	group, place := parquet.Group{}, map[string]int{}
	for i, column := range columns {
		group[column.name], place[column.name] = parquet.Optional(column.node), i
	}
	fields := slices.SortedFunc(slices.Values(group.Fields()), func(a, b parquet.Field) int {
		return place[a.Name()] - place[b.Name()]
	})
	return parquet.NewSchema("sample", orderedGroup{group, fields})
}
