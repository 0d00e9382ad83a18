package question

import (
	"slices"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"
)

// Narrows reports whether a condition is the wider one, or that and more.
func Narrows(condition, wider string) bool {
	have, want := Conjuncts(condition), Conjuncts(wider)
	return len(want) > 0 && !slices.ContainsFunc(want, func(part string) bool { return !slices.Contains(have, part) })
}

// NamesIn lists the fields that a source names; none if it cannot be parsed.
func NamesIn(source string) []string {
	tree, err := parser.Parse(source)
	if err != nil {
		return nil
	}
	return freeNames(tree.Node)
}

// Conjuncts gives the parts that "and" joins, in one spelling.
func Conjuncts(source string) (parts []string) {
	tree, err := parser.Parse(source)
	if err != nil {
		return nil
	}
	for todo := []ast.Node{tree.Node}; len(todo) > 0; todo = todo[1:] {
		if n, ok := todo[0].(*ast.BinaryNode); ok && (n.Operator == "&&" || n.Operator == "and") {
			todo = append(todo, n.Left, n.Right)
		} else {
			parts = append(parts, todo[0].String())
		}
	}
	return parts
}
