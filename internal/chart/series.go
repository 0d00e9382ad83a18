package chart

import "slices"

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
}

// Level is a dashed horizontal line, such as a true value or a bound.
func Level(name string, y, fromX, toX float64) Series {
	return Series{Name: name, X: []float64{fromX, toX}, Y: []float64{y, y}, Style: Dashed}
}

// colorAt is the color of the series at a position in its plot, counted from 1.
func colorAt(position int) int { return 1 + position%seriesColors }

// points places the pairs that both axes can show.
func (s Series) points(x, y scale, values, partners []float64) (points []point) {
	for i := range min(len(s.X), len(values), len(partners)) {
		if x.shows(s.X[i]) && y.shows(values[i]) && y.shows(partners[i]) {
			points = append(points, point{x.at(s.X[i]), y.at(values[i])})
		}
	}
	return points
}

func (s Series) draw(c *canvas, color ink, x, y scale) {
	lows, highs := s.points(x, y, s.Low, s.High), s.points(x, y, s.High, s.Low)
	if s.Style != Points && len(lows) > 1 {
		slices.Reverse(highs)
		c.band(color, append(lows, highs...))
	} else {
		for i := range lows {
			c.line(color, Line, 1.6, lows[i], highs[i])
		}
	}
	points := s.points(x, y, s.Y, s.Y)
	if s.Style != Points && len(points) > 1 {
		c.line(color, s.Style, 1.6, points...)
	}
	if s.Style == Points || s.Style == LinePoints || len(points) == 1 {
		for _, at := range points {
			c.dot(color, at)
		}
	}
}
