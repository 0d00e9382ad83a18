package question

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/conf"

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
	"domains":  listTypes,
	"year":     periodTypes,
	"month":    periodTypes,
	"week":     periodTypes,
	"day":      periodTypes,
	"language": {new(func([]adapters.Post) string), new(func(string) string)},
}

var (
	searchTypes = []any{
		new(func([]adapters.Post, string, ...string) bool), new(func([]any, string, ...string) bool),
		new(func([]string, string, ...string) bool), new(func(string, string, ...string) bool),
	}
	periodTypes = []any{new(func(time.Time) string)}
	listTypes   = []any{new(func([]adapters.Post) []string), new(func([]any) []string), new(func(string) []string)}
)

func addHelpers(config *conf.Config, now func() time.Time) {
	for name, body := range map[string]func(...any) (any, error){
		"has":      func(args ...any) (any, error) { return args[0] != nil, nil },
		"age":      func(args ...any) (any, error) { return age(args[0], now()) },
		"mentions": searching(mentions),
		"tagged":   searching(tagged),
		"words":    listing(words),
		"hashtags": listing(hashtags),
		"domains":  listing(domains),
		"year":     period(func(t time.Time) string { return t.Format("2006") }),
		"month":    period(func(t time.Time) string { return t.Format("2006-01") }),
		"week":     period(func(t time.Time) string { return t.AddDate(0, 0, -(int(t.Weekday())+6)%7).Format(time.DateOnly) }),
		"day":      period(func(t time.Time) string { return t.Format(time.DateOnly) }),
		"language": func(args ...any) (any, error) { return language(args[0]) },
	} {
		expr.Function(name+helperMark, body, helperTypes[name]...)(config)
	}
	expr.Function(usableHelper, usable)(config)
	expr.Function(listHelper, severalValues)(config)
	expr.Function(matchesHelper, matching(), new(func(string, string) bool))(config)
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

// listHelper is put by [guard] around the one argument of an aggregate.
const listHelper = "list" + helperMark

var errSingleValue = errors.New("an expression sees one account at a time, so mean, median, min, max and sum of its single value would be that value; " +
	"for the population write --mean followers, or --quantiles followers for the median")

func severalValues(args ...any) (any, error) {
	if args[0] != nil && reflect.TypeOf(args[0]).Kind() != reflect.Slice {
		return nil, errSingleValue
	}
	return usable(args...)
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

// period makes a helper that names a date's period in UTC, so that names sort as dates do.
func period(name func(time.Time) string) func(...any) (any, error) {
	return func(args ...any) (any, error) {
		date, ok := args[0].(time.Time)
		switch {
		case !ok:
			return nil, fmt.Errorf("year, month, week and day need a date, not %T", args[0])
		case date.IsZero():
			return nil, errMissing
		}
		return name(date.UTC()), nil
	}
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
