package question

import (
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/expr-lang/expr/types"

	"github.com/crawlsample/crawlsample/adapters"
)

// The names that do not come from [adapters.Fields].
const (
	FieldID     = "id"
	FieldDegree = "degree"
	FieldPosts  = "posts"
)

// Schema says which names an expression may use.
type Schema struct {
	// Fields gives each field's type; [adapters.Missing] where it is not known yet.
	Fields map[string]adapters.Type
	// Posts is set when accounts have posts.
	Posts bool
	// Open admits any other name, as a field that a classifier will give.
	Open bool
	// Owners is set where the subject is no account, but leads to some. See [Schema.Scoped].
	Owners []string
	// Now is the date from which ages are measured where [Account.Read] is zero.
	Now time.Time
}

// SchemaOf returns the schema of a site's own fields.
func SchemaOf(traits adapters.Traits, now time.Time) Schema {
	fields := make(map[string]adapters.Type, len(traits.Fields))
	for _, spec := range traits.Fields {
		fields[spec.Name] = spec.Type
	}
	return Schema{Fields: fields, Posts: traits.Posts, Now: now}
}

// With returns a copy of the schema with more fields. Those it has stay as they are.
func (s Schema) With(more map[string]adapters.Type) Schema {
	fields := make(map[string]adapters.Type, len(s.Fields)+len(more))
	maps.Copy(fields, more)
	maps.Copy(fields, s.Fields)
	s.Fields = fields
	return s
}

// Has reports whether the schema declares a name.
func (s Schema) Has(name string) bool {
	_, ok := s.Fields[name]
	return ok || s.Owners == nil && (name == FieldID || name == FieldDegree) || name == FieldPosts && s.Posts
}

// Names lists the declared names in order.
func (s Schema) Names() []string { return slices.Sorted(maps.Keys(s.env())) }

func (s Schema) env() types.Map {
	env := types.Map{}
	for name, kind := range s.Fields {
		env[name] = types.Any
		if kind != adapters.Missing {
			env[name] = types.TypeOf(native(adapters.Value{Type: kind}))
		}
	}
	if s.Owners == nil {
		env[FieldID], env[FieldDegree] = types.String, types.Int
	}
	if s.Posts {
		env[FieldPosts] = types.TypeOf([]adapters.Post{})
	}
	return env
}

// Want is the kind of answer that an expression must give.
type Want uint8

// The kinds of answer.
const (
	// Condition is true or false.
	Condition Want = iota
	// Quantity is a number; true counts as 1 and false as 0.
	Quantity
	// Category is a text, a number, or true or false.
	Category
	// List is a category, or a list of them.
	List
)

func (w Want) accepts(t reflect.Type) bool {
	switch t {
	case reflect.TypeFor[bool](), reflect.TypeFor[any]():
		return true
	case reflect.TypeFor[int](), reflect.TypeFor[int64](), reflect.TypeFor[float64]():
		return w != Condition
	case reflect.TypeFor[string](), reflect.TypeFor[time.Month](), reflect.TypeFor[time.Weekday]():
		return w >= Category
	case reflect.TypeFor[[]string](), reflect.TypeFor[[]any]():
		return w == List
	}
	return false
}

// mismatch says what an expression gives, what it should, and how to get there.
func (w Want) mismatch(t reflect.Type) string {
	return "gives " + describe(t) + [...]string{
		Condition: `, not true or false; compare it, as in followers > 100 or lang == "en"`,
		Quantity:  ", not a number; use a numeric field, len(text) or age(date)",
		Category:  ", which cannot name a group; use a text, a number or a condition, such as lang, created.Year() or followers > 100",
		List:      ", which has no commonest values; use a text or a list of texts, such as lang, hashtags(posts) or domains(posts)",
	}[w]
}

func describe(t reflect.Type) string {
	switch {
	case t == reflect.TypeFor[time.Time]():
		return "a date"
	case t == reflect.TypeFor[time.Duration]():
		return "a duration"
	case t.Kind() == reflect.String:
		return "text"
	case t.Kind() == reflect.Slice:
		return "a list"
	case t.ConvertibleTo(reflect.TypeFor[float64]()):
		return "a number"
	}
	return "a " + t.String()
}
