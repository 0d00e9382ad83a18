package chart

import (
	"cmp"
	"math"
	"slices"
	"strconv"
)

// Axis describes one axis of a [Plot].
type Axis struct {
	Label string
	Log   bool
	// Percent shows 0.25 as 25%.
	Percent bool
	// Include lists values that the axis must span besides the data, such as 0.
	Include []float64
	// Names label the positions 0, 1, 2… in place of numbers.
	Names []string
}

func (a Axis) shows(value float64) bool {
	return !math.IsNaN(value) && !math.IsInf(value, 0) && (!a.Log || value > 0)
}

// scale is an axis with its range, and its place in a drawing.
type scale struct {
	Axis
	low, high, from, to float64
}

// fit spans the values that the axis can show. If there is none, low is above high.
func (a Axis) fit(values []float64) scale {
	s := scale{Axis: a, low: math.Inf(1), high: math.Inf(-1)}
	for _, value := range slices.Concat(values, a.Include) {
		if a.shows(value) {
			s.low, s.high = min(s.low, value), max(s.high, value)
		}
	}
	switch {
	case s.low > s.high:
	case a.Names != nil:
		s.low, s.high = -0.5, float64(len(a.Names))-0.5
	case a.Log:
		s.low, s.high = s.low/1.1, s.high*1.1
	case s.high-s.low <= 1e-9*math.Abs(s.high):
		room := cmp.Or(math.Abs(s.high)/10, 1)
		s.low, s.high = s.low-room, s.high+room
	}
	return s
}

func (s scale) at(value float64) float64 {
	share := (value - s.low) / (s.high - s.low)
	if s.Log {
		share = math.Log(value/s.low) / math.Log(s.high/s.low)
	}
	return s.from + share*(s.to-s.from)
}

type tick struct {
	value float64
	label string
}

func (s scale) ticks() (ticks []tick) {
	switch {
	case s.low > s.high:
	case s.Names != nil:
		for i, name := range s.Names {
			ticks = append(ticks, tick{float64(i), name})
		}
	case s.Log && s.high/s.low > 5:
		// Doubles and fives are added where the range is too short for three powers of ten.
		for exponent := int(math.Floor(math.Log10(s.low))); math.Pow10(exponent) <= s.high; exponent++ {
			for _, digit := range []float64{1, 2, 5} {
				if value := digit * math.Pow10(exponent); value >= s.low && value <= s.high && (digit == 1 || s.high/s.low < 300) {
					ticks = append(ticks, tick{value, s.format(value)})
				}
			}
		}
	default:
		step := roundStep((s.high - s.low) / 6)
		for i := math.Ceil(s.low / step); i*step <= s.high+step/1e6; i++ {
			ticks = append(ticks, tick{i * step, s.format(i*step + 0)}) // Adding 0 turns -0 into 0.
		}
	}
	return ticks
}

// roundStep rounds up to 1, 2 or 5 times a power of ten.
func roundStep(least float64) float64 {
	power := math.Pow10(int(math.Floor(math.Log10(least))))
	for _, digit := range []float64{1, 2, 5} {
		if digit*power >= least {
			return digit * power
		}
	}
	return 10 * power
}

// drawAcross draws a horizontal axis: its grid, and as many labels as have room.
func (s scale) drawAcross(c *canvas, top, bottom float64) {
	ticks, widest := s.ticks(), 0.0
	for _, t := range ticks {
		widest = max(widest, textWidth(t.label))
	}
	every := max(1, int(math.Ceil(widest*float64(len(ticks))/(s.to-s.from))))
	for i, t := range ticks {
		if x := s.at(t.value); i%every == 0 {
			c.line(gridInk, Line, 0.6, point{x, top}, point{x, bottom})
			c.text(point{x, bottom + lineHeight*0.7}, centred, t.label)
		}
	}
}

func (a Axis) format(value float64) string {
	suffix := ""
	switch size := math.Abs(value); {
	case a.Percent:
		value, suffix = 100*value, "%"
	case size >= 1e6 && size < 1e12:
		value, suffix = value/1e6, "M"
	case size >= 1e4 && size < 1e6:
		value, suffix = value/1e3, "k"
	}
	return strconv.FormatFloat(value, 'g', 6, 64) + suffix
}
