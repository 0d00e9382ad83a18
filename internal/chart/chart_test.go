package chart_test

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strings"
	"testing"

	"github.com/crawlsample/crawlsample/internal/chart"
)

func Example() {
	figure, err := chart.Plot{
		Title:  "Error against requests",
		X:      chart.Axis{Label: "requests", Log: true},
		Y:      chart.Axis{Label: "error", Percent: true, Include: []float64{0}},
		Series: []chart.Series{{Name: "walk", X: []float64{100, 1000}, Y: []float64{0.09, 0.03}}},
	}.HTML()
	if err != nil {
		panic(err)
	}
	var page strings.Builder
	if err := chart.Page(&page, "A report", figure); err != nil {
		panic(err)
	}
	fmt.Println(strings.Count(page.String(), "<svg"), strings.Contains(page.String(), ">1000<"))
	// Output: 1 true
}

func render(t *testing.T, p chart.Plot) string {
	t.Helper()
	figure, err := p.HTML()
	if err != nil {
		t.Fatal(err)
	}
	for decoder := xml.NewDecoder(strings.NewReader(string(figure) + p.SVG())); ; {
		if _, err := decoder.Token(); errors.Is(err, io.EOF) {
			return string(figure)
		} else if err != nil {
			t.Fatalf("%v in\n%s", err, figure)
		}
	}
}

func TestEveryColorComesFromTheTheme(t *testing.T) {
	var p chart.Plot
	for i := range 10 {
		x := []float64{1, 2, float64(3 + i)}
		p.Series = append(p.Series, chart.Series{Name: "s", X: x, Y: x, Low: []float64{0, 1, 2}, High: []float64{4, 5, 20}, Style: chart.Style(i % 4)})
	}
	figure := render(t, p)
	if baked := regexp.MustCompile(`#[0-9A-Fa-f]{6}`).FindString(figure); baked != "" {
		t.Errorf("the color %s would not follow the theme", baked)
	}
	for _, want := range []string{"var(--plot1)", "var(--plot3)", "var(--plotA)", "fill-opacity:0.2;fill:var(--plot3)", "stroke-dasharray"} {
		if !strings.Contains(figure, want) {
			t.Errorf("no %s in the figure", want)
		}
	}
}

func TestLogAxisBelowOne(t *testing.T) {
	figure := render(t, chart.Plot{Y: chart.Axis{Log: true}, Series: []chart.Series{{X: []float64{10, 20}, Y: []float64{0.017, 0.2}}}})
	for _, label := range []string{">0.02<", ">0.05<", ">0.1<", ">0.2<"} {
		if !strings.Contains(figure, label) {
			t.Errorf("no tick %s", label)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	const text = `"></text><script>alert(1)</script>`
	figure := render(t, chart.Plot{
		Title: text, Caption: text, X: chart.Axis{Label: text, Names: []string{text}}, Y: chart.Axis{Label: text},
		Series: []chart.Series{{Name: text, X: []float64{0}, Y: []float64{1}}},
	})
	if strings.Contains(figure, "<script") {
		t.Error(figure)
	}
}

func TestAwkwardData(t *testing.T) {
	nan := math.NaN()
	for name, test := range map[string]struct {
		y     []float64
		log   bool
		drawn bool
	}{
		"none":          {nil, false, false},
		"all unknown":   {[]float64{nan, nan}, false, false},
		"one point":     {[]float64{5}, true, true},
		"zeros":         {[]float64{0, 0}, false, true},
		"nearly level":  {[]float64{0.3, 0.3 + 1e-16}, false, true},
		"zero on a log": {[]float64{0, 2, math.Inf(1)}, true, true},
	} {
		axis := chart.Axis{Log: test.log}
		figure := render(t, chart.Plot{X: axis, Y: axis, Series: []chart.Series{{X: []float64{1, 2, 3}, Y: test.y}}})
		if strings.Contains(figure, "<svg") != test.drawn || strings.Contains(figure, "NaN") {
			t.Errorf("%s:\n%s", name, figure)
		}
	}
}
