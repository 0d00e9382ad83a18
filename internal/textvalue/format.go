package textvalue

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
)

// Format writes a value as text, a number with all its digits. A missing one is empty.
func Format(v adapters.Value) string {
	switch v.Type {
	case adapters.Number:
		if math.IsNaN(v.Number) || math.IsInf(v.Number, 0) {
			return ""
		}
		return strconv.FormatFloat(v.Number, 'f', -1, 64)
	case adapters.Bool:
		return strconv.FormatBool(v.Bool)
	case adapters.Time:
		return v.Time.UTC().Format(time.RFC3339)
	case adapters.TextList:
		return strings.Join(v.List, " | ")
	default:
		return v.Text
	}
}
