package report_test

import (
	"log"
	"os"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/poll"
	"github.com/crawlsample/crawlsample/report"
)

func ExampleSamples() {
	var fields adapters.FieldWriter
	result := &poll.Result{
		Columns: []string{"bio"},
		Samples: []poll.Account{{ID: "17", Degree: 4, Weight: 1, Fields: fields.Text("bio", "=2+2").Fields()}},
	}
	if err := report.Samples(os.Stdout, result, report.CSV); err != nil {
		log.Fatal(err)
	}
	// Output:
	// id,degree,weight,bio
	// 17,4,1,'=2+2
}
