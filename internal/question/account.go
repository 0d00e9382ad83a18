// Package question turns an account's fields into answers: it checks and
// evaluates expressions, talks to a classifier and reads sheets of labels.
//
// A missing value is never false or zero. It makes an answer missing, unless
// the rest of the expression settles it.
package question

import (
	"time"

	"github.com/crawlsample/crawlsample/adapters"
)

// UnknownDegree is the [Account.Degree] of an account that was only listed.
const UnknownDegree = -1

// Account is what an expression or a classifier sees of one account.
type Account struct {
	ID     string
	Degree int
	// Fields may be several packed records joined; the first of a name counts.
	Fields adapters.Fields
	// Posts is nil when they are missing, and empty when there are none.
	Posts []adapters.Post
	// Read is when the account's page was read, and the moment that age and now
	// refer to. If it is zero, [Schema.Now] stands in.
	Read time.Time
}

// Object returns the account as a JSON object, without its missing fields.
func (a Account) Object() map[string]any {
	object := map[string]any{"id": a.ID}
	if a.Degree != UnknownDegree {
		object["degree"] = a.Degree
	}
	if a.Posts != nil {
		object["posts"] = a.Posts
	}
	for name, value := range a.Fields.All() {
		if _, taken := object[name]; !taken {
			object[name] = native(value)
		}
	}
	return object
}

// native unwraps a value for expr and for JSON. A missing one is nil.
func native(v adapters.Value) any {
	switch v.Type {
	case adapters.Text:
		return v.Text
	case adapters.Number:
		return v.Number
	case adapters.Bool:
		return v.Bool
	case adapters.Time:
		return v.Time
	case adapters.TextList:
		return append([]string{}, v.List...)
	default:
		return nil
	}
}
