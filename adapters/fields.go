package adapters

import (
	"iter"
	"math"
	"time"

	"google.golang.org/protobuf/encoding/protowire"
)

// Type is the type of a field.
type Type uint8

// The types of field. Crawl folders store these numbers.
const (
	Missing Type = iota
	Text
	Number
	Bool
	Time
	TextList
)

// FieldSpec declares one field of a site.
type FieldSpec struct {
	Name string
	Type Type
	// ProfileOnly marks a field that list entries lack although they carry others.
	ProfileOnly bool
}

// Value is a field's value. The zero Value is missing.
type Value struct {
	Type   Type
	Text   string
	Number float64
	Bool   bool
	Time   time.Time
	List   []string
}

// Fields is an account's fields, packed so that a crawl can hold and replay
// millions of them and unpack only those that a question names. Build one with
// [FieldWriter]. A field that is absent is missing.
//
// Each field is its length-prefixed name, a [Type] byte and a length-prefixed value.
type Fields string

// Get returns the named field.
func (f Fields) Get(name string) Value {
	for rest := string(f); rest != ""; {
		var field packedField
		if field, rest = cutField(rest); field.name == name {
			return field.value()
		}
	}
	return Value{}
}

// All yields the fields in the order in which they were written.
func (f Fields) All() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for rest := string(f); rest != ""; {
			var field packedField
			if field, rest = cutField(rest); field.kind == Missing || !yield(field.name, field.value()) {
				return
			}
		}
	}
}

type packedField struct {
	name, body string
	kind       Type
}

func cutField(s string) (field packedField, rest string) {
	if field.name, s = cutText(s); s == "" {
		return packedField{}, ""
	}
	field.kind = Type(s[0])
	field.body, rest = cutText(s[1:])
	return field, rest
}

// cutText splits off one length-prefixed text. Damaged input ends the record.
func cutText(s string) (text, rest string) {
	size, n := protowire.ConsumeVarint([]byte(s[:min(len(s), 10)]))
	if n < 0 || size > uint64(len(s)-n) {
		return "", ""
	}
	return s[n : n+int(size)], s[n+int(size):]
}

func (p packedField) value() Value {
	v := Value{Type: p.kind}
	switch p.kind {
	case Text:
		v.Text = p.body
	case Bool:
		v.Bool = p.body != ""
	case Number:
		bits, _ := protowire.ConsumeFixed64([]byte(p.body))
		v.Number = math.Float64frombits(bits)
	case Time:
		bits, _ := protowire.ConsumeFixed64([]byte(p.body))
		v.Time = time.UnixMilli(int64(bits)).UTC()
	case TextList:
		for rest := p.body; rest != ""; {
			var item string
			item, rest = cutText(rest)
			v.List = append(v.List, item)
		}
	default:
		return Value{}
	}
	return v
}

// FieldWriter builds [Fields]. Its zero value is ready, and its methods chain.
type FieldWriter struct{ buf []byte }

// Set adds a field, unless its value is missing.
func (w *FieldWriter) Set(name string, v Value) *FieldWriter {
	var scratch [8]byte
	body := scratch[:0]
	switch v.Type {
	case Missing:
		return w
	case Text:
		body = []byte(v.Text)
	case Bool:
		if v.Bool {
			body = append(body, 1)
		}
	case Number:
		body = protowire.AppendFixed64(body, math.Float64bits(v.Number))
	case Time:
		body = protowire.AppendFixed64(body, uint64(v.Time.UnixMilli()))
	case TextList:
		for _, item := range v.List {
			body = protowire.AppendString(body, item)
		}
	}
	w.buf = protowire.AppendBytes(append(protowire.AppendString(w.buf, name), byte(v.Type)), body)
	return w
}

// Text adds a text field.
func (w *FieldWriter) Text(name, text string) *FieldWriter {
	return w.Set(name, Value{Type: Text, Text: text})
}

// Number adds a numeric field.
func (w *FieldWriter) Number(name string, number float64) *FieldWriter {
	return w.Set(name, Value{Type: Number, Number: number})
}

// Bool adds a yes-or-no field.
func (w *FieldWriter) Bool(name string, yes bool) *FieldWriter {
	return w.Set(name, Value{Type: Bool, Bool: yes})
}

// Fields returns what was added, and empties the writer for the next account.
func (w *FieldWriter) Fields() Fields {
	fields := Fields(w.buf)
	w.buf = w.buf[:0]
	return fields
}
