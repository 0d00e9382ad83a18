package adapters_test

import (
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
)

// Whatever bytes are read as fields, writing them and reading them again changes nothing.
func FuzzFields(f *testing.F) {
	f.Add(string(new(adapters.FieldWriter).Text("bio", "x").Number("n", 1.5).Bool("bot", true).
		Set("tags", adapters.Value{Type: adapters.TextList, List: []string{"a", ""}}).Fields()))
	rewrite := func(fields adapters.Fields) adapters.Fields {
		var w adapters.FieldWriter
		for name, value := range fields.All() {
			w.Set(name, value)
		}
		return w.Fields()
	}
	f.Fuzz(func(t *testing.T, packed string) {
		once := rewrite(adapters.Fields(packed))
		if twice := rewrite(once); twice != once {
			t.Errorf("%q became %q and then %q", packed, once, twice)
		}
	})
}
