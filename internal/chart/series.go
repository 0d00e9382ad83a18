package chart

import (
	"image/color"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Style is how a [Series] is drawn.
type Style int

// The styles of a series.
const (
	Line Style = iota
	Dashed
	Points
	LinePoints
)

// Series is one curve or set of points.
type Series struct {
	// Name goes into the legend, unless it is empty.
	Name string
	X, Y []float64
	// Low and High, if set, are parallel to X: a band around a line, or bars
	// through [Points].
	Low, High []float64
	Style     Style
	// Color counts from 1. The default is the series' position in its plot.
	Color int
}

// Level is a dashed horizontal line, such as a true value or a bound.
func Level(name string, y, fromX, toX float64) Series {
	return Series{Name: name, X: []float64{fromX, toX}, Y: []float64{y, y}, Style: Dashed}
}

func (s Series) color(position int) int {
	if s.Color > 0 {
		position = s.Color - 1
	}
	return 1 + position%seriesColors
}

func (s Series) plotters(ink color.NRGBA, x, y Axis) ([]plot.Plotter, error) {
	plotters, err := s.intervals(ink, x, y)
	if err != nil {
		return nil, err
	}
	var points plotter.XYs
	for i := range min(len(s.X), len(s.Y)) {
		if x.shows(s.X[i]) && y.shows(s.Y[i]) {
			points = append(points, plotter.XY{X: s.X[i], Y: s.Y[i]})
		}
	}
	if len(points) == 0 {
		return plotters, nil
	}
	line, dots, err := plotter.NewLinePoints(points)
	if err != nil {
		return nil, err
	}
	line.Color, line.Width = ink, 1.6
	dots.Color, dots.Radius, dots.Shape = ink, 2.5, draw.CircleGlyph{}
	if s.Style == Dashed {
		line.Width, line.Dashes = 1.2, []vg.Length{5, 3}
	}
	if s.Style != Points {
		plotters = append(plotters, line)
	}
	if s.Style == Points || s.Style == LinePoints || len(points) == 1 {
		plotters = append(plotters, dots)
	}
	return plotters, nil
}

func (s Series) intervals(ink color.NRGBA, x, y Axis) ([]plot.Plotter, error) {
	var lows, highs plotter.XYs
	for i := range min(len(s.X), len(s.Low), len(s.High)) {
		if x.shows(s.X[i]) && y.shows(s.Low[i]) && y.shows(s.High[i]) {
			lows, highs = append(lows, plotter.XY{X: s.X[i], Y: s.Low[i]}), append(highs, plotter.XY{X: s.X[i], Y: s.High[i]})
		}
	}
	if s.Style != Points && len(lows) > 1 {
		slices.Reverse(highs)
		band, err := plotter.NewPolygon(append(lows, highs...))
		if err != nil {
			return nil, err
		}
		ink.G = bandMark
		band.Color, band.Width = ink, 0
		return []plot.Plotter{band}, nil
	}
	var bars []plot.Plotter
	for i := range lows {
		bar, err := plotter.NewLine(plotter.XYs{lows[i], highs[i]})
		if err != nil {
			return nil, err
		}
		bar.Color, bar.Width = ink, 1.6
		bars = append(bars, bar)
	}
	return bars, nil
}
