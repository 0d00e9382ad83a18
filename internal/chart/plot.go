// Package chart draws plots as inline SVG, in a self-contained HTML page that
// follows the reader's light or dark theme and fits a phone.
package chart

import (
	"bytes"
	"fmt"
	"html/template"
	"image/color"
	"regexp"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Plot is one figure. All of its text is escaped when drawn.
type Plot struct {
	Title string
	// Caption stands below the figure.
	Caption string
	X, Y    Axis
	Series  []Series
}

// The drawing's size in points: small, so that its text is still legible when
// a phone shows all of its width.
const (
	width    = 380
	height   = 250
	fontSize = 12
)

// gonum bakes colors into the SVG. These stand-ins are swapped for CSS
// variables afterwards: 1 is text, 2 the grid, and those from 3 are series.
func standIn(number int) color.NRGBA { return color.NRGBA{B: uint8(number), A: 255} }

// bandMark is the green of a stand-in that is to be drawn translucent.
const bandMark = 0x10

const seriesColors = 8

var (
	bakedColor = regexp.MustCompile(`(fill|stroke):#00000([0-9A-F])`)
	bakedFont  = regexp.MustCompile(`font-family:[^;"]*;`)
	svgOpening = regexp.MustCompile(`(?s)^.*?<svg[^>]*>`)
)

// HTML returns the plot as a figure with its title and legend, for a [Page].
// Points that an axis cannot show (NaN, or not positive on a log axis) are left out.
func (p Plot) HTML() (template.HTML, error) {
	svg, err := p.svg()
	if err != nil {
		return "", fmt.Errorf("drawing %q: %w", p.Title, err)
	}
	type key struct {
		Name         string
		Color, Style int
	}
	var legend []key
	for i, s := range p.Series {
		if s.Name != "" {
			legend = append(legend, key{s.Name, s.color(i), int(s.Style)})
		}
	}
	var out strings.Builder
	err = templates().ExecuteTemplate(&out, "figure", struct {
		Plot
		Drawing       template.HTML
		Legend        []key
		Width, Height int
	}{p, template.HTML(svg), legend, width, height}) //nolint:gosec // vgsvg escapes its text
	return template.HTML(out.String()), err //nolint:gosec // made by html/template
}

// svg returns the drawing without its opening tag, or nothing if there is no point to show.
func (p Plot) svg() (string, error) {
	figure := plot.New()
	figure.BackgroundColor = nil
	grid := plotter.NewGrid()
	grid.Horizontal.Color, grid.Vertical.Color = standIn(2), standIn(2)
	figure.Add(grid)
	for i, s := range p.Series {
		plotters, err := s.plotters(standIn(2+s.color(i)), p.X, p.Y)
		if err != nil {
			return "", err
		}
		figure.Add(plotters...)
	}
	if figure.X.Min > figure.X.Max {
		return "", nil
	}
	p.X.apply(&figure.X)
	p.Y.apply(&figure.Y)

	canvas := vgsvg.New(width, height)
	figure.Draw(draw.Crop(draw.New(canvas), 2, -8, 4, -6))
	var out bytes.Buffer
	if _, err := canvas.WriteTo(&out); err != nil {
		return "", err
	}
	svg := bakedFont.ReplaceAllString(svgOpening.ReplaceAllString(out.String(), ""), "")
	svg = strings.ReplaceAll(svg, "fill:#00100", "fill-opacity:0.2;fill:#00000")
	return bakedColor.ReplaceAllString(strings.TrimSuffix(svg, "</svg>\n"), "$1:var(--plot$2)"), nil
}
