package question

import (
	"slices"
	"strings"

	"github.com/crawlsample/crawlsample/adapters"
)

// The accounts that a question about a post or a link can name, as in author.bot.
const (
	Author = "author"
	From   = "from"
	To     = "to"
)

// PostFields are a post's own fields.
var PostFields = []adapters.FieldSpec{
	{Name: "date", Type: adapters.Time}, {Name: "lang", Type: adapters.Text},
	{Name: "reply", Type: adapters.Bool}, {Name: "text", Type: adapters.Text},
}

// Scoped returns the schema of a thing with some fields of its own, that leads to
// accounts. Their fields are named as in author.bot.
func (s Schema) Scoped(own []adapters.FieldSpec, owners ...string) Schema {
	scoped := SchemaOf(adapters.Traits{Fields: own}, s.Now)
	scoped.Owners = owners
	for _, owner := range owners {
		for name, kind := range s.Fields {
			scoped.Fields[owner+"."+name] = kind
		}
		scoped.Fields[owner+"."+FieldID], scoped.Fields[owner+"."+FieldDegree] = adapters.Text, adapters.Number
	}
	return scoped
}

// OfAccount returns the account's field that a name stands for, and false for a
// field of a post itself.
func (s Schema) OfAccount(name string) (field string, ok bool) {
	if len(s.Owners) == 0 {
		return name, true
	}
	owner, field, _ := strings.Cut(name, ".")
	return field, slices.Contains(s.Owners, owner)
}

// As returns those of an account's fields that some names, such as author.bot, stand for.
func (a Account) As(owner string, names []string) adapters.Fields {
	var w adapters.FieldWriter
	for _, name := range names {
		switch field, ok := strings.CutPrefix(name, owner+"."); {
		case !ok:
		case field == FieldID:
			w.Text(name, a.ID)
		case field != FieldDegree:
			w.Set(name, a.Fields.Get(field))
		case a.Degree != UnknownDegree:
			w.Number(name, float64(a.Degree))
		}
	}
	return w.Fields()
}

// OfPost returns those of a post's own fields that are among some names.
func OfPost(post adapters.Post, names []string) adapters.Fields {
	var w adapters.FieldWriter
	for _, name := range names {
		switch {
		case name == "date" && !post.Date.IsZero():
			w.Set(name, adapters.Value{Type: adapters.Time, Time: post.Date})
		case name == "lang" && post.Lang != "":
			w.Text(name, post.Lang)
		case name == "reply":
			w.Bool(name, post.Reply)
		case name == "text":
			w.Text(name, post.Text)
		}
	}
	return w.Fields()
}
