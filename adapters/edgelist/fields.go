package edgelist

import (
	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/packed"
)

// Column is one field of every node.
type Column struct {
	Name string
	Type adapters.Type
	// Value is called once for each node, by [New].
	Value func(node int32) adapters.Value
}

// Numbers makes a numeric column with a value for each node.
func Numbers[N int | int32 | float64](name string, values []N) Column {
	return Column{name, adapters.Number, func(node int32) adapters.Value {
		return adapters.Value{Type: adapters.Number, Number: float64(values[node])}
	}}
}

// Indicator makes a numeric column that is 1 where a node is marked, else 0.
func Indicator(name string, marked []bool) Column {
	return Column{name, adapters.Number, func(node int32) adapters.Value {
		value := adapters.Value{Type: adapters.Number}
		if marked[node] {
			value.Number = 1
		}
		return value
	}}
}

// fieldStore holds each distinct record of fields once.
type fieldStore struct {
	specs    []adapters.FieldSpec
	records  packed.Set
	recordOf []int32
}

func packFields(nodes int, columns []Column) *fieldStore {
	store := new(fieldStore)
	if len(columns) == 0 {
		return store
	}
	for _, c := range columns {
		store.specs = append(store.specs, adapters.FieldSpec{Name: c.Name, Type: c.Type})
	}
	store.recordOf = make([]int32, nodes)
	var w adapters.FieldWriter
	var record []byte
	for node := range int32(nodes) {
		for _, c := range columns {
			w.Set(c.Name, c.Value(node))
		}
		record = append(record[:0], w.Fields()...)
		store.recordOf[node] = int32(store.records.Add(record))
	}
	return store
}

func (f *fieldStore) of(node int32) adapters.Fields {
	if f.recordOf == nil {
		return ""
	}
	return adapters.Fields(f.records.At(int(f.recordOf[node])))
}
