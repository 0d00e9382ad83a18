// Package sitefield holds what the site files of web sites and of APIs agree on
// about a field's name and type.
package sitefield

import "github.com/crawlsample/crawlsample/adapters"

// Types has the type that each word for one stands for. Without a word, each value decides.
var Types = map[string]adapters.Type{
	"": adapters.Missing, "text": adapters.Text, "number": adapters.Number, "bool": adapters.Bool,
	"time": adapters.Time, "list": adapters.TextList,
}

// Usual has the word for the type of each field that most sites have.
var Usual = map[string]string{
	"handle": "text", "name": "text", "bio": "text", "lang": "text",
	"followers": "number", "following": "number", "post_count": "number", "created": "time", "last_post": "time",
}

// IsReserved reports whether expressions use a name for something other than a site's field.
func IsReserved(name string) bool { return name == "id" || name == "degree" || name == "posts" }
