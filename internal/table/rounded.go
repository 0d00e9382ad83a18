package table

import (
	"iter"
	"regexp"
	"strconv"
	"strings"
)

// floatDigits is how many digits of a number a spreadsheet keeps.
const floatDigits = 15

var scientific = regexp.MustCompile(`^\d(?:[.,](\d+))?[eE]\+(\d+)$`)

// IsRounded reports whether an id is a long number whose last digits an exponent
// has replaced. Spreadsheets do that from 12 digits on.
func IsRounded(id string) bool {
	if !strings.Contains(id, "+") {
		return false
	}
	parts := scientific.FindStringSubmatch(id)
	if parts == nil {
		return false
	}
	power, _ := strconv.Atoi(parts[2])
	return power >= 11 && (len(parts[1]) < power || power > floatDigits)
}

// IsLong reports whether an id has more digits than a spreadsheet keeps.
func IsLong(id string) bool { return len(id) > floatDigits && isDigits(id) }

// ArePadded reports whether there are long ids, and all end in the zeros that a
// spreadsheet puts for the digits that it has dropped.
func ArePadded(ids iter.Seq[string]) (padded bool) {
	for id := range ids {
		if IsLong(id) {
			if padded = strings.Trim(id[floatDigits:], "0") == ""; !padded {
				break
			}
		}
	}
	return padded
}

func (s *source) roundedError(line int, id string) error {
	return s.ErrorAt(line, "%q is how a spreadsheet rounds a long number, so the id is lost; import the original with that column as text, and save it again", id)
}
