package config

import (
	"fmt"
	"net/url"
	"reflect"
	"regexp"
	"strings"
)

// Command writes the command line, for a POSIX shell, that repeats a run. It is
// fit to publish: it has no password from an address, and a variable stands in
// for the classifier, whose command line may hold a key.
func (s Settings) Command(arguments ...string) string {
	s.BaseURL = withoutSecrets(s.BaseURL)
	s.FollowersOf, s.FollowingOf = withoutLogin(s.FollowersOf), withoutLogin(s.FollowingOf)
	s.Starts = append([]string(nil), s.Starts...)
	for i, start := range s.Starts {
		s.Starts[i] = withoutLogin(start)
	}
	// These have no bearing on the result.
	s.NATS, s.Contact, s.Offline, s.RetryWalls, s.JSON = "", "", false, false, false
	s.LLM, s.Parallel, s.Verbose = withoutSecrets(s.LLM), 0, false
	// The study's keys are among the flags.
	s.Study, s.Questions = "", nil

	words := []string{"crawlsample"}
	for _, argument := range arguments {
		words = append(words, quote(argument))
	}
	for field, value := range reflect.ValueOf(s).Fields() {
		name := flagName(field)
		switch {
		case value.IsZero() && name != "seed":
		case name == "classifier":
			words = append(words, "--classifier", `"$CLASSIFIER"`)
		case value.Kind() == reflect.Bool:
			words = append(words, "--"+name)
		case value.Kind() == reflect.Slice:
			for _, item := range value.Seq2() {
				words = append(words, "--"+name, quote(item.String()))
			}
		default:
			words = append(words, "--"+name, quote(fmt.Sprint(reflect.Indirect(value))))
		}
	}
	return strings.Join(words, " ")
}

func withoutSecrets(address string) string {
	address, _, _ = strings.Cut(withoutLogin(address), "?")
	return address
}

func withoutLogin(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.User == nil {
		return address
	}
	u.User = nil
	return u.String()
}

var plainWord = regexp.MustCompile(`^[\w@%+:,./-]+$`)

func quote(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
