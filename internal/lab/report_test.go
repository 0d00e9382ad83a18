package lab_test

import (
	"encoding/json"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/crawlsample/crawlsample/internal/chart"
	"github.com/crawlsample/crawlsample/internal/lab"
)

func smallReport() *lab.Report {
	table := &lab.Table{Key: "rows", Title: "Errors", Columns: []lab.Column{
		{Key: "method", Title: "method"}, {Key: "n", Title: "requests"}, {Key: "error", Title: "error", Format: "%.2f"},
	}}
	table.Add(lab.Text("walk"), lab.Number(1000), lab.Number(0.126))
	table.Add(lab.Text("<b>"), lab.Number(30), lab.Number(math.NaN()))
	table.Plots = []chart.Plot{{Series: table.Series("method", "n", "error", chart.LinePoints)}}
	return &lab.Report{Title: "A trial", Tables: []*lab.Table{table}}
}

func ExampleReport() {
	if err := smallReport().WriteText(os.Stdout); err != nil {
		panic(err)
	}
	// Output:
	// A trial
	//
	// Errors
	//   method  requests  error
	//   walk        1000   0.13
	//   <b>           30      –
}

func TestReportAsJSON(t *testing.T) {
	var out strings.Builder
	if err := smallReport().WriteJSON(&out); err != nil {
		t.Fatal(err)
	}
	compact, err := json.Marshal(json.RawMessage(out.String()))
	const want = `{"rows":[{"method":"walk","n":1000,"error":0.126},{"method":"\u003cb\u003e","n":30,"error":null}],"notes":[]}`
	if err != nil || string(compact) != want {
		t.Errorf("got %s, %v", compact, err)
	}
}

func TestReportAsHTML(t *testing.T) {
	var out strings.Builder
	if err := smallReport().WriteHTML(&out); err != nil {
		t.Fatal(err)
	}
	if page := out.String(); strings.Contains(page, "<b>") || !strings.Contains(page, `<td class="num">0.13</td>`) || !strings.Contains(page, "<svg") {
		t.Error(page)
	}
}
