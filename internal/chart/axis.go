package chart

import (
	"math"
	"strconv"

	"gonum.org/v1/plot"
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

func (a Axis) apply(axis *plot.Axis) {
	axis.Label.Text = a.Label
	axis.Label.Padding = 4
	axis.Color, axis.Tick.Color = standIn(2), standIn(2)
	axis.Label.TextStyle.Color, axis.Tick.Label.Color = standIn(1), standIn(1)
	axis.Label.TextStyle.Font.Variant, axis.Tick.Label.Font.Variant = "Sans", "Sans"
	axis.Label.TextStyle.Font.Size, axis.Tick.Label.Font.Size = fontSize, fontSize-1
	axis.Tick.Marker = plot.TickerFunc(a.ticks)
	for _, value := range a.Include {
		if a.shows(value) {
			axis.Min, axis.Max = min(axis.Min, value), max(axis.Max, value)
		}
	}
	switch {
	case a.Names != nil:
		axis.Min, axis.Max = -0.5, float64(len(a.Names))-0.5
	case a.Log:
		axis.Scale = plot.LogScale{}
		axis.Min, axis.Max = axis.Min/1.1, axis.Max*1.1
	case axis.Max-axis.Min <= 1e-9*math.Abs(axis.Max):
		room := math.Abs(axis.Max) / 10
		axis.Min, axis.Max = axis.Min-room, axis.Max+room
	}
}

func (a Axis) ticks(low, high float64) []plot.Tick {
	var ticks []plot.Tick
	for i, name := range a.Names {
		ticks = append(ticks, plot.Tick{Value: float64(i), Label: name})
	}
	if ticks != nil {
		return ticks
	}
	if a.Log && high/low > 5 {
		ticks = logTicks(low, high)
	} else {
		ticks = plot.DefaultTicks{}.Ticks(low, high)
	}
	for i, tick := range ticks {
		if !tick.IsMinor() {
			ticks[i].Label = a.format(tick.Value)
		}
	}
	return ticks
}

// logTicks labels the powers of ten, and their doubles and fives where the
// range is too short to hold three of them.
func logTicks(low, high float64) []plot.Tick {
	var ticks []plot.Tick
	// plot.LogTicks leaves out the lowest decade of an axis that begins below 1.
	for exponent := int(math.Floor(math.Log10(low))); math.Pow10(exponent) <= high; exponent++ {
		for digit := 1; digit <= 9; digit++ {
			tick := plot.Tick{Value: float64(digit) * math.Pow10(exponent)}
			if digit == 1 || high/low < 300 && (digit == 2 || digit == 5) {
				tick.Label = "major"
			}
			ticks = append(ticks, tick)
		}
	}
	return ticks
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
