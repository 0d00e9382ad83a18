package jsonapi

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"slices"
	"time"

	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/config"
)

// waits compiles the keys wait and too_fast into a [fetch.Policy.Wait].
func (c *compiler) waits(spec config.JSON) func(*fetch.Response) (time.Duration, bool) {
	if spec.Wait == "" && spec.TooFast == nil {
		return nil
	}
	type rule struct {
		test
		status int
	}
	seconds, rules := c.path("wait", spec.Wait), make([]rule, len(spec.TooFast))
	for k, given := range spec.TooFast {
		if rules[k].status = given.Status; given.Status < 300 || given.Path != nil {
			rules[k].test = c.test(fmt.Sprintf("too_fast: rule %d", k+1), given.JSONTest)
		}
	}
	return func(response *fetch.Response) (wait time.Duration, tooFast bool) {
		// The reply is parsed again for its content, so only one that may ask for a wait is parsed here.
		concerns := func(r rule) bool { return r.status == 0 || r.status == response.Status }
		if !seconds.mayBeIn(response.Body) && !slices.ContainsFunc(rules, func(r rule) bool { return concerns(r) && r.mayBeIn(response.Body) }) {
			return 0, false
		}
		// A body that is no JSON asks for nothing, and is the parser's to judge.
		_ = Parser(func(reply Reply) error {
			if number, ok := toNumber(seconds.first(reply.JSON)); ok && number > 0 {
				wait = time.Duration(min(number, math.MaxInt32) * float64(time.Second))
			}
			tooFast = slices.ContainsFunc(rules, func(r rule) bool {
				return concerns(r) && (r.paths == nil || r.holds(reply.JSON))
			})
			return nil
		})(response)
		return wait, tooFast
	}
}

// mayBeIn is false for a body that lacks one of the names that begin the path.
// Encoders differ in how they escape a name that is not a plain word.
func (p *path) mayBeIn(body []byte) bool {
	lacks := func(key string) bool { return plainWord.MatchString(key) && !bytes.Contains(body, []byte(`"`+key+`"`)) }
	return p != nil && !slices.ContainsFunc(p.keys, lacks)
}

var plainWord = regexp.MustCompile(`^[\w-]+$`)

// mayBeIn is true for a test without paths, which any reply passes.
func (t *test) mayBeIn(body []byte) bool {
	return t.paths == nil || slices.ContainsFunc(t.paths, func(p *path) bool { return p.mayBeIn(body) })
}
