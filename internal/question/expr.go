package question

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/checker"
	"github.com/expr-lang/expr/conf"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/types"

	"github.com/crawlsample/crawlsample/internal/badinput"
)

// maxSource bounds an expression's length, and with it the parser's recursion.
const maxSource = 64 << 10

// Expr is a checked expression. It is not safe for concurrent use.
type Expr struct {
	source   string
	want     Want
	names    []string
	root     term
	account  Account
	failures int
	failure  error
}

// Compile checks an expression's syntax, names and types. Its errors are
// [badinput.Error] values that begin with the quoted source.
func Compile(source string, want Want, schema Schema) (*Expr, error) {
	if len(source) > maxSource {
		return nil, badinput.Errorf("an expression of %d bytes is longer than the limit of %d", len(source), maxSource)
	}
	e := &Expr{source: source, want: want}
	if err := e.compile(schema); err != nil {
		return nil, badinput.Errorf("'%s': %s", source, plainly(err))
	}
	return e, nil
}

func (e *Expr) compile(schema Schema) error {
	if strings.TrimSpace(e.source) == "" {
		return errors.New("the expression is empty")
	}
	tree, err := parser.Parse(e.source)
	if err != nil {
		return err
	}
	if e.names, err = prepare(&tree.Node, schema); err != nil {
		return err
	}
	env := schema.env()
	for _, name := range e.names {
		if !schema.Has(name) {
			env[name] = types.Any
		}
	}
	config := conf.New(env)
	addHelpers(config, func() time.Time {
		if e.account.Read.IsZero() {
			return schema.Now
		}
		return e.account.Read
	})
	gives, err := checker.Check(tree, config)
	if err = cmp.Or(checkAggregates(tree.Node), err); err != nil {
		return err
	}
	if !e.want.accepts(gives) {
		return errors.New("it " + e.want.mismatch(gives))
	}
	ast.Walk(&tree.Node, visitor(guard))
	b := builder{expr: e, config: config, source: tree.Source}
	e.root = b.term(tree.Node)
	return b.err
}

var typeWords = strings.NewReplacer("invalid char escape", "invalid escape; put a pattern between backticks, as in bio matches `\\d+`",
	`Operator("=")`, "=; compare with ==", "time.Time and string", `date and string; write date("2024-01-31")`,
	"float64", "number", "time.Time", "date", "[]adapters.Post", "posts", "adapters.Post", "post", helperMark+" ", "")

// plainly gives one of expr's errors as a single line in the manual's words.
func plainly(err error) string {
	if located, ok := errors.AsType[*file.Error](err); ok {
		return fmt.Sprintf("%s (at character %d)", typeWords.Replace(located.Message), located.From+1)
	}
	return err.Error()
}

// Names lists the fields that the expression reads, in order.
func (e *Expr) Names() []string { return e.names }

// Uses reports whether the expression reads a field.
func (e *Expr) Uses(name string) bool { return slices.Contains(e.names, name) }

// Failures counts the answers that were missing because evaluation failed, as
// posts[0] does on an empty feed, and gives the first cause.
func (e *Expr) Failures() (int, error) { return e.failures, e.failure }

// ForgetFailures starts the count of [Expr.Failures] anew.
func (e *Expr) ForgetFailures() { e.failures, e.failure = 0, nil }

func (e *Expr) fail(err error) {
	if e.failures++; e.failure == nil {
		e.failure = errors.New(plainly(err))
	}
}

func (e *Expr) eval(account Account) any {
	e.account = account
	answer := e.root()
	if answer != nil && !e.want.accepts(reflect.TypeOf(answer)) {
		e.fail(errors.New("it " + e.want.mismatch(reflect.TypeOf(answer))))
		return nil
	}
	return answer
}

// Number answers a [Condition] or a [Quantity]: NaN if the answer is missing.
func (e *Expr) Number(account Account) float64 {
	switch answer := e.eval(account).(type) {
	case bool:
		if answer {
			return 1
		}
		return 0
	case int:
		return float64(answer)
	case int64:
		return float64(answer)
	case float64:
		return answer
	}
	return math.NaN()
}

// Group answers a [Category]: empty if the answer is missing, or is empty text.
func (e *Expr) Group(account Account) string { return groupName(e.eval(account)) }

func groupName(answer any) string {
	switch answer := answer.(type) {
	case nil:
		return ""
	case string:
		return answer
	case float64:
		return strconv.FormatFloat(answer, 'f', -1, 64)
	default:
		return fmt.Sprint(answer)
	}
}

// Values answers a [List]: its distinct values, and false if the answer is missing.
// A single value is a list of one.
func (e *Expr) Values(account Account) (values []string, answered bool) {
	switch answer := e.eval(account).(type) {
	case []string:
		values = slices.Clone(answer)
	case []any:
		for _, item := range answer {
			values = append(values, groupName(item))
		}
	default:
		name := groupName(answer)
		return []string{name}[:min(1, len(name))], name != ""
	}
	slices.Sort(values)
	return slices.DeleteFunc(slices.Compact(values), func(value string) bool { return value == "" }), true
}
