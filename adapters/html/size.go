package html

import (
	"bytes"
	"fmt"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

const (
	// maxTags bounds a page's tree at a few hundred megabytes.
	maxTags = 1_000_000
	// maxDepth is the parser's own limit.
	maxDepth = 512
)

var errTooManyTags = fmt.Errorf("the page has more than %d tags", maxTags)

// reopened are the formatting elements that the parser copies into every later
// block for as long as they are not closed (HTML §13.2.4.3). A second <a> ends
// the first, so those cannot pile up.
var reopened = map[atom.Atom]bool{
	atom.B: true, atom.Big: true, atom.Code: true, atom.Em: true, atom.Font: true, atom.I: true, atom.Nobr: true,
	atom.S: true, atom.Small: true, atom.Strike: true, atom.Strong: true, atom.Tt: true, atom.U: true,
}

// checkTreeSize refuses a page whose tree could outgrow maxTags, counting those
// copies: with them, 100 kB of markup can make ten million elements.
func checkTreeSize(body []byte) error {
	tags := bytes.Count(body, []byte("<"))
	if tags > maxTags {
		return errTooManyTags
	}
	if tags*min(tags, maxDepth) <= maxTags || tags*countFormatting(body) <= maxTags {
		return nil
	}
	open, unclosed, elements := map[atom.Atom]int{}, 0, 0
	tokens := html.NewTokenizer(bytes.NewReader(body))
	for elements <= maxTags {
		kind := tokens.Next()
		if kind == html.ErrorToken {
			return nil
		}
		name, _ := tokens.TagName()
		switch tag := atom.Lookup(name); {
		case kind == html.EndTagToken && open[tag] > 0:
			open[tag]--
			unclosed--
		case name == nil:
		case kind != html.EndTagToken && reopened[tag]:
			open[tag]++
			unclosed++
		case kind != html.EndTagToken:
			elements += 1 + min(unclosed, maxDepth)
		}
	}
	return errTooManyTags
}

// countFormatting is a quick upper bound, which spares most pages the tokenizer.
func countFormatting(body []byte) (count int) {
	for part := range bytes.SplitSeq(body, []byte("<")) {
		head := part[:min(len(part), len("strong>"))]
		if end := bytes.IndexAny(head, " \t\r\n\f/>"); end > 0 && reopened[atom.Lookup([]byte(strings.ToLower(string(head[:end]))))] {
			count++
		}
	}
	return count
}
