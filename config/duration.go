package config

import (
	"errors"
	"regexp"
	"strconv"
	"time"
)

var dayOrWeek = regexp.MustCompile(`[\d.]+[dw]`)

// ParseDuration is [time.ParseDuration] with days (d) and weeks (w), as in 1d12h.
func ParseDuration(text string) (time.Duration, error) {
	length, err := time.ParseDuration(dayOrWeek.ReplaceAllStringFunc(text, func(part string) string {
		count, err := strconv.ParseFloat(part[:len(part)-1], 64)
		if err != nil {
			return part
		}
		if part[len(part)-1] == 'w' {
			count *= 7
		}
		return strconv.FormatFloat(24*count, 'f', -1, 64) + "h"
	}))
	if err != nil {
		return 0, errors.New("give a length of time with its unit, such as 30m, 8h or 1d")
	}
	return length, nil
}

// DurationFlag is the value of a flag that [ParseDuration] reads.
type DurationFlag time.Duration

// Set implements [pflag.Value].
func (d *DurationFlag) Set(text string) error {
	length, err := ParseDuration(text)
	*d = DurationFlag(length)
	return err
}

// String is "0" for no length, which keeps a default out of the help.
func (d *DurationFlag) String() string {
	if *d == 0 {
		return "0"
	}
	return time.Duration(*d).String()
}

// Type implements [pflag.Value].
func (d *DurationFlag) Type() string { return "duration" }
