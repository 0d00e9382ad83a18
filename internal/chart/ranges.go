package chart

// Ranges is a figure with a row for each estimate, on one axis.
type Ranges struct {
	Title, Caption string
	X              Axis
	Rows           []Range
}

// Range is an estimate with its interval. What is NaN is not drawn.
type Range struct {
	// Label stands before the drawing, and Text after it.
	Label, Text      string
	Value, Low, High float64
}

// SVG returns the figure as a file of its own.
func (r Ranges) SVG() string {
	const labels, drawing, gap = 220.0, 260.0, 16.0
	var values []float64
	texts := 0.0
	for _, row := range r.Rows {
		values, texts = append(values, row.Value, row.Low, row.High), max(texts, textWidth(row.Text))
	}
	x := r.X.fit(values)
	x.from, x.to = labels+gap, labels+gap+drawing
	return file(r.Title, r.Caption, x.to+gap+texts, func(c *canvas, top float64) float64 {
		var rows canvas
		y := top
		for _, row := range r.Rows {
			middle := y + lineHeight/2
			if x.shows(row.Low) && x.shows(row.High) {
				rows.line(gridInk+1, Line, 1.6, point{x.at(row.Low), middle}, point{x.at(row.High), middle})
			}
			if x.shows(row.Value) {
				rows.dot(gridInk+1, point{x.at(row.Value), middle})
			}
			rows.text(point{x.to + gap, middle}, fromLeft, row.Text)
			y = max(y+lineHeight, rows.paragraph(point{0, y}, labels, fromLeft, row.Label)) + 6
		}
		x.drawAcross(c, top, y)
		c.WriteString(rows.String())
		return y + lineHeight
	})
}
