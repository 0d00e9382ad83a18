package config

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

// Rate is a number of requests per period, written "300/5m", "2/s" or
// "unlimited". The zero Rate means that none was given.
type Rate struct {
	Count int
	Per   time.Duration
}

// Unlimited lifts an adapter's own limits. The server's headers still hold.
var Unlimited = Rate{Count: -1}

const longestPeriod = 366 * 24 * time.Hour

var periodNames = map[string]time.Duration{
	"s": time.Second, "sec": time.Second, "second": time.Second,
	"m": time.Minute, "min": time.Minute, "minute": time.Minute,
	"h": time.Hour, "hour": time.Hour,
	"d": 24 * time.Hour, "day": 24 * time.Hour,
}

// ParseRate reads a rate. A fraction below one, as in "0.5/s", stretches the period.
func ParseRate(text string) (Rate, error) {
	if text = strings.TrimSpace(text); text == "unlimited" || text == "none" {
		return Unlimited, nil
	}
	number, period, _ := strings.Cut(strings.ReplaceAll(text, " ", ""), "/")
	count, _ := strconv.ParseFloat(number, 64)
	per, named := periodNames[period]
	if !named {
		per, _ = ParseDuration(period)
	}
	whole := max(1, float64(int(min(count, 1e9))))
	stretched := float64(per) * whole / count
	if valid := count > 0 && count <= 1e9 && stretched >= 1 && stretched <= float64(longestPeriod); !valid {
		return Rate{}, fmt.Errorf("%q is not a rate: write requests per period, such as 2/s or 300/5m, or unlimited", text)
	}
	if whole != count {
		per = time.Duration(stretched)
	}
	return Rate{int(whole), per}, nil
}

// IsZero reports whether no rate was given.
func (r Rate) IsZero() bool { return r == Rate{} }

// Limited reports whether the rate is given and finite.
func (r Rate) Limited() bool { return r.Count > 0 && r.Per > 0 }

// String gives the form that [ParseRate] reads, and nothing for the zero Rate.
func (r Rate) String() string {
	if r.IsZero() {
		return ""
	}
	if !r.Limited() {
		return "unlimited"
	}
	for _, unit := range []string{"h", "m", "s"} {
		if size := periodNames[unit]; r.Per == size {
			return fmt.Sprintf("%d/%s", r.Count, unit)
		} else if r.Per%size == 0 {
			return fmt.Sprintf("%d/%d%s", r.Count, r.Per/size, unit)
		}
	}
	return fmt.Sprintf("%d/%s", r.Count, r.Per)
}

// MarshalText implements [encoding.TextMarshaler].
func (r Rate) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler]. No text is the zero Rate.
func (r *Rate) UnmarshalText(text []byte) (err error) {
	if *r = (Rate{}); len(text) > 0 {
		*r, err = ParseRate(string(text))
	}
	return err
}

// UnmarshalYAML adds the line to the error.
func (r *Rate) UnmarshalYAML(node *yaml.Node) (err error) {
	if *r, err = ParseRate(node.Value); err != nil {
		return fmt.Errorf("line %d: %w", node.Line, err)
	}
	return nil
}
