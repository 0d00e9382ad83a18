package report

import (
	"encoding/json"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/poll"
)

// parquetColumn is one column: its type, and how to get it from a sample.
type parquetColumn struct {
	name  string
	node  parquet.Node
	value func(poll.Account) parquet.Value
}

func writeParquet(w io.Writer, r *poll.Result) error {
	columns := parquetColumns(r)
	out := parquet.NewWriter(w, parquetSchema(columns), parquet.Compression(&parquet.Snappy))
	rows := []parquet.Row{make(parquet.Row, len(columns))}
	for _, a := range r.Samples {
		for i, column := range columns {
			value, defined := column.value(a), 1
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
	columns := []parquetColumn{
		{columnID, parquet.String(), func(a poll.Account) parquet.Value { return parquet.ValueOf(a.ID) }},
		{columnDegree, parquet.Int(64), func(a poll.Account) parquet.Value {
			if degreeOf(a).Type == adapters.Missing {
				return parquet.NullValue()
			}
			return parquet.Int64Value(int64(a.Degree))
		}},
		{columnWeight, parquet.Leaf(parquet.DoubleType), func(a poll.Account) parquet.Value { return parquet.DoubleValue(a.Weight) }},
	}
	for _, name := range fieldColumns(r) {
		node, convert := parquetType(commonType(r.Samples, name))
		columns = append(columns, parquetColumn{name, node, func(a poll.Account) parquet.Value {
			if v := a.Fields.Get(name); v.Type != adapters.Missing {
				return convert(v)
			}
			return parquet.NullValue()
		}})
	}
	if hasPosts(r) {
		columns = append(columns, parquetColumn{columnPosts, parquet.JSON(), func(a poll.Account) parquet.Value { return jsonValue(a.Posts) }})
	}
	return columns
}

// commonType is the type that a field has in all samples, or else text.
func commonType(samples []poll.Account, name string) adapters.Type {
	common := adapters.Missing
	for _, a := range samples {
		switch kind := a.Fields.Get(name).Type; {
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
		return parquet.String(), func(v adapters.Value) parquet.Value { return parquet.ValueOf(valueText(v)) }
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
