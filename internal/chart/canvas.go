package chart

import (
	"fmt"
	"html"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/crawlsample/crawlsample/internal/safetext"
)

// The drawing's size in points: small, so that its text is still legible when
// a phone shows all of its width.
const (
	width      = 380
	height     = 250
	fontSize   = 12
	lineHeight = 16
	// letterWidth is about that of a digit. Text cannot be measured without its font.
	letterWidth = 6.6
)

// ink numbers a color. Those of the series follow gridInk.
type ink int

const (
	textInk ink = 1 + iota
	gridInk
	seriesColors = 8
)

// paperColors are the inks of a file, which has no page to take a theme from.
var paperColors = [...]string{textInk: "#39414b", "#d8dee4", "#0067b1", "#d55e00", "#00875f", "#b0509a", "#9a7400", "#3a9bd0", "#6e7781", "#6f42c1"}

// canvas collects the elements of an SVG drawing, with y growing downwards.
type canvas struct {
	strings.Builder
	// themed takes the colors from the page's CSS variables.
	themed bool
}

type point struct{ x, y float64 }

func (c *canvas) color(i ink) string {
	if c.themed {
		return fmt.Sprintf("var(--plot%X)", int(i))
	}
	return paperColors[i]
}

func (c *canvas) shape(element, style string, points []point) {
	fmt.Fprintf(c, `<%s style="%s" points="`, element, style)
	for _, p := range points {
		fmt.Fprintf(c, "%.1f,%.1f ", p.x, p.y)
	}
	c.WriteString("\"/>\n")
}

func (c *canvas) line(i ink, style Style, thickness float64, points ...point) {
	dashes := ""
	if style == Dashed {
		dashes = ";stroke-dasharray:5,3"
	}
	c.shape("polyline", fmt.Sprintf("fill:none;stroke-linejoin:round;stroke:%s;stroke-width:%g%s", c.color(i), thickness, dashes), points)
}

func (c *canvas) band(i ink, outline []point) {
	c.shape("polygon", "fill-opacity:0.2;fill:"+c.color(i), outline)
}

func (c *canvas) dot(i ink, at point) {
	fmt.Fprintf(c, `<circle style="fill:%s" cx="%.1f" cy="%.1f" r="2.8"/>`+"\n", c.color(i), at.x, at.y)
}

// The ways to set text at a point.
const (
	fromLeft  = `text-anchor="start"`
	centred   = `text-anchor="middle"`
	fromRight = `text-anchor="end"`
)

// text writes a line whose middle is at the point's height.
func (c *canvas) text(at point, attributes, text string) {
	fmt.Fprintf(c, `<text style="fill:%s" font-size="%d" x="%.1f" y="%.1f" %s>%s</text>`+"\n",
		c.color(textInk), fontSize, at.x, at.y+fontSize/3, attributes, html.EscapeString(notInXML.Replace(safetext.Line(text))))
}

var notInXML = strings.NewReplacer("\ufffe", "\ufffd", "\uffff", "\ufffd")

// paragraph wraps text to a width, and returns the height below it.
func (c *canvas) paragraph(at point, width float64, attributes, text string) float64 {
	line := ""
	for word := range strings.FieldsSeq(runewidth.Truncate(text, 400, "…")) {
		if line != "" && textWidth(line+word) > width {
			c.text(point{at.x, at.y + lineHeight/2}, attributes, line)
			line, at.y = "", at.y+lineHeight
		}
		line += runewidth.Truncate(word, int(width/letterWidth), "…") + " "
	}
	if line != "" {
		c.text(point{at.x, at.y + lineHeight/2}, attributes, line)
		at.y += lineHeight
	}
	return at.y
}

func textWidth(text string) float64 { return letterWidth * float64(runewidth.StringWidth(text)) }

const margin = 12

// file makes a whole SVG document of a title, what draw adds from a height on, and a caption.
func file(title, caption string, width float64, draw func(c *canvas, top float64) (bottom float64)) string {
	var c canvas
	bottom := draw(&c, 6+c.paragraph(point{0, 0}, width, `font-weight="bold"`, title))
	bottom = c.paragraph(point{0, bottom + 6}, width, fromLeft, caption)
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="%d %[1]d %[2]d %[3]d" width="%[2]d" height="%[3]d" font-family="Liberation Sans, Arial, Helvetica, sans-serif">
<rect x="%[1]d" y="%[1]d" width="100%%" height="100%%" fill="#fff"/>
%[4]s</svg>
`, -margin, int(width)+2*margin, int(bottom)+2*margin, c.String())
}
