package report

import (
	"html/template"
	"math"

	"github.com/crawlsample/crawlsample/chart"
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

func addPoint(s *chart.Series, x float64, in poll.Interval, divisor float64) {
	s.X = append(s.X, x)
	s.Y = append(s.Y, float64(in.Value)/divisor)
	s.Low = append(s.Low, float64(in.Low)/divisor)
	s.High = append(s.High, float64(in.High)/divisor)
}

func curvePlot(r *poll.Result, curve poll.Curve) chart.Plot {
	var series chart.Series
	for _, point := range curve.Points {
		addPoint(&series, float64(point.Pages), point.Interval, 1)
	}
	return chart.Plot{
		Title:  label(r, poll.Row{Kind: curve.Kind, Expr: curve.Expr}),
		X:      chart.Axis{Label: "pages requested", Include: []float64{0}},
		Y:      chart.Axis{Percent: curve.Kind == poll.KindFraction},
		Series: []chart.Series{series},
	}
}

// degreePlot spreads each bin's share over its degrees, so that a power law is a line.
func degreePlot(r *poll.Result) chart.Plot {
	series := chart.Series{Style: chart.Points}
	for _, bin := range r.Detail.Degrees {
		addPoint(&series, math.Sqrt(float64(bin.From)*float64(bin.To)), bin.Share, float64(bin.To-bin.From+1))
	}
	return chart.Plot{
		Title:  "share of " + unit(r) + " with each degree",
		X:      chart.Axis{Label: "degree", Log: true},
		Y:      chart.Axis{Log: true, Percent: true},
		Series: []chart.Series{series},
	}
}
