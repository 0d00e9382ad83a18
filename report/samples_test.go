package report

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"io"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/crawlsample/crawlsample/internal/safetext"
)

func TestTheSheetHasNoCellThatWouldRun(t *testing.T) {
	text := written(t, func(w io.Writer) error { return Samples(w, sheet(), CSV) })
	got, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	want := [][]string{
		{"id", "degree", "weight", "bio", "score", "bot", "created", "tags", "posts", "draw_order", "label"},
		{"'@ann", "3", "0.3333333333333333", "'" + safetext.Line(hostile), "-1.5", "false", "1970-01-02T00:00:00Z", "'+a | b", "'-one\n\ntwo", "1", ""},
		{"007", "", "1", "", "", "", "", "", "", "2", ""},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, %v\nwant %q", got, err, want)
	}
}

func TestJSONLinesKeepsIdsAsTextAndLeavesOutWhatIsMissing(t *testing.T) {
	lines := strings.Split(written(t, func(w io.Writer) error { return Samples(w, sheet(), JSONLines) }), "\n")
	var first struct{ Bio string }
	if err := json.Unmarshal([]byte(lines[0]), &first); err != nil || first.Bio != hostile {
		t.Errorf("the first line is %s: %v", lines[0], err)
	}
	if want := `{"id":"007","weight":1}`; len(lines) != 3 || lines[1] != want {
		t.Errorf("got %q, want a second and last line %s", lines, want)
	}
}

func TestParquetKeepsTypesAndMissingValues(t *testing.T) {
	type row struct {
		ID      *string   `parquet:"id"`
		Degree  *int64    `parquet:"degree"`
		Bio     *string   `parquet:"bio"`
		Score   *float64  `parquet:"score"`
		Bot     *bool     `parquet:"bot"`
		Created time.Time `parquet:"created,optional,timestamp(millisecond)"`
	}
	var file bytes.Buffer
	if err := Samples(&file, sheet(), Parquet); err != nil {
		t.Fatal(err)
	}
	got, err := parquet.Read[row](bytes.NewReader(file.Bytes()), int64(file.Len()))
	want := []row{
		{new("@ann"), new(int64(3)), new(hostile), new(-1.5), new(false), time.Unix(86400, 0).UTC()},
		{ID: new("007")},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
}

func TestTheSheetKeepsTheConditionItWasDrawnUnder(t *testing.T) {
	r := sheet()
	r.Where = `lang == "en"`
	got, err := csv.NewReader(strings.NewReader(written(t, func(w io.Writer) error { return Samples(w, r, CSV) }))).ReadAll()
	if err != nil || got[0][9] != "drawn_where" || got[2][9] != r.Where || got[2][11] != "" {
		t.Errorf("got %q, %v", got, err)
	}
}
