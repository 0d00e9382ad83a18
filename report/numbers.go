package report

import (
	"fmt"
	"math"
	"sync"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/crawlsample/crawlsample/poll"
)

const (
	unknown = "unknown"
	exact   = "exact"
)

var english = sync.OnceValue(func() *message.Printer { return message.NewPrinter(language.English) })

// sprintf is [fmt.Sprintf] with thousands separated.
func sprintf(format string, args ...any) string { return english().Sprintf(format, args...) }

// scale writes numbers that belong together in one unit and to one precision.
type scale struct {
	factor   float64
	decimals int
	unit     string
	// stepped is set for values of which many accounts share each, so that an interval of
	// no width does not make one exact.
	stepped bool
	// signed puts a plus before what is not negative.
	signed bool
}

// scaleOf shows two digits of an interval's half-width, or four of an exact value.
// Percentages have at least one decimal, so that a column of them lines up.
func scaleOf(kind poll.Kind, in poll.Interval) scale {
	s := scale{factor: 1}
	switch kind {
	case poll.KindSize:
		return s
	case poll.KindFraction, poll.KindTop:
		s.factor, s.decimals, s.unit = 100, 1, "%"
	case poll.KindQuantile:
		if s.stepped = true; isWhole(in.Value) && isWhole(in.Low) && isWhole(in.High) {
			return s
		}
	default:
	}
	if halfWidth := (in.High - in.Low) / 2; halfWidth.Known() && halfWidth > 1e-9 {
		s.decimals = max(s.decimals, decimalsFor(float64(halfWidth)*s.factor, 2))
	} else {
		s.decimals = decimalsFor(float64(in.Value)*s.factor, 4)
	}
	return s
}

func isWhole(n poll.Number) bool { return float64(n) == math.Round(float64(n)) || !n.Known() }

// decimalsFor is the number of decimals that shows so many digits of x.
func decimalsFor(x float64, digits int) int {
	if x == 0 || !poll.Number(x).Known() {
		return 0
	}
	return min(max(digits-1-int(math.Floor(math.Log10(math.Abs(x)))), 0), 8)
}

func (s scale) number(n poll.Number) string {
	if !n.Known() {
		return unknown
	}
	x := float64(n) * s.factor
	if math.Abs(x) <= 0.5*math.Pow10(-s.decimals) {
		x = 0 // not "-0.0"
	}
	flag := ""
	if s.signed {
		flag = "+"
	}
	return sprintf(fmt.Sprintf("%%%s.%df%%s", flag, s.decimals), x, s.unit)
}

func (s scale) interval(in poll.Interval) string {
	switch {
	case in.Low.Known() && in.Low == in.High && !s.stepped:
		return exact
	case in.Low.Known() && in.High.Known():
		return s.number(in.Low) + " to " + s.number(in.High)
	case in.Low.Known():
		return "at least " + s.number(in.Low)
	case in.High.Known():
		return "at most " + s.number(in.High)
	}
	return unknown
}

// withInterval writes a value with its interval in brackets.
func withInterval(kind poll.Kind, in poll.Interval) string {
	s := scaleOf(kind, in)
	if !in.Low.Known() && !in.High.Known() {
		return s.number(in.Value)
	}
	return s.number(in.Value) + " (" + s.interval(in) + ")"
}

// rough writes a number with at least two digits.
func rough(n poll.Number) string {
	return scale{factor: 1, decimals: decimalsFor(float64(n), 2)}.number(n)
}

// whole writes a number with no decimals.
func whole(n poll.Number) string { return scale{factor: 1}.number(n) }

// percent writes a share with at least two digits.
func percent(share poll.Number) string { return rough(100*share) + "%" }

// span writes a length of time in the unit that suits it.
func span(d time.Duration) string {
	switch {
	case d < 100*time.Second:
		return sprintf("%.0f s", math.Ceil(d.Seconds()))
	case d < 100*time.Minute:
		return sprintf("%.0f min", d.Minutes())
	case d < 72*time.Hour:
		return sprintf("%.1f h", d.Hours())
	}
	return sprintf("%.0f days", d.Hours()/24)
}

func hours(h float64) time.Duration {
	const century = 100 * 365 * 24 // far below what overflows a Duration
	return time.Duration(min(h, century) * float64(time.Hour))
}
