// Package safetext keeps text from a site or a file inert where it is shown.
package safetext

import (
	"strings"
	"unicode"
)

// IsControl reports whether r is a control code or a mark that reorders text.
func IsControl(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }

// Line makes text safe for one line of a terminal. White space becomes a blank;
// other control codes, marks that reorder text and invalid bytes become U+FFFD.
func Line(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case IsControl(r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// Lines is [Line] for a message that keeps its line breaks.
func Lines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Line(line)
	}
	return strings.Join(lines, "\n")
}

// Cell makes text safe for a cell of a CSV file, which may be printed as well as
// opened: it is [Lines], with an apostrophe before whatever a spreadsheet would
// take for a formula. Text that begins with an apostrophe gets one too, so that
// [FromCell] is exact.
func Cell(text string) string {
	if text = Lines(text); guarded(text) {
		return "'" + text
	}
	return text
}

// FromCell takes off the apostrophe that [Cell] added, if it is still there.
func FromCell(cell string) string {
	if text, ok := strings.CutPrefix(cell, "'"); ok && guarded(text) {
		return text
	}
	return cell
}

func guarded(text string) bool {
	return strings.IndexAny(strings.TrimSpace(text), "=+-@'＝＋－＠") == 0
}
