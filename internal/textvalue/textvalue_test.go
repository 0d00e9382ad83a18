package textvalue_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/textvalue"
)

func TestAColumnSettlesItsNotation(t *testing.T) {
	for column, want := range map[string]string{
		"1,234|12,345,678|7":             "1234|12345678|7",
		"1,234|0,5":                      "1.234|0.5",
		"1.234|1.234,5":                  "1234|1234.5",
		"1.234|2.5|1e3|−2|１２":            "1.234|2.5|1000|-2|12",
		"1,234|1,250|12":                 "1234|1250|12",
		"1\u00a0234,5|1'234|12,34,567.5": "1234.5|1234|1234567.5",
		"1,234|12":                       "text|12",
		"01234|1234567890123456|0x1|1_0": "text|text|text|text",
		"1,2,3|1-2|e|1e999|12 34":        "text|text|text|text|text",
		"WAHR|falso|Yes|ЛОЖЬ|NA":         "true|false|true|false|missing",
		"ja|f":                           "text|text",
		"01/02/2024|31/01/2024 13:05":    "2024-02-01 00:00|2024-01-31 13:05",
		"1/2/2024|1/31/2024 1:05 PM":     "2024-01-02 00:00|2024-01-31 13:05",
		"01/02/2024|03/04/2024":          "text|text",
		"13/02/2024|02/13/2024":          "text|text",
		"01.02.2024|30.02.2024":          "2024-02-01 00:00|text",
		"2024-01-31 10:00:00.5+02:00|Mar 4, 2020|2024-01-31T10:00": "2024-01-31 08:00|2020-03-04 00:00|2024-01-31 10:00",
	} {
		cells := strings.Split(column, "|")
		notation := textvalue.NotationOf(slices.Values(cells))
		for i, cell := range cells {
			kind := notation.TypeOf(cell)
			value := notation.Parse(cell, kind)
			cells[i] = map[adapters.Type]string{
				adapters.Missing: "missing", adapters.Text: "text", adapters.Bool: fmt.Sprint(value.Bool),
				adapters.Number: strconv.FormatFloat(value.Number, 'f', -1, 64), adapters.Time: value.Time.Format(time.DateOnly + " 15:04"),
			}[kind]
		}
		if got := strings.Join(cells, "|"); got != want {
			t.Errorf("%s: got %s, want %s", column, got, want)
		}
	}
}

func TestCounts(t *testing.T) {
	for text, want := range map[string]float64{
		"1.2m": 1.2e6, "12 K": 12e3, "1'234": 1234, "1’234 Fans": 1234, "1.2 million": 1.2e6, "3.4万": 34e3, "3.4万人": 34e3, "1.1k": 1100,
		"1,2 Mio.": 1.2e6, "12 тыс. подписчиков": 12e3, "1.5B": 1.5e9, "2.5만명": 25e3, "10K+": 1e4, "1 234 567": 1234567, "1.234.567": 1234567,
		"Posts: 1,234 (3 a day)": 1234, "12 members": 12, "3 miles": 3, "12人": 12, "4.5 stars": 4.5, "top-10": 10, "karma -3": -3, "1.2e3": 1200,
	} {
		if got, ok := textvalue.Count(text, textvalue.Point); got != want || !ok {
			t.Errorf("%s: got %v, %t; want %v", text, got, ok, want)
		}
	}
	for _, text := range []string{"none", "12 mil", "1,2 B", "5 m", "1万2千", "3千万", "2 milj.", "1.2.3", "1.234"} {
		if got, ok := textvalue.Count(text, textvalue.UnknownMark); ok {
			t.Errorf("%s: got %v, want no number", text, got)
		}
	}
}
