package question_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/question"
)

func TestASheetsWeightsOnASiteWithAFieldOfThatName(t *testing.T) {
	site := question.Schema{Fields: map[string]adapters.Type{"weight": adapters.Number}}
	for text, want := range map[string]float64{
		"id,degree,weight,label\na,3,0.5,yes\nb,2,1.5,no\n": 0.5,
		"id,weight,label\na,70,yes\nb,81,no\n":              1,
	} {
		path := filepath.Join(t.TempDir(), "labels.csv")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		labels, err := question.ReadLabels(path, site, func(columns, _ []string) ([]string, error) { return columns, nil })
		if err != nil || labels.Rows[0].Weight != want {
			t.Errorf("%q: got %+v and %v", text, labels, err)
		}
	}
}
