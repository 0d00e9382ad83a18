package jsonapi

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/theory/jsonpath"
	"github.com/valyala/fastjson"
)

func distinct(t *testing.T, values []any) []string {
	texts := make([]string, len(values))
	for k, v := range values {
		text, err := json.Marshal(v)
		if err != nil {
			t.Skip(err)
		}
		texts[k] = string(text)
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

// FuzzPath compares our selection with the library's own.
func FuzzPath(f *testing.F) {
	const document = `{"a":[{"b":1,"c":"x"},{"b":2,"c":null,"d":{"b":[3,4]}}],"0":"key","e-f":true,"n":2}`
	for _, text := range []string{
		"$", "$.a", "$.a['0']", "$['0']", "$[0]", "$['e-f']", "$.a[-1].c", "$.a[*].b", "$.*", "$..b", "$..[0]", "$..*..b", "$.a[::-1].b",
		"$.a[0,1]['b','c']", "$.a[?@.b > 1]", "$.a[?@.b == $.n].c", "$.a[?match(@.c, 'x')]", "$.absent.b",
	} {
		f.Add(text, document)
	}
	f.Fuzz(func(t *testing.T, text, document string) {
		p, err := compilePath(text)
		root, unparsed := fastjson.Parse(document)
		if err != nil || unparsed != nil || hasRepeatedKey(root) || strings.Count(text, "..") > 3 {
			return
		}
		var got []any
		for _, v := range p.appendAll(nil, root) {
			got = append(got, plain(v))
		}
		if got, want := distinct(t, got), distinct(t, jsonpath.MustParse(text).Select(plain(root))); !slices.Equal(got, want) {
			t.Errorf("%s selects %v, want %v", text, got, want)
		}
	})
}

func hasRepeatedKey(v *fastjson.Value) bool {
	object, isObject := plain(v).(map[string]any)
	return isObject && len(object) != v.GetObject().Len() || slices.ContainsFunc(children(v), hasRepeatedKey)
}

func FuzzTemplate(f *testing.F) {
	f.Add("a/../b?c=d&e#f")
	f.Add("{ref}@evil.example")
	base, _ := url.Parse("https://api.example/v1?key=1")
	pattern, _ := compileTemplate(base, "/u/{id}/x?q={id}&r={ref}", "{id}", "{ref}")
	f.Fuzz(func(t *testing.T, id string) {
		got, err := url.Parse(pattern.expand("{id}", id).expand("{ref}", "r").String())
		if err != nil {
			t.Fatal(err)
		}
		want := url.Values{"key": {"1"}, "q": {id}, "r": {"r"}}
		if got.Host != base.Host || got.Path != "/v1/u/"+id+"/x" || strings.Count(got.EscapedPath(), "/") != 4 || got.Query().Encode() != want.Encode() {
			t.Errorf("the id %q gives %s", id, got)
		}
	})
}

func FuzzValues(f *testing.F) {
	for _, value := range []string{`"<p>a<br>b &amp; <script>c"`, `1e999`, `-1`, `"2024-03-01"`, `"\ud800"`, `NaN`, `[{}]`, `1e18`} {
		f.Add(value)
	}
	f.Fuzz(func(t *testing.T, document string) {
		v, err := fastjson.Parse(document)
		if err != nil {
			return
		}
		if text := htmlText(Text(v)); !utf8.ValidString(text) {
			t.Errorf("the text %q is not UTF-8", text)
		}
		if when, ok := toTime(v); ok && (when.Year() > 10000 || when.Year() < -2000) || toCount(v) < -1 {
			t.Errorf("the time is %v and the count %d", when, toCount(v))
		}
	})
}
