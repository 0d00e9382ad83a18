package report

import (
	"html/template"
	"math"

	"github.com/crawlsample/crawlsample/internal/chart"
	"github.com/crawlsample/crawlsample/poll"
)

// draw adds the plots to the page.
func (p *page) draw(r *poll.Result) (err error) {
	p.Curves = make([]template.HTML, len(r.Detail.Curves))
	for i, curve := range r.Detail.Curves {
		if p.Curves[i], err = curvePlot(r, curve).HTML(); err != nil {
			return err
		}
	}
	if len(r.Detail.Degrees) > 0 {
		p.Degrees, err = degreePlot(r).HTML()
	}
	return err
}

func addPoint(s *chart.Series, x float64, in poll.Interval) {
	s.X = append(s.X, x)
	s.Y = append(s.Y, float64(in.Value))
	s.Low = append(s.Low, float64(in.Low))
	s.High = append(s.High, float64(in.High))
}

func curvePlot(r *poll.Result, curve poll.Curve) chart.Plot {
	var series chart.Series
	for _, point := range settled(curve.Points) {
		addPoint(&series, float64(point.Pages), point.Interval)
	}
	return chart.Plot{
		Title:  label(r, poll.Row{Kind: curve.Kind, Expr: curve.Expr}),
		X:      chart.Axis{Label: "pages requested"},
		Y:      chart.Axis{Percent: curve.Kind == poll.KindFraction},
		Series: []chart.Series{series},
	}
}

// settled leaves out the first points, up to half of them, where a band is so
// wide that the rest of the curve would look flat beside it.
func settled(points []poll.Point) []poll.Point {
	const widest = 4 // times the band at the middle point
	middle := len(points) / 2
	for i := middle - 1; i >= 0; i-- {
		if points[i].High-points[i].Low > widest*(points[middle].High-points[middle].Low) {
			return points[i+1:]
		}
	}
	return points
}

func degreePlot(r *poll.Result) chart.Plot {
	series := chart.Series{Style: chart.LinePoints}
	for _, bin := range r.Detail.Degrees {
		addPoint(&series, math.Sqrt(float64(bin.From)*float64(bin.To)), bin.Share)
	}
	return chart.Plot{
		Title:  "share of " + unit(r) + " by degree, in bins that double",
		X:      chart.Axis{Label: "degree", Log: true},
		Y:      chart.Axis{Percent: true, Include: []float64{0}},
		Series: []chart.Series{series},
	}
}
