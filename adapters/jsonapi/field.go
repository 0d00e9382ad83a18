package jsonapi

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/valyala/fastjson"

	"github.com/crawlsample/crawlsample/adapters"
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

// find returns the first value that is not null, and the path that has it.
func (t *test) find(root *fastjson.Value) (*fastjson.Value, *path) {
	for _, p := range t.paths {
		if v := p.first(root); v != nil {
			return v, p
		}
	}
	return nil, nil
}

func (t *test) compares() bool { return t.is != nil || t.matches != nil }

// texts returns the scalars that the path selects, and those of selected arrays.
func (t *test) texts(root *fastjson.Value) []string {
	_, p := t.find(root)
	var texts []string
	for _, v := range p.appendAll(nil, root) {
		for _, item := range append([]*fastjson.Value{v}, v.GetArray()...) {
			if text, ok := scalar(item); ok {
				texts = append(texts, text)
			}
		}
	}
	return texts
}

func (t *test) holds(root *fastjson.Value) bool {
	if !t.compares() {
		_, p := t.find(root)
		return slices.ContainsFunc(p.appendAll(nil, root), truthy)
	}
	return slices.ContainsFunc(t.texts(root), func(text string) bool {
		return slices.Contains(t.is, text) || t.matches != nil && t.matches.MatchString(text)
	})
}

// field is a compiled [config.JSONField].
type field struct {
	adapters.FieldSpec
	test
	html     bool
	fallback adapters.Value
}

var fieldTypes = map[string]adapters.Type{
	"text": adapters.Text, "html": adapters.Text, "number": adapters.Number,
	"bool": adapters.Bool, "time": adapters.Time, "list": adapters.TextList,
}

var commonTypes = map[string]string{
	"followers": "number", "following": "number", "post_count": "number",
	"created": "time", "last_post": "time", "date": "time", "bot": "bool", "reply": "bool",
}

var emailPath = regexp.MustCompile(`(?i)e[-_]?mail(_?address)?(e?s)?\W*$`)

func compileField(name string, spec config.JSONField) (f field, err error) {
	if f.test, err = compileTest(spec.JSONTest); err != nil {
		return f, err
	}
	kind := cmp.Or(spec.Type, commonTypes[name], "text")
	if f.compares() {
		kind = "bool"
	}
	f.FieldSpec, f.html = adapters.FieldSpec{Name: name, Type: fieldTypes[kind], ProfileOnly: spec.ProfileOnly}, kind == "html"
	switch {
	case f.Type == adapters.Missing:
		return f, fmt.Errorf("type %q is none of text, html, number, bool, time and list", kind)
	case f.Type != adapters.Bool && slices.ContainsFunc(spec.Path, emailPath.MatchString):
		return f, errors.New("e-mail addresses are never kept; ask about them with matches, or type: bool")
	case spec.Default != nil:
		given := new(fastjson.Arena).NewString(*spec.Default)
		if f.fallback = f.convert(given); f.fallback.Type == adapters.Missing {
			return f, fmt.Errorf("the default %q is no %s", *spec.Default, kind)
		}
	case name == "bio" || name == "name" || f.compares() || f.Type == adapters.TextList:
		// Sites leave these out when they are empty. Were they missing, a share would
		// be among those who have one.
		f.fallback = adapters.Value{Type: f.Type}
	}
	return f, nil
}

// read gives the field's value, which is missing if it is not of the field's type.
func (f *field) read(root *fastjson.Value) adapters.Value {
	v, _ := f.find(root)
	switch {
	case v == nil:
		return f.fallback
	case f.compares():
		return adapters.Value{Type: adapters.Bool, Bool: f.holds(root)}
	case f.Type == adapters.TextList:
		return adapters.Value{Type: adapters.TextList, List: f.texts(root)}
	}
	return f.convert(v)
}

func (f *field) convert(v *fastjson.Value) adapters.Value {
	value, ok := adapters.Value{Type: f.Type}, false
	switch f.Type {
	case adapters.Text:
		if value.Text, ok = scalar(v); f.html {
			value.Text = htmlText(value.Text)
		}
	case adapters.Number:
		value.Number, ok = toNumber(v)
	case adapters.Bool:
		value.Bool, ok = truthy(v), true
	case adapters.Time:
		value.Time, ok = toTime(v)
	}
	if !ok {
		return adapters.Value{}
	}
	return value
}
