package question

import (
	"slices"
	"strconv"

	"github.com/expr-lang/expr/ast"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/textvalue"
)

// compareLoosely lets a field without a declared type equal a literal in either
// spelling, 12 or "12". No check of types can catch the wrong one there, and it
// would be false for everyone.
func compareLoosely(n *ast.BinaryNode, schema Schema) {
	untyped := func(node ast.Node) bool {
		name, ok := node.(*ast.IdentifierNode)
		if !ok {
			return false
		}
		kind, declared := schema.Fields[name.Value]
		return declared && kind == adapters.Missing
	}
	if list, ok := n.Right.(*ast.ArrayNode); ok && n.Operator == "in" && untyped(n.Left) {
		list.Nodes = withOtherSpellings(list.Nodes...)
	}
	if n.Operator != "==" && n.Operator != "!=" {
		return
	}
	for _, sides := range [][2]ast.Node{{n.Left, n.Right}, {n.Right, n.Left}} {
		if both := withOtherSpellings(sides[1]); untyped(sides[0]) && len(both) > 1 {
			n.Left = &ast.BinaryNode{Operator: "in", Left: sides[0], Right: &ast.ArrayNode{Nodes: both}}
			n.Right = &ast.BoolNode{Value: true}
			return
		}
	}
}

func withOtherSpellings(nodes ...ast.Node) []ast.Node {
	all := slices.Clone(nodes)
	for _, node := range nodes {
		switch n := node.(type) {
		case *ast.IntegerNode, *ast.FloatNode, *ast.BoolNode:
			all = append(all, &ast.StringNode{Value: n.String()})
		case *ast.StringNode:
			if number, err := strconv.ParseFloat(n.Value, 64); err == nil {
				all = append(all, &ast.FloatNode{Value: number})
			} else if n.Value == "true" || n.Value == "false" {
				all = append(all, &ast.BoolNode{Value: n.Value == "true"})
			}
		}
	}
	return all
}

// compareWithWords lets a field that was read as true or false be compared with
// the word that its table shows, as in member == "yes".
func compareWithWords(n *ast.BinaryNode, schema Schema) {
	if n.Operator != "==" && n.Operator != "!=" && n.Operator != "in" {
		return
	}
	for _, sides := range [][2]*ast.Node{{&n.Left, &n.Right}, {&n.Right, &n.Left}} {
		if name, ok := (*sides[0]).(*ast.IdentifierNode); !ok || schema.Fields[name.Value] != adapters.Bool {
			continue
		}
		literals := []*ast.Node{sides[1]}
		if list, ok := (*sides[1]).(*ast.ArrayNode); ok {
			for i := range list.Nodes {
				literals = append(literals, &list.Nodes[i])
			}
		}
		for _, literal := range literals {
			if word, ok := (*literal).(*ast.StringNode); ok {
				if value, ok := textvalue.Bool(word.Value); ok {
					ast.Patch(literal, &ast.BoolNode{Value: value})
				}
			}
		}
	}
}
