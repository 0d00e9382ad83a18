// Package report shows results: as text, as JSON, as one HTML page, and as the
// files that samples, deposits and crawled graphs are exported in.
//
// Text from a site stays text in each of them, and what cannot be estimated is
// said to be unknown, never shown as a number.
package report
