package textvalue

import (
	"iter"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Order says how to read 01/02/2024.
type Order uint8

// The orders of day and month.
const (
	UnknownOrder Order = iota
	DayFirst
	MonthFirst
)

var (
	// wholeLayouts are the common ones with a time of day.
	wholeLayouts = []string{time.RFC3339, time.DateTime, time.RFC1123Z, time.RFC1123, time.RubyDate}
	dayLayouts   = []string{"2006-1-2", "2006/1/2", "2006.1.2", "2 Jan 2006", "2 January 2006", "2-Jan-2006", "Jan 2, 2006", "January 2, 2006"}
	clockLayouts = []string{
		"15:04:05", "15:04", "15:04:05Z07:00", "15:04:05Z0700", "15:04:05Z07", "15:04Z07:00", "15:04:05 Z0700", "15:04:05 UTC", "3:04:05 PM", "3:04 PM",
	}
	// dayAndClock parts a date from its time of day.
	dayAndClock = regexp.MustCompile(`^(.{4,18}\d)(?:,? |T)(\d\d?:.*)$`)
	yearLast    = regexp.MustCompile(`^(\d\d?)([-/.])(\d\d?)[-/.](\d{4})\b`)
)

// Date reads a date with or without a time, which is in UTC unless it says.
// With dots, as in 01.02.2024, the day comes first unless order says otherwise.
func Date(text string, order Order) (time.Time, bool) {
	if len(text) < len("1/2/2024") || len(text) > 40 {
		return time.Time{}, false
	}
	hasClock := strings.Contains(text, ":")
	layouts := dayLayouts
	if hasClock {
		layouts = wholeLayouts
	}
	if when, ok := firstLayout(layouts, text); ok {
		return when, true
	}
	if parts := yearLast.FindStringSubmatch(text); parts != nil {
		day, month := parts[1], parts[3]
		if order == MonthFirst {
			day, month = month, day
		} else if order == UnknownOrder && parts[2] != "." {
			return time.Time{}, false
		}
		text = parts[4] + "-" + month + "-" + day + text[len(parts[0]):]
	}
	if !hasClock {
		return firstLayout(dayLayouts, text)
	}
	parts := dayAndClock.FindStringSubmatch(text)
	if parts == nil {
		return time.Time{}, false
	}
	day, isDay := firstLayout(dayLayouts, parts[1])
	clock, isClock := firstLayout(clockLayouts, parts[2])
	// A time without a date falls on the first day of the year 0.
	return day.Add(clock.Sub(time.Date(0, 1, 1, 0, 0, 0, 0, time.UTC))), isDay && isClock
}

func firstLayout(layouts []string, text string) (time.Time, bool) {
	for _, layout := range layouts {
		if when, err := time.Parse(layout, text); err == nil {
			return when.UTC(), true
		}
	}
	return time.Time{}, false
}

// orderOf finds the order of a column of dates from the days after the 12th.
func orderOf(cells iter.Seq[string]) Order {
	var dayFirst, monthFirst bool
	for cell := range cells {
		if parts := yearLast.FindStringSubmatch(cell); parts != nil {
			first, _ := strconv.Atoi(parts[1])
			second, _ := strconv.Atoi(parts[3])
			dayFirst, monthFirst = dayFirst || first > 12, monthFirst || second > 12
		} else if !IsMissing(cell) {
			return UnknownOrder
		}
	}
	switch {
	case dayFirst == monthFirst:
		return UnknownOrder
	case dayFirst:
		return DayFirst
	}
	return MonthFirst
}
