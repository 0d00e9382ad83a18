package jsonapi

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/valyala/fastjson"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/internal/sitefield"
	"github.com/crawlsample/crawlsample/config"
)

// test is a compiled [config.JSONTest].
type test struct {
	paths   []*path
	is      []string
	matches *regexp.Regexp
}

func compileTest(spec config.JSONTest) (t test, err error) {
	t.is = spec.Is
	if len(spec.Path) == 0 {
		return t, errors.New("needs a path, such as $.name")
	}
	for _, text := range spec.Path {
		p, err := compilePath(text)
		if err != nil {
			return t, err
		}
		t.paths = append(t.paths, p)
	}
	if spec.Matches != "" {
		t.matches, err = regexp.Compile(spec.Matches)
	}
	return t, err
}

// find puts into an empty slice the values other than null of the first path that has any.
func (t *test) find(found []*fastjson.Value, root *fastjson.Value) []*fastjson.Value {
	for k := 0; k < len(t.paths) && len(found) == 0; k++ {
		found = slices.DeleteFunc(t.paths[k].appendAll(found, root), isNull)
	}
	return found
}

func isNull(v *fastjson.Value) bool { return v.Type() == fastjson.TypeNull }

func (t *test) compares() bool { return t.is != nil || t.matches != nil }

// texts returns the scalars among some values and in the arrays among them.
func texts(values []*fastjson.Value) []string {
	var all []string
	for _, v := range values {
		if text, ok := scalar(v); ok {
			all = append(all, text)
		} else {
			all = append(all, texts(v.GetArray())...)
		}
	}
	return all
}

func (t *test) holds(root *fastjson.Value) bool {
	var few [8]*fastjson.Value
	return t.passes(t.find(few[:0], root))
}

func (t *test) passes(found []*fastjson.Value) bool {
	if !t.compares() {
		return slices.ContainsFunc(found, truthy)
	}
	return slices.ContainsFunc(texts(found), func(text string) bool {
		return slices.Contains(t.is, text) || t.matches != nil && t.matches.MatchString(text)
	})
}

// field is a compiled [config.JSONField]. Its Type is Missing if each value decides.
type field struct {
	adapters.FieldSpec
	test
	// length is set for the number of items in an array.
	html, length bool
	// count is set for a number that cannot be negative. Sites write -1 for a hidden one.
	count    bool
	fallback adapters.Value
}

// convertedTypes are the words for a type that also say how to convert a value to it.
var convertedTypes = map[string]string{"html": "text", "length": "number"}

// usualInAPIs adds to [sitefield.Usual].
var usualInAPIs = map[string]string{"date": "time", "bot": "bool", "reply": "bool", "host": "text", "text": "text"}

var jsonTypes = map[fastjson.Type]adapters.Type{
	fastjson.TypeString: adapters.Text, fastjson.TypeNumber: adapters.Number,
	fastjson.TypeTrue: adapters.Bool, fastjson.TypeFalse: adapters.Bool, fastjson.TypeArray: adapters.TextList,
}

// defaultType is the type of a field that states a default and no type.
func defaultType(given *string) string {
	if given == nil {
		return ""
	}
	if _, err := strconv.ParseFloat(*given, 64); err == nil {
		return "number"
	}
	if *given == "true" || *given == "false" {
		return "bool"
	}
	return "text"
}

var emailPath = regexp.MustCompile(`(?i)e[-_]?mail(_?address)?(e?s)?\W*$`)

func compileField(name string, spec config.JSONField) (f field, err error) {
	if f.test, err = compileTest(spec.JSONTest); err != nil {
		return f, err
	}
	kind := cmp.Or(spec.Type, sitefield.Usual[name], usualInAPIs[name], defaultType(spec.Default))
	if f.compares() {
		kind = "bool"
	}
	f.FieldSpec, f.html = adapters.FieldSpec{Name: name, Type: sitefield.Types[cmp.Or(convertedTypes[kind], kind)], ProfileOnly: spec.ProfileOnly}, kind == "html"
	f.count, f.length = sitefield.Usual[name] == "number", kind == "length"
	switch {
	case f.Type == adapters.Missing && kind != "":
		return f, fmt.Errorf("type %q is none of text, html, number, length, bool, time and list", kind)
	case f.Type != adapters.Bool && slices.ContainsFunc(spec.Path, emailPath.MatchString):
		return f, errors.New("e-mail addresses are never kept; ask about them with matches, or type: bool")
	case spec.Default != nil && f.Type == adapters.TextList:
		return f, errors.New("a list takes no default: it is empty where it is absent")
	case spec.Default != nil:
		given := new(fastjson.Arena).NewString(*spec.Default)
		if f.fallback = f.convert(given); f.fallback.Type == adapters.Missing {
			return f, fmt.Errorf("the default %q is no %s", *spec.Default, kind)
		}
	case name == "bio" || name == "name" || f.compares() || f.length || f.Type == adapters.TextList:
		// Sites leave these out when they are empty. Were they missing, a share would
		// be among those who have one.
		f.fallback = adapters.Value{Type: f.Type}
	}
	return f, nil
}

// read gives the field's value, which is missing if it is not of the field's type.
func (f *field) read(root *fastjson.Value) adapters.Value {
	var few [8]*fastjson.Value
	found := f.find(few[:0], root)
	switch {
	case len(found) == 0:
		return f.fallback
	case f.compares():
		return adapters.Value{Type: adapters.Bool, Bool: f.passes(found)}
	case f.Type == adapters.TextList:
		return adapters.Value{Type: adapters.TextList, List: texts(found)}
	}
	return f.convert(found[0])
}

func (f *field) convert(v *fastjson.Value) adapters.Value {
	value, ok := adapters.Value{Type: f.Type}, false
	if f.Type == adapters.Missing {
		value.Type = jsonTypes[v.Type()]
	}
	switch value.Type {
	case adapters.TextList:
		value.List, ok = texts([]*fastjson.Value{v}), true
	case adapters.Text:
		if value.Text, ok = scalar(v); f.html {
			value.Text = htmlText(value.Text)
		}
	case adapters.Number:
		if value.Number, ok = toNumber(v); f.length {
			value.Number, ok = float64(len(v.GetArray())), v.Type() == fastjson.TypeArray
		}
	case adapters.Bool:
		value.Bool, ok = truthy(v), true
	case adapters.Time:
		value.Time, ok = toTime(v)
	}
	if !ok || f.count && value.Number < 0 {
		return adapters.Value{}
	}
	return value
}
