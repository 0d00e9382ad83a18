// Package chart draws plots as SVG: as files, or inline in a self-contained HTML
// page that follows the reader's light or dark theme and fits a phone.
package chart

import (
	"html/template"
	"strings"
)

// Plot is one figure. All of its text is escaped when drawn.
type Plot struct {
	Title string
	// Caption stands below the figure.
	Caption string
	X, Y    Axis
	Series  []Series
}

// HTML returns the plot as a figure with its title and legend, for a [Page].
// Points that an axis cannot show (NaN, or not positive on a log axis) are left out.
func (p Plot) HTML() (template.HTML, error) {
	drawing, err := p.Drawing(p.Title)
	if err != nil {
		return "", err
	}
	type key struct {
		Name         string
		Color, Style int
	}
	var legend []key
	for i, s := range p.Series {
		if s.Name != "" {
			legend = append(legend, key{s.Name, colorAt(i), int(s.Style)})
		}
	}
	return execute("figure", struct {
		Plot
		Drawn  template.HTML
		Legend []key
	}{p, drawing, legend})
}

// Drawing returns the svg element alone, or a note if there is no point to show. Its
// colors are the page's CSS variables --plot1 (text), --plot2 (grid), --plot3 and so on.
func (p Plot) Drawing(description string) (template.HTML, error) {
	c := canvas{themed: true}
	p.draw(&c, 0)
	return execute("drawing", struct {
		Description   string
		Elements      template.HTML
		Width, Height int
	}{description, template.HTML(c.String()), width, height}) //nolint:gosec // a canvas escapes its text
}

func execute(name string, data any) (template.HTML, error) {
	var out strings.Builder
	err := templates().ExecuteTemplate(&out, name, data)
	return template.HTML(out.String()), err //nolint:gosec // made by html/template
}

// SVG returns the plot as a file of its own.
func (p Plot) SVG() string {
	return file(p.Title, p.Caption, width, func(c *canvas, top float64) float64 {
		p.draw(c, top)
		y := top + height
		for i, s := range p.Series {
			if s.Name != "" {
				c.line(gridInk+ink(colorAt(i)), s.Style, 2, point{0, y + lineHeight/2}, point{20, y + lineHeight/2})
				y = c.paragraph(point{26, y}, width-26, fromLeft, s.Name)
			}
		}
		return y
	})
}

// draw fills width by height from top on. It draws nothing if there is no point to show.
func (p Plot) draw(c *canvas, top float64) {
	var across, up []float64
	for _, s := range p.Series {
		for _, values := range [][]float64{s.Y, s.Low, s.High} {
			for i := range min(len(s.X), len(values)) {
				if p.X.shows(s.X[i]) && p.Y.shows(values[i]) {
					across, up = append(across, s.X[i]), append(up, values[i])
				}
			}
		}
	}
	if len(across) == 0 {
		return
	}
	x, y := p.X.fit(across), p.Y.fit(up)
	x.to, y.from, y.to = width-lineHeight, top+height-lineHeight*1.5, top+lineHeight/2
	for _, t := range y.ticks() {
		x.from = max(x.from, textWidth(t.label)+fontSize)
	}
	if p.X.Label != "" {
		y.from -= lineHeight
		c.text(point{(x.from + x.to) / 2, top + height - lineHeight*0.6}, centred, p.X.Label)
	}
	if p.Y.Label != "" {
		x.from += lineHeight
		c.text(point{-(y.from + y.to) / 2, lineHeight / 2}, centred+` transform="rotate(-90)"`, p.Y.Label)
	}
	for _, t := range y.ticks() {
		c.line(gridInk, Line, 0.6, point{x.from, y.at(t.value)}, point{x.to, y.at(t.value)})
		c.text(point{x.from - 6, y.at(t.value)}, fromRight, t.label)
	}
	x.drawAcross(c, y.to, y.from)
	for i, s := range p.Series {
		s.draw(c, gridInk+ink(colorAt(i)), x, y)
	}
}
