package question

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/compiler"
	"github.com/expr-lang/expr/conf"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/vm"
)

// A term evaluates part of an expression for the current account; nil is missing.
//
// expr has no missing values, so an expression is split in two. The few forms
// that can do without an operand (and, or, ?:, ??, has, == nil) are evaluated
// here, in Kleene's three-valued logic. Everything between them is compiled by
// expr, and is missing as soon as one of its inputs is.
type term func() any

type builder struct {
	expr   *Expr
	config *conf.Config
	source file.Source
	err    error
}

func (b *builder) term(node ast.Node) term {
	if build := b.lenient(node); build != nil {
		return build()
	}
	return b.strict(node)
}

// lenient returns the constructor of a term that copes with missing operands,
// or nil if node is not of such a form.
func (b *builder) lenient(node ast.Node) func() term {
	switch n := node.(type) {
	case *ast.IdentifierNode:
		if b.expr.Uses(n.Value) {
			return func() term { return b.field(n.Value) }
		}
	case *ast.ConditionalNode:
		return func() term { return choose(b.term(n.Cond), b.term(n.Exp1), b.term(n.Exp2)) }
	case *ast.CallNode:
		if callee, ok := n.Callee.(*ast.IdentifierNode); ok && callee.Value == "has"+helperMark {
			return func() term { return present(b.term(n.Arguments[0]), true) }
		}
	case *ast.BinaryNode:
		return b.lenientOperator(n)
	}
	return nil
}

func (b *builder) lenientOperator(n *ast.BinaryNode) func() term {
	switch n.Operator {
	case "or", "||", "and", "&&":
		settles := n.Operator == "or" || n.Operator == "||"
		return func() term { return connect(b.term(n.Left), b.term(n.Right), settles) }
	case "??":
		return func() term { return orElse(b.term(n.Left), b.term(n.Right)) }
	case "==", "!=":
		for _, sides := range [][2]ast.Node{{n.Left, n.Right}, {n.Right, n.Left}} {
			if _, isNil := sides[1].(*ast.NilNode); isNil {
				return func() term { return present(b.term(sides[0]), n.Operator == "!=") }
			}
		}
	}
	return nil
}

func (b *builder) field(name string) term {
	account := &b.expr.account
	switch name {
	case FieldID:
		return func() any { return account.ID }
	case FieldDegree:
		return func() any {
			if account.Degree == UnknownDegree {
				return nil
			}
			return account.Degree
		}
	case FieldPosts:
		return func() any {
			if account.Posts == nil { // A table may have a column of that name.
				return native(account.Fields.Get(name))
			}
			return account.Posts
		}
	}
	return func() any { return finite(native(account.Fields.Get(name))) }
}

// connect is "or" when true settles it, and "and" when false does.
func connect(left, right term, settles bool) term {
	return func() any {
		first, firstKnown := left().(bool)
		if firstKnown && first == settles {
			return settles
		}
		second, secondKnown := right().(bool)
		if secondKnown && (second == settles || firstKnown) {
			return second
		}
		return nil
	}
}

func choose(condition, yes, no term) term {
	return func() any {
		switch condition() {
		case true:
			return yes()
		case false:
			return no()
		}
		return nil
	}
}

func orElse(first, fallback term) term {
	return func() any {
		if value := first(); value != nil {
			return value
		}
		return fallback()
	}
}

func present(operand term, want bool) term {
	return func() any { return (operand() != nil) == want }
}

func finite(value any) any {
	if number, ok := value.(float64); ok && (math.IsNaN(number) || math.IsInf(number, 0)) {
		return nil
	}
	return value
}

type input struct {
	name string
	term term
}

// strict compiles node with expr, with its lenient parts turned into inputs.
func (b *builder) strict(node ast.Node) term {
	inputs := b.extract(&node)
	program, err := compiler.Compile(&parser.Tree{Node: node, Source: b.source}, b.config)
	b.err = cmp.Or(b.err, err)
	env, machine := make(map[string]any, len(inputs)), new(vm.VM)
	return func() any {
		for _, in := range inputs {
			value := in.term()
			if value == nil {
				return nil
			}
			env[in.name] = value
		}
		value, err := machine.Run(program, env)
		if err != nil && !errors.Is(err, errMissing) {
			b.expr.fail(err)
		}
		return finite(value)
	}
}

// extract replaces the outermost lenient parts of a tree by named inputs. A part
// that depends on a predicate's element or on an outer let has to stay.
func (b *builder) extract(root *ast.Node) []input {
	var parts []*ast.Node
	ast.Walk(root, visitor(func(node *ast.Node) {
		if b.lenient(*node) != nil && b.standsAlone(*node) {
			parts = append(parts, node)
		}
	}))
	var inputs []input
	inside := map[*ast.Node]bool{}
	for _, part := range slices.Backward(parts) { // Walk visits parents last.
		if inside[part] {
			continue
		}
		ast.Walk(part, visitor(func(node *ast.Node) { inside[node] = true }))
		stand := &ast.IdentifierNode{Value: fmt.Sprint("$", len(inputs))}
		stand.SetNature(*(*part).Nature())
		inputs = append(inputs, input{stand.Value, b.term(*part)})
		ast.Patch(part, stand)
	}
	return inputs
}

func (b *builder) standsAlone(node ast.Node) bool {
	var loose []ast.Node
	bound := map[ast.Node]bool{}
	ast.Walk(&node, visitor(func(node *ast.Node) {
		switch n := (*node).(type) {
		case *ast.PointerNode:
			loose = append(loose, n)
		case *ast.PredicateNode:
			ast.Walk(node, visitor(func(inner *ast.Node) { bound[*inner] = true }))
		}
	}))
	return !slices.ContainsFunc(loose, func(pointer ast.Node) bool { return !bound[pointer] }) &&
		!slices.ContainsFunc(freeNames(node), func(name string) bool { return !b.expr.Uses(name) })
}
