package jsonapi

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/theory/jsonpath"
	"github.com/theory/jsonpath/spec"
	"github.com/valyala/fastjson"
)

// path is a compiled JSONPath. The library parses it and judges its filters.
// Selecting is done here, on the parsed reply, which keeps the document's order
// and a 64-bit id's digits, and builds no maps.
type path struct {
	text     string
	segments []*spec.Segment
	// keys are the plain names that begin the path, and are all of most paths.
	keys []string
	// rooted is set when a filter may refer to the root.
	rooted bool
}

// longestPath also bounds how deep a path's filters nest.
const longestPath = 1000

func compilePath(text string) (*path, error) {
	if len(text) > longestPath {
		return nil, fmt.Errorf("a path may have at most %d characters", longestPath)
	}
	parsed, err := jsonpath.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%q is not a JSONPath such as $.user.name or $['user-name'] (%w)", text, err)
	}
	p := &path{text: text, segments: parsed.Query().Segments(), rooted: strings.Count(text, "$") > 1}
	for _, segment := range p.segments {
		name, ok := segment.Selectors()[0].(spec.Name)
		if !ok || len(segment.Selectors()) > 1 || segment.IsDescendant() {
			break
		}
		p.keys = append(p.keys, string(name))
	}
	return p, nil
}

// holder returns the longest beginning of the path that selects at most one
// value: $.data for $.data[*].user, and the path itself if it has no wildcard.
func (p *path) holder() *path {
	for k := len(p.keys); k < len(p.segments); k++ {
		if spec.Query(true, p.segments[:k+1]...).Singular() == nil {
			return &path{segments: p.segments[:k], keys: p.keys}
		}
	}
	return p
}

// first returns the first selected value that is not null, or nil.
func (p *path) first(root *fastjson.Value) *fastjson.Value {
	var few [4]*fastjson.Value
	for _, v := range p.appendAll(few[:0], root) {
		if !isNull(v) {
			return v
		}
	}
	return nil
}

// appendAll appends the selected values.
func (p *path) appendAll(found []*fastjson.Value, root *fastjson.Value) []*fastjson.Value {
	if p == nil {
		return found
	}
	v := root
	for _, key := range p.keys {
		v = member(v, key)
	}
	if v == nil {
		return found
	}
	from := len(found)
	found = append(found, v)
	var plainRoot any
	if p.rooted {
		plainRoot = plain(root)
	}
	// Each segment appends what it selects, which then replaces what it selected from.
	for _, segment := range p.segments[len(p.keys):] {
		if segment.IsDescendant() {
			found = append(found[:from], withDescendants(nil, slices.Clone(found[from:]), map[*fastjson.Value]bool{})...)
		}
		to := len(found)
		for k := from; k < to; k++ {
			for _, selector := range segment.Selectors() {
				found = appendSelected(found, selector, found[k], plainRoot)
			}
		}
		found = append(found[:from], found[to:]...)
	}
	return found
}

// withDescendants takes each value once, so that a path such as $..a..b does
// not multiply the work by the reply's depth.
func withDescendants(all, values []*fastjson.Value, seen map[*fastjson.Value]bool) []*fastjson.Value {
	for _, v := range values {
		if inner := children(v); len(inner) > 0 && !seen[v] {
			seen[v] = true
			all = withDescendants(append(all, v), inner, seen)
		}
	}
	return all
}

func appendSelected(found []*fastjson.Value, selector spec.Selector, v *fastjson.Value, root any) []*fastjson.Value {
	items := v.GetArray()
	switch selector := selector.(type) {
	case spec.Name:
		if child := member(v, string(selector)); child != nil {
			return append(found, child)
		}
	case spec.WildcardSelector:
		return append(found, children(v)...)
	case *spec.FilterSelector:
		for _, child := range children(v) {
			if selector.Eval(plain(child), root) {
				found = append(found, child)
			}
		}
	default:
		// An index or a slice only picks by position, whatever the items are.
		boxed := make([]any, len(items))
		for k, item := range items {
			boxed[k] = item
		}
		for _, picked := range selector.Select(boxed, nil) {
			item, _ := picked.(*fastjson.Value)
			found = append(found, item)
		}
	}
	return found
}

func member(v *fastjson.Value, key string) *fastjson.Value {
	if object := v.GetObject(); object != nil {
		return object.Get(key)
	}
	return nil
}

func children(v *fastjson.Value) []*fastjson.Value {
	object := v.GetObject()
	if object == nil {
		return v.GetArray()
	}
	var items []*fastjson.Value
	object.Visit(func(_ []byte, child *fastjson.Value) { items = append(items, child) })
	return items
}

// plain converts a value to the form that the library's filters read.
func plain(v *fastjson.Value) any {
	switch v.Type() {
	case fastjson.TypeObject:
		object := map[string]any{}
		v.GetObject().Visit(func(key []byte, child *fastjson.Value) { object[string(key)] = plain(child) })
		return object
	case fastjson.TypeArray:
		array := []any{}
		for _, child := range v.GetArray() {
			array = append(array, plain(child))
		}
		return array
	case fastjson.TypeString:
		return string(v.GetStringBytes())
	case fastjson.TypeNumber:
		return json.Number(v.String())
	case fastjson.TypeNull:
		return nil
	}
	return v.GetBool()
}
