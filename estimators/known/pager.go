package known

import "strings"

const (
	// mostEmptyPages in a row end a list. Bluesky sends empty pages with a cursor
	// where it has filtered out every entry.
	mostEmptyPages = 50
	// mostRepeatedPages in a row end a list: the server is ignoring the paging.
	mostRepeatedPages = 2
)

// Pager follows the cursors of a list, and notices when they lead nowhere.
type Pager struct {
	pages           int32
	empty, repeated int16
	ended, cutShort bool
	next            string
	cursors         map[string]struct{}
}

// Turn moves on from a page with so many entries, of which some were new.
func (p *Pager) Turn(next string, entries, fresh int) {
	p.pages++
	switch {
	case fresh > 0:
		p.empty, p.repeated = 0, 0
	case entries > 0:
		p.repeated++
	default:
		p.empty++
	}
	_, looped := p.cursors[next]
	p.ended = next == "" || looped || p.empty >= mostEmptyPages || p.repeated >= mostRepeatedPages
	if p.cutShort = p.ended && next != ""; p.ended {
		p.cursors = nil
		return
	}
	if p.cursors == nil {
		p.cursors = map[string]struct{}{}
	}
	p.next = strings.Clone(next)
	p.cursors[p.next] = struct{}{}
}

// Pages counts the pages turned.
func (p *Pager) Pages() int { return int(p.pages) }

// Next is the cursor of the next page.
func (p *Pager) Next() string { return p.next }

// Ended reports whether no page follows.
func (p *Pager) Ended() bool { return p.ended }

// CutShort reports whether the pages ended although the last one had a cursor.
func (p *Pager) CutShort() bool { return p.cutShort }
