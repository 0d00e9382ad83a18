package poll

import (
	"encoding/json"
	"math"

	"github.com/crawlsample/crawlsample/estimators/weights"
)

// Number is a figure that may be unknown: NaN in Go, and null in JSON.
type Number float64

// Unknown returns the Number that stands for what cannot be estimated yet.
func Unknown() Number { return Number(math.NaN()) }

// Known reports whether n is a finite number.
func (n Number) Known() bool { return !math.IsNaN(float64(n)) && !math.IsInf(float64(n), 0) }

// MarshalJSON writes null for an unknown number.
func (n Number) MarshalJSON() ([]byte, error) {
	if !n.Known() {
		return []byte("null"), nil
	}
	return json.Marshal(float64(n))
}

// UnmarshalJSON reads null as unknown.
func (n *Number) UnmarshalJSON(data []byte) error {
	*n = Unknown()
	return json.Unmarshal(data, (*float64)(n))
}

// Interval is an estimate with its 95% interval.
type Interval struct {
	Value Number `json:"value"`
	Low   Number `json:"low"`
	High  Number `json:"high"`
}

func interval(e weights.Estimate) Interval {
	return Interval{Number(e.Value), Number(e.Low), Number(e.High)}
}

func (i Interval) estimate() weights.Estimate {
	return weights.Between(float64(i.Value), float64(i.Low), float64(i.High))
}

func (i Interval) margin() Number { return (i.High - i.Low) / 2 }
