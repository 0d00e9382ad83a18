package question

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/conf"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/crawlsample/crawlsample/adapters"
)

// helperMark ends a helper's name inside a prepared expression.
const helperMark = "()"

// errMissing is how a helper says that it has no answer.
var errMissing = errors.New("missing value")

// helperTypes holds each helper's signatures.
var helperTypes = map[string][]any{
	"has":      {new(func(any) bool)},
	"age":      {new(func(time.Time) float64)},
	"mentions": searchTypes,
	"tagged":   searchTypes,
	"words":    listTypes,
	"hashtags": listTypes,
	"language": {new(func([]adapters.Post) string), new(func(string) string)},
}

var (
	searchTypes = []any{
		new(func([]adapters.Post, string, ...string) bool), new(func([]any, string, ...string) bool),
		new(func([]string, string, ...string) bool), new(func(string, string, ...string) bool),
	}
	listTypes = []any{new(func([]adapters.Post) []string), new(func([]any) []string), new(func(string) []string)}
)

func addHelpers(config *conf.Config, now func() time.Time) {
	for name, body := range map[string]func(...any) (any, error){
		"has":      func(args ...any) (any, error) { return args[0] != nil, nil },
		"age":      func(args ...any) (any, error) { return age(args[0], now()) },
		"mentions": searching(mentions),
		"tagged":   searching(tagged),
		"words":    listing(words),
		"hashtags": listing(hashtags),
		"language": func(args ...any) (any, error) { return language(args[0]) },
	} {
		expr.Function(name+helperMark, body, helperTypes[name]...)(config)
	}
	expr.Function(usableHelper, usable)(config)
	expr.Function(nowHelper, func(...any) (any, error) { return now(), nil }, new(func() time.Time))(config)
}

// nowHelper takes the place of expr's now, which reads the clock.
const nowHelper = "now" + helperMark

// usableHelper is called only where [guard] puts it.
const usableHelper = "usable" + helperMark

func usable(args ...any) (any, error) {
	if value := reflect.ValueOf(finite(args[0])); !value.IsValid() || value.Kind() == reflect.Slice && value.Len() == 0 {
		return nil, errMissing
	}
	return args[0], nil
}

// searching makes a helper that is true when any of its terms is found.
func searching(found func(text, term string) bool) func(...any) (any, error) {
	return func(args ...any) (any, error) {
		text, err := foldedText(args[0])
		return slices.ContainsFunc(args[1:], func(term any) bool { return found(text, fold(fmt.Sprint(term))) }), err
	}
}

func listing(list func(text string) []string) func(...any) (any, error) {
	return func(args ...any) (any, error) {
		text, err := foldedText(args[0])
		return list(text), err
	}
}

// textBreak keeps a phrase from running on into the next post.
const textBreak = " | "

func foldedText(source any) (string, error) {
	switch source := source.(type) {
	case string:
		return fold(source), nil
	case []string:
		return fold(strings.Join(source, textBreak)), nil
	case adapters.Post:
		return fold(source.Text), nil
	case []adapters.Post:
		return foldedList(source)
	case []any: // what filter and map give
		return foldedList(source)
	}
	return "", fmt.Errorf("%T is neither text nor posts", source)
}

func foldedList[T any](items []T) (string, error) {
	texts := make([]string, len(items))
	for i, item := range items {
		var err error
		if texts[i], err = foldedText(item); err != nil {
			return "", err
		}
	}
	return strings.Join(texts, textBreak), nil
}

// fold removes differences of case, of Unicode form and of white space.
func fold(text string) string {
	if strings.IndexFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) < 0 {
		text = strings.ToLower(text)
	} else {
		text = strings.ReplaceAll(cases.Fold().String(norm.NFKC.String(text)), "’", "'")
	}
	if strings.ContainsAny(text, "\n\r\t") || strings.Contains(text, "  ") {
		return strings.Join(strings.Fields(text), " ")
	}
	return text
}

func inWord(r rune) bool { return unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) }

// spaced reports whether r is part of a word in a script that sets words apart.
func spaced(r rune) bool {
	return inWord(r) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

// mentions finds a whole word or phrase.
func mentions(text, term string) bool {
	first, width := utf8.DecodeRuneInString(term)
	last, _ := utf8.DecodeLastRuneInString(term)
	for from := 0; term != ""; from += width {
		at := strings.Index(text[from:], term)
		if at < 0 {
			break
		}
		from += at
		before, _ := utf8.DecodeLastRuneInString(text[:from])
		after, _ := utf8.DecodeRuneInString(text[from+len(term):])
		if runsOn := spaced(before) && spaced(first) || spaced(last) && spaced(after); !runsOn {
			return true
		}
	}
	return false
}

func words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !inWord(r) })
}

func hashtags(text string) []string {
	tags := []string{}
	for rest := text; ; {
		before, after, found := strings.Cut(rest, "#")
		if !found {
			return tags
		}
		rest = strings.TrimLeftFunc(after, func(r rune) bool { return inWord(r) || r == '_' })
		tag := after[:len(after)-len(rest)]
		// A # after a word or a slash is part of an address, and #1 is a number.
		last, _ := utf8.DecodeLastRuneInString(before)
		if !spaced(last) && last != '/' && strings.ContainsFunc(tag, unicode.IsLetter) {
			tags = append(tags, tag)
		}
	}
}

func tagged(text, tag string) bool {
	return slices.Contains(hashtags(text), strings.TrimPrefix(tag, "#"))
}

func age(date any, now time.Time) (any, error) {
	const secondsPerDay = 24 * 60 * 60
	then, ok := date.(time.Time)
	switch {
	case !ok:
		return nil, fmt.Errorf("age needs a date, not %T", date)
	case then.IsZero():
		return nil, errMissing
	}
	return float64(now.Unix()-then.Unix()) / secondsPerDay, nil
}

// language gives a tag's primary language, or the commonest one among posts,
// with ties going to the newer post.
func language(source any) (any, error) {
	var tags []string
	switch source := source.(type) {
	case string:
		tags = append(tags, source)
	case []adapters.Post:
		for _, post := range source {
			tags = append(tags, post.Lang)
		}
	default:
		return nil, fmt.Errorf("language needs a language tag or posts, not %T", source)
	}
	best, counts := "", map[string]int{}
	for _, tag := range tags {
		primary, _, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(tag), "_", "-"), "-")
		if primary == "" || primary == "und" {
			continue
		}
		if counts[primary]++; counts[primary] > counts[best] {
			best = primary
		}
	}
	if best == "" {
		return nil, errMissing
	}
	return best, nil
}
