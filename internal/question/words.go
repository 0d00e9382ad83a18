package question

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	uax29 "github.com/clipperhouse/uax29/v2/words"
	"github.com/expr-lang/expr/ast"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/crawlsample/crawlsample/adapters"
)

// searching makes a helper that is true when any of its terms is found in any text.
func searching(found func(text, term string) bool) func(...any) (any, error) {
	return func(args ...any) (any, error) {
		terms, foldedTerms := make([]string, len(args)-1), make([]string, len(args)-1)
		for i, arg := range args[1:] {
			terms[i] = fmt.Sprint(arg)
			foldedTerms[i] = fold(terms[i])
		}
		texts, err := textsOf(args[0])
		for _, text := range texts {
			folded := fold(text)
			for i, term := range terms {
				if found(folded, foldedTerms[i]) || (isTurkic(term) || isTurkic(text)) && found(foldTurkic(text), foldTurkic(term)) {
					return true, nil
				}
			}
		}
		return false, err
	}
}

func listing(list func(text string) []string) func(...any) (any, error) {
	return func(args ...any) (any, error) {
		texts, err := textsOf(args[0])
		all := []string{}
		for _, text := range texts {
			if isTurkic(text) {
				all = append(all, list(foldTurkic(text))...)
			} else {
				all = append(all, list(fold(text))...)
			}
		}
		return all, err
	}
}

func textsOf(source any) ([]string, error) {
	switch source := source.(type) {
	case string:
		return []string{source}, nil
	case []string:
		return source, nil
	case adapters.Post:
		return []string{source.Text}, nil
	case []adapters.Post:
		return textsOfAll(source)
	case []any: // what filter and map give
		return textsOfAll(source)
	}
	return nil, fmt.Errorf("%T is neither text nor posts", source)
}

func textsOfAll[T any](items []T) (all []string, err error) {
	for _, item := range items {
		texts, err := textsOf(item)
		if err != nil {
			return nil, err
		}
		all = append(all, texts...)
	}
	return all, nil
}

// unseen drops what does not show: the second dot that folding gives İ, soft
// hyphens, marks of direction, and the choice between an emoji's two styles.
var unseen = strings.NewReplacer("i\u0307", "i", "’", "'", "\u00ad", "", "\u200e", "", "\u200f", "", "\u2060", "", "\ufe0e", "", "\ufe0f", "")

// fold removes differences of case, of Unicode form and of white space.
func fold(text string) string {
	if strings.IndexFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) < 0 {
		text = strings.ToLower(text)
	} else {
		text = unseen.Replace(norm.NFC.String(cases.Fold().String(norm.NFKC.String(text))))
	}
	if strings.ContainsAny(text, "\n\r\t") || strings.Contains(text, "  ") {
		return strings.Join(strings.Fields(text), " ")
	}
	return text
}

// isTurkic reports whether text is in an alphabet in which I is the capital of ı.
func isTurkic(text string) bool { return strings.Contains(text, "ı") || strings.Contains(text, "İ") }

func foldTurkic(text string) string {
	return fold(strings.ToLowerSpecial(unicode.TurkishCase, norm.NFC.String(text)))
}

// inWord is Unicode's \w (UTS #18), which has the joiners of Persian and Indic words.
func inWord(r rune) bool {
	return unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark, unicode.Pc, unicode.Join_Control)
}

// unspaced reports whether r is of a script whose words only a dictionary can part.
func unspaced(r rune) bool {
	return r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

// wordEdges marks the bytes at which a word may begin or end. They are those of
// UAX #29, and more: at punctuation, as in l'eau; before an emoji's skin tone;
// and between any two letters of an unspaced script.
func wordEdges(text string) []bool {
	edges := make([]bool, len(text)+1)
	for segments := uax29.FromString(text); segments.Next(); {
		edges[segments.Start()], edges[segments.End()] = true, true
	}
	before := ' '
	for i, r := range text {
		edges[i] = edges[i] || unicode.IsPunct(before) || unicode.IsPunct(r) || unicode.Is(unicode.Sk, r) ||
			(unspaced(before) || unspaced(r)) && !unicode.IsMark(r)
		before = r
	}
	return edges
}

// prefixStar is a * that ends a word, unlike that in Lehrer*innen.
var prefixStar = regexp.MustCompile(`[\pL\pN\pM]\*( |$)`)

// cutPrefixes splits a term at each * that ends a prefix.
func cutPrefixes(term string) (parts []string) {
	from := 0
	if strings.Contains(term, "*") {
		for _, at := range prefixStar.FindAllStringSubmatchIndex(term, -1) {
			parts, from = append(parts, term[from:at[2]-1]), at[2]
		}
	}
	return append(parts, term[from:])
}

// mentions finds a whole word or phrase.
func mentions(text, term string) bool {
	parts := cutPrefixes(strings.TrimSpace(term))
	if parts[0] == "" || !strings.Contains(text, parts[0]) {
		return false
	}
	edges := wordEdges(text)
	for start := range len(text) {
		at, found := start, edges[start]
		for i := 0; found && i < len(parts); i++ {
			for i > 0 && !edges[at] {
				at++
			}
			if found = strings.HasPrefix(text[at:], parts[i]); found {
				at += len(parts[i])
			}
		}
		if found && edges[at] {
			return true
		}
	}
	return false
}

// checkTerms refuses a * that was meant as a wildcard and would find nothing.
func checkTerms(call *ast.CallNode) error {
	if name := call.Callee.String(); name != "mentions" && name != "tagged" {
		return nil
	}
	for _, argument := range call.Arguments {
		if term, ok := argument.(*ast.StringNode); ok && len(term.Value) > 1 && term.Value[0] == '*' {
			return errors.New(`a * can only end a word, as in "nucle*"; to find text anywhere in a word, use contains or matches`)
		}
	}
	return nil
}

func words(text string) []string {
	return slices.DeleteFunc(strings.FieldsFunc(text, func(r rune) bool { return !inWord(r) || r == '_' }),
		func(word string) bool { return strings.Trim(word, joiners) == "" })
}

// joiners stand within a word or a hashtag, but do not end one.
const joiners = "\u200c\u200d·・׳״་"

func hashtags(text string) (tags []string) {
	for rest := text; ; {
		before, after, found := strings.Cut(rest, "#")
		if !found {
			return tags
		}
		rest = strings.TrimLeftFunc(after, func(r rune) bool { return inWord(r) || strings.ContainsRune(joiners, r) })
		tag := strings.TrimRight(after[:len(after)-len(rest)], joiners)
		// A # after a word or a slash is part of an address, and #1 is a number.
		last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(before, joiners))
		if (!inWord(last) || unspaced(last)) && last != '/' && strings.ContainsFunc(tag, unicode.IsLetter) {
			tags = append(tags, tag)
		}
	}
}

func tagged(text, term string) bool {
	term, isPrefix := strings.CutSuffix(strings.TrimPrefix(term, "#"), "*")
	return slices.ContainsFunc(hashtags(text), func(tag string) bool { return tag == term || isPrefix && strings.HasPrefix(tag, term) })
}
