package question_test

import (
	"strings"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/question"
)

// An expression is refused as bad input, or else it answers for any fields.
func FuzzExpression(f *testing.F) {
	for _, source := range []string{
		`bio contains 'PhD' && !bot`, `(following ?? 0) < 1 ? lang : "en"`, `any(posts, .text matches "(?i)a")`, `mentions(filter(posts, .reply), "wind")`,
		`let n = followers; 1 < n < 20`, `$env["home town"]`, `hashtags(bio)[0] in words(bio)`, `age(created) % 2`, `has(topics?.[1:])`,
	} {
		f.Add(source, string(ann.Fields))
	}
	f.Fuzz(func(t *testing.T, source, fields string) {
		for _, want := range []question.Want{question.Condition, question.Quantity, question.Category} {
			e, err := question.Compile(source, want, schema)
			if err != nil {
				if !adapters.IsBadInput(err) || strings.Contains(err.Error(), "runtime error") {
					t.Fatalf("%q gave %v", source, err)
				}
				continue
			}
			for _, account := range []question.Account{ann, {}, {Fields: adapters.Fields(fields)}} {
				if share := e.Number(account); want == question.Condition && share*(1-share) < 0 {
					t.Errorf("the condition %q gave %v", source, share)
				}
				e.Group(account)
			}
		}
	})
}
