package question_test

import (
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/question"
)

func TestUntypedFieldsEqualEitherSpelling(t *testing.T) {
	untyped := question.Schema{Fields: map[string]adapters.Type{"zip": adapters.Missing, "code": adapters.Missing, "none": adapters.Missing}}
	account := question.Account{Fields: new(adapters.FieldWriter).Number("zip", 12).Text("code", "7").Fields()}
	for source, want := range map[string]string{
		`zip == "12"`: "true", `12 == zip`: "true", `zip != "12"`: "false", `zip in ["12", "x"]`: "true", `zip == "13"`: "false",
		`code == 7`: "true", `code not in [7]`: "false", `code != 8`: "true", `none == 7`: "", `none != "7"`: "",
	} {
		e, err := question.Compile(source, question.Category, untyped)
		if err != nil {
			t.Fatal(err)
		}
		if got := e.Group(account); got != want {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}
