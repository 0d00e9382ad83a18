package question

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"

	"github.com/crawlsample/crawlsample/adapters"
)

// kinds holds each of a classifier's fields to one type, and each of its texts to
// one spelling.
type kinds struct {
	types map[string]adapters.Type
	// spellings has the first spelling of each value, by field and folded text.
	spellings map[string]map[string]string
	// clashes has a field's first value that was spelt in two ways.
	clashes map[string]error
	// choices has all the values of the fields that a model fills with text.
	choices map[string][]string
}

func newKinds(asks []Ask) kinds {
	k := kinds{map[string]adapters.Type{}, map[string]map[string]string{}, map[string]error{}, map[string][]string{}}
	for _, ask := range asks {
		k.types[ask.Name] = adapters.Bool
		for _, choice := range ask.Choices {
			k.types[ask.Name], k.choices[ask.Name] = adapters.Text, ask.Choices
			k.spell(ask.Name, choice)
		}
	}
	return k
}

func (k kinds) fields(object map[string]any) (adapters.Fields, error) {
	var w adapters.FieldWriter
	for _, name := range slices.Sorted(maps.Keys(object)) {
		value, err := k.typed(name, object[name])
		if err != nil {
			return "", fmt.Errorf("%q %w", name, err)
		}
		w.Set(name, value)
	}
	return w.Fields(), nil
}

var errNested = errors.New("is nested; give text, a number, true or false, a list of texts, or null")

// typed converts a field, and holds it to the type that it had before.
func (k kinds) typed(name string, raw any) (adapters.Value, error) {
	var value adapters.Value
	switch raw := raw.(type) {
	case nil:
	case bool:
		value = adapters.Value{Type: adapters.Bool, Bool: raw}
	case float64:
		value = adapters.Value{Type: adapters.Number, Number: raw}
	case string:
		value = adapters.Value{Type: adapters.Text, Text: raw}
		k.spell(name, raw)
	case []any:
		value.Type = adapters.TextList
		for _, item := range raw {
			text, ok := item.(string)
			if !ok {
				return value, errNested
			}
			value.List = append(value.List, text)
			k.spell(name, text)
		}
	default:
		return value, errNested
	}
	switch before := k.types[name]; {
	case before == adapters.Missing:
		k.types[name] = value.Type
	case value.Type != adapters.Missing && value.Type != before:
		return value, errors.New("has another type than in earlier answers; keep to one, and give null for no answer")
	}
	return value, nil
}

func (k kinds) spell(name, text string) {
	if k.spellings[name] == nil {
		k.spellings[name] = map[string]string{}
	}
	if first, seen := k.spellings[name][spellingKey(text)]; !seen {
		k.spellings[name][spellingKey(text)] = text
	} else if first != text && k.clashes[name] == nil {
		k.clashes[name] = fmt.Errorf("the classifier gives %s as both %.40q and %.40q; have it keep to one spelling", name, first, text)
	}
}

func spellingKey(text string) string { return fold(strings.TrimSpace(text)) }

// Types gives the fields known so far; [adapters.Missing] for one that was always null.
func (c *Classifier) Types() map[string]adapters.Type { return c.kinds.types }

// Spelling returns the classifier's own spelling of a field's value, or else the
// text as it is. It fails for a value that a model may not give.
func (c *Classifier) Spelling(name, text string) (string, error) {
	if own, ok := c.kinds.spellings[name][spellingKey(text)]; ok {
		return own, nil
	}
	if choices := c.kinds.choices[name]; choices != nil {
		return text, fmt.Errorf("%.40q is none of the --choices of %s (%s)", text, name, strings.Join(choices, ", "))
	}
	return text, nil
}

// CheckSpellings refuses an expression for which one answer would count as two, or
// that compares a field with a value that is spelt otherwise or cannot occur.
func (c *Classifier) CheckSpellings(e *Expr, site Schema) (err error) {
	for _, name := range slices.DeleteFunc(slices.Clone(e.names), site.Has) {
		err = cmp.Or(err, c.kinds.clashes[name])
	}
	check := func(field, value ast.Node) {
		name, isField := field.(*ast.IdentifierNode)
		text, isText := value.(*ast.StringNode)
		if !isField || !isText || text.Value == "" || site.Has(name.Value) {
			return
		}
		own, unknown := c.Spelling(name.Value, text.Value)
		if err = cmp.Or(err, unknown); err == nil && own != text.Value {
			err = fmt.Errorf("%s is spelt %.40q, not %.40q", name.Value, own, text.Value)
		}
	}
	tree, _ := parser.Parse(e.source) // It has compiled.
	ast.Walk(&tree.Node, visitor(func(node *ast.Node) {
		if n, ok := (*node).(*ast.BinaryNode); ok && slices.Contains([]string{"==", "!=", "in"}, n.Operator) {
			values := []ast.Node{n.Right}
			if list, ok := n.Right.(*ast.ArrayNode); ok {
				values = list.Nodes
			}
			for _, value := range values {
				check(n.Left, value)
				check(value, n.Left)
			}
		}
	}))
	return err
}
