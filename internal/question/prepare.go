package question

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
)

type visitor func(*ast.Node)

func (v visitor) Visit(node *ast.Node) { v(node) }

// prepare rewrites a parsed expression for checking, and lists the fields that it names.
func prepare(root *ast.Node, schema Schema) ([]string, error) {
	var first error
	ast.Walk(root, visitor(func(node *ast.Node) {
		if err := rewrite(node, schema); first == nil {
			first = err
		}
	}))
	if first != nil {
		return nil, first
	}
	matchCase(root, schema)
	names := freeNames(*root)
	for _, name := range names {
		if err := checkName(name, schema); err != nil {
			return nil, err
		}
	}
	return names, nil
}

// matchCase lets label stand for a column that a spreadsheet has as Label.
func matchCase(root *ast.Node, schema Schema) {
	spelling := map[string]string{}
	for _, name := range freeNames(*root) {
		alike := slices.DeleteFunc(schema.Names(), func(field string) bool { return !strings.EqualFold(field, name) })
		if len(alike) == 1 && !schema.Open {
			spelling[name] = alike[0]
		}
	}
	ast.Walk(root, visitor(func(node *ast.Node) {
		if n, ok := (*node).(*ast.IdentifierNode); ok {
			n.Value = cmp.Or(spelling[n.Value], n.Value)
		}
	}))
}

func checkName(name string, schema Schema) error {
	switch {
	case schema.Has(name):
		return nil
	case name == "$env":
		return errors.New(`write $env["a name"] with the name in quotes`)
	case name == "null" || name == "None" || name == "NA":
		return fmt.Errorf("write nil for %s, or test for a value with has(field)", name)
	case schema.Open && name != FieldPosts && (schema.Owners == nil || !strings.Contains(name, ".")):
		return nil
	}
	return fmt.Errorf("there is no field %q; the fields are %s (put text in quotes)", name, strings.Join(schema.Names(), ", "))
}

func rewrite(node *ast.Node, schema Schema) error {
	switch n := (*node).(type) {
	case *ast.MemberNode:
		nameField(node, n, schema)
	case *ast.CallNode:
		return cmp.Or(checkTerms(n), nameHelper(n))
	case *ast.BinaryNode:
		if n.Operator == "matches" {
			return rewriteMatches(node, n)
		}
		compareWithWords(n, schema)
		compareLoosely(n, schema)
		if n.Operator == "%" { // Numeric fields are floats, which expr's % refuses.
			n.Left = &ast.BuiltinNode{Name: "int", Arguments: []ast.Node{n.Left}}
			n.Right = &ast.BuiltinNode{Name: "int", Arguments: []ast.Node{n.Right}}
		}
	case *ast.BuiltinNode:
		return fixDate(node, n)
	}
	return nil
}

// nameField makes one name of author.bot, and of $env["a name"], which stands for a
// field whose name is no identifier.
func nameField(node *ast.Node, n *ast.MemberNode, schema Schema) {
	owner, isName := n.Node.(*ast.IdentifierNode)
	field, isText := n.Property.(*ast.StringNode)
	switch {
	case !isName || !isText:
	case owner.Value == "$env":
		ast.Patch(node, &ast.IdentifierNode{Value: field.Value})
	case slices.Contains(schema.Owners, owner.Value):
		ast.Patch(node, &ast.IdentifierNode{Value: owner.Value + "." + field.Value})
	}
}

// nameHelper marks a call's name, so that a field may share it with a helper.
func nameHelper(call *ast.CallNode) error {
	callee, ok := call.Callee.(*ast.IdentifierNode)
	if !ok {
		return nil
	}
	if _, ok := helperTypes[callee.Value]; !ok {
		return fmt.Errorf("there is no function %q; besides expr's own there are %s",
			callee.Value, strings.Join(slices.Sorted(maps.Keys(helperTypes)), ", "))
	}
	callee.Value += helperMark
	return nil
}

// fixDate pins now() to when the account was read, and parses a literal date once.
func fixDate(node *ast.Node, call *ast.BuiltinNode) error {
	if call.Name == "now" {
		ast.Patch(node, &ast.CallNode{Callee: &ast.IdentifierNode{Value: nowHelper}})
	}
	if (call.Name != "date" && call.Name != "duration") || len(call.Arguments) != 1 {
		return nil
	}
	if _, literal := call.Arguments[0].(*ast.StringNode); !literal {
		return nil
	}
	value, err := expr.Eval(call.String(), nil)
	ast.Patch(node, &ast.ConstantNode{Value: value})
	return err
}

// freeNames lists the identifiers that are neither helpers nor set by a let within node.
func freeNames(node ast.Node) []string {
	used, declared := map[string]bool{}, map[string]bool{}
	ast.Walk(&node, visitor(func(node *ast.Node) {
		switch n := (*node).(type) {
		case *ast.IdentifierNode:
			used[n.Value] = true
		case *ast.VariableDeclaratorNode:
			declared[n.Name] = true
		}
	}))
	return slices.DeleteFunc(slices.Sorted(maps.Keys(used)), func(name string) bool {
		return declared[name] || strings.HasSuffix(name, helperMark)
	})
}

// guard makes an answer missing where expr would make one up: it divides by
// zero without complaint, and takes the mean of an empty list to be 0. It runs
// after the check of types, which it keeps.
func guard(node *ast.Node) {
	var operand *ast.Node
	helper := usableHelper
	switch n := (*node).(type) {
	case *ast.BinaryNode:
		if n.Operator == "/" {
			operand = node
		}
	case *ast.BuiltinNode:
		if isAggregate(n) && n.Name != "sum" {
			operand, helper = &n.Arguments[0], listHelper
		}
	}
	if operand != nil {
		call := &ast.CallNode{Callee: &ast.IdentifierNode{Value: helper}, Arguments: []ast.Node{*operand}}
		call.SetNature(*(*operand).Nature())
		ast.Patch(operand, call)
	}
}

func isAggregate(n *ast.BuiltinNode) bool {
	return len(n.Arguments) == 1 && slices.Contains([]string{"mean", "median", "min", "max", "sum"}, n.Name)
}

// checkAggregates refuses median(followers), in a tree whose types are known.
func checkAggregates(root ast.Node) (err error) {
	ast.Walk(&root, visitor(func(node *ast.Node) {
		if n, ok := (*node).(*ast.BuiltinNode); ok && isAggregate(n) {
			if kind := n.Arguments[0].Type().Kind(); kind != reflect.Slice && kind != reflect.Interface {
				err = errSingleValue
			}
		}
	}))
	return err
}
