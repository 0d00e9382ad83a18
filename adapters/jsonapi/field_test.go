package jsonapi_test

import (
	"net/http"
	"reflect"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/standin"
)

func TestUntypedFieldsKeepTheirJSONType(t *testing.T) {
	const body = `{"id":"ann","age":31,"zip":"007","pro":false,"tags":["a",2],"home":{"x":1},"name":5}`
	const fields = "fields: {age: $.age, zip: $.zip, pro: $.pro, tags: $.tags, home: $.home, name: $.name, stars: {path: $.stars, default: 0}}"
	site := open(t, standin.Serve(t, standin.Fixed(http.StatusOK, body)), plain+fields)
	profile := standin.Read(t, site, adapters.Request{Kind: adapters.KindProfile, ID: "ann"}).Profile
	for name, want := range map[string]adapters.Value{
		"age": {Type: adapters.Number, Number: 31}, "zip": {Type: adapters.Text, Text: "007"}, "pro": {Type: adapters.Bool},
		"tags": {Type: adapters.TextList, List: []string{"a", "2"}}, "home": {},
		"name": {Type: adapters.Text, Text: "5"}, "stars": {Type: adapters.Number},
	} {
		if got := profile.Fields.Get(name); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}
