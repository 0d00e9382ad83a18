package textvalue

import (
	"iter"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// Mark says how to read 1.234 and 1,234.
type Mark uint8

// The decimal marks.
const (
	// UnknownMark reads neither.
	UnknownMark Mark = iota
	// Plain reads 1.234 as programs write it, and not 1,234.
	Plain
	// Point reads 1.234 as a fraction and 1,234 as a whole number.
	Point
	// Comma reads them the other way round.
	Comma
)

// IsDigits reports whether text is one or more of 0 to 9.
func IsDigits[Text string | []byte](text Text) bool {
	for i := range len(text) {
		if text[i]-'0' > 9 {
			return false
		}
	}
	return len(text) > 0
}

// IsCode reports whether digits would lose something as a number: a postal
// code's leading zero, or the end of an id that is too long for a float64.
func IsCode(text string) bool {
	return IsDigits(text) && (len(text) > 15 || len(text) > 1 && text[0] == '0')
}

// Number reads a decimal number, with or without marks between its thousands.
func Number(text string, mark Mark) (float64, bool) {
	withPoint, withComma := readings(text)
	switch {
	case math.IsNaN(withPoint):
		return withComma, !math.IsNaN(withComma)
	case math.IsNaN(withComma), withPoint == withComma:
		return withPoint, true
	case mark == Comma:
		return withComma, true
	}
	return withPoint, mark == Point || mark == Plain && !strings.Contains(text, ",")
}

var (
	typography = strings.NewReplacer("−", "-", "’", "'", "\u00a0", " ", "\u202f", " ", "\u2009", " ")
	swapMarks  = strings.NewReplacer(",", ".", ".", ",")
	ungroup    = strings.NewReplacer(",", "", "'", "", " ", "")
	// grouped has its digits in threes, or as in India in twos before the last three.
	grouped = regexp.MustCompile(`^[-+]?[1-9](\d{0,2}([,' ]\d{3})+|\d?(,\d\d)+,\d{3})(\.\d+)?$`)
)

// readings gives the number with the point and with the comma as its decimal
// mark. Each is NaN if the text cannot be read so.
func readings(text string) (withPoint, withComma float64) {
	if strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		text = typography.Replace(width.Fold.String(text))
	}
	// This spares ParseFloat the dates, whose errors are costly, and keeps 0x1F and inf from it.
	if strings.Trim(text, "0123456789+-.,' eE") != "" || strings.LastIndexByte(text, '-') > 0 && !strings.ContainsAny(text, "eE") {
		return math.NaN(), math.NaN()
	}
	if withPoint = readPoint(text); !strings.ContainsAny(text, ".,") {
		return withPoint, withPoint
	}
	if last := strings.LastIndexByte(text, '.'); last >= 0 && len(text)-last != len(".000") && !strings.Contains(text, ",") {
		return withPoint, math.NaN()
	}
	return withPoint, readPoint(swapMarks.Replace(text))
}

func readPoint(text string) float64 {
	if at := strings.IndexAny(text, ",' "); at >= 0 {
		if len(text)-at < len(",000") || at > len("-000") || !grouped.MatchString(text) {
			return math.NaN()
		}
		text = ungroup.Replace(text)
	}
	number, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return math.NaN()
	}
	return number
}

// markOf finds the decimal mark of a column of numbers, from the cells that
// have one reading only.
func markOf(cells iter.Seq[string]) Mark {
	var point, comma, bare, trailingZero bool
	for cell := range cells {
		if IsDigits(cell) {
			bare = true
			continue
		}
		withPoint, withComma := readings(cell)
		if math.IsNaN(withPoint) && math.IsNaN(withComma) && !IsMissing(cell) {
			return UnknownMark
		}
		point = point || math.IsNaN(withComma) && !math.IsNaN(withPoint)
		comma = comma || math.IsNaN(withPoint) && !math.IsNaN(withComma)
		trailingZero = trailingZero || strings.Contains(cell, ",") && strings.HasSuffix(cell, "0")
	}
	switch {
	case comma && !point:
		return Comma
	// A format that pads the fraction of 1,250 would have given 12 a fraction too.
	case !comma && (point || bare && trailingZero):
		return Point
	}
	return UnknownMark
}
