package question

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
)

// Go's regular expressions know only ASCII words. Here \w is spelt out for all
// scripts. For \b, each character of the text is put between two ASCII stand-ins
// of its kind, so that "é!" becomes "aéa ! ", and the pattern is widened to fit.
// Go's \b then sees the stand-ins, and matching still takes linear time.

// matchesHelper takes the place of the operator matches.
const matchesHelper = "matches" + helperMark

func rewriteMatches(node *ast.Node, n *ast.BinaryNode) (err error) {
	if literal, ok := n.Right.(*ast.StringNode); ok {
		_, err = compilePattern(literal.Value)
	}
	ast.Patch(node, &ast.CallNode{Callee: &ast.IdentifierNode{Value: matchesHelper}, Arguments: []ast.Node{n.Left, n.Right}})
	return err
}

func matching() func(...any) (any, error) {
	const mostKept = 1000 // A pattern may come from a field.
	compiled := map[string]func(string) bool{}
	return func(args ...any) (_ any, err error) {
		text, isText := args[0].(string)
		pattern, isPattern := args[1].(string)
		if !isText || !isPattern {
			return nil, errors.New("matches needs text on both sides")
		}
		match := compiled[pattern]
		if match == nil {
			if match, err = compilePattern(pattern); err != nil {
				return nil, err
			}
			if len(compiled) < mostKept {
				compiled[pattern] = match
			}
		}
		return match(text), nil
	}
}

func compilePattern(pattern string) (func(string) bool, error) {
	// Between double quotes, \b has become a backspace, which nobody looks for.
	pattern = spellOutWords(strings.ReplaceAll(pattern, "\b", `\b`))
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil, err
	}
	if !hasBoundary(tree) {
		plain, err := regexp.Compile(pattern)
		return plain.MatchString, err
	}
	wide, err := regexp.Compile(`\A(?s:...)*?(?:` + widen(tree).String() + `)`)
	return func(text string) bool { return wide.MatchString(withStandIns(text)) }, err
}

// wordClass is [inWord] as the inside of a character class.
const wordClass = `\pL\pN\pM\p{Pc}\x{200c}\x{200d}`

// patternPart is quoted text, an escape or a character class.
var patternPart = regexp.MustCompile(`(?s)\\Q.*?(\\E|$)|\\.|\[\^?\]?(\[:\^?\w+:\]|\\.|[^\]])*\]`)

func spellOutWords(pattern string) string {
	inClass := strings.NewReplacer(`\\`, `\\`, `\w-`, wordClass+`\-`, `\w`, wordClass)
	return patternPart.ReplaceAllStringFunc(pattern, func(part string) string {
		switch {
		case part == `\w`:
			return "[" + wordClass + "]"
		case part == `\W`:
			return "[^" + wordClass + "]"
		case part[0] == '[':
			return inClass.Replace(part)
		}
		return part
	})
}

func hasBoundary(re *syntax.Regexp) bool {
	return re.Op == syntax.OpWordBoundary || re.Op == syntax.OpNoWordBoundary || slices.ContainsFunc(re.Sub, hasBoundary)
}

// widen makes whatever matches one character match its stand-ins too.
func widen(re *syntax.Regexp) *syntax.Regexp {
	standIn, wide := &syntax.Regexp{Op: syntax.OpAnyChar}, &syntax.Regexp{Op: syntax.OpConcat}
	switch re.Op {
	case syntax.OpLiteral:
		for _, r := range re.Rune {
			wide.Sub = append(wide.Sub, standIn, &syntax.Regexp{Op: re.Op, Flags: re.Flags, Rune: []rune{r}}, standIn)
		}
	case syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		wide.Sub = []*syntax.Regexp{standIn, re, standIn}
	default:
		*wide = *re
		wide.Sub = nil
		for _, sub := range re.Sub {
			wide.Sub = append(wide.Sub, widen(sub))
		}
	}
	return wide
}

func withStandIns(text string) string {
	wide := make([]rune, 0, 3*len(text))
	for _, r := range text {
		standIn := ' '
		if inWord(r) {
			standIn = 'a'
		} else if r == '\n' {
			standIn = r
		}
		wide = append(wide, standIn, r, standIn)
	}
	return string(wide)
}
