package check

import (
	"fmt"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

// WalkFault says why no walk can begin at the start, and is empty if one can.
// It is broken if the description looks wrong, and not merely without use to a walk.
func (f *Findings) WalkFault() (why string, broken bool) {
	if len(f.Lists) == 0 {
		return "the site has no lists", false
	}
	if f.Unstarted {
		return "it needs an account to --start from", false
	}
	entries, expected := 0, false
	for _, list := range f.Lists {
		if list.Wall != adapters.NoWall {
			return fmt.Sprintf("the start's list of %s cannot be read (%s): check its address, or give another --start", list.Name, list.Wall), true
		}
		entries, expected = entries+list.First+list.New, expected || list.Declared != 0
	}
	switch {
	case f.Thread != nil && *f.Thread == 0:
		return "the start's threads show nobody: check their address, and the selector or path of their people", true
	case entries > 0:
		return "", false
	case expected:
		return "the start's lists show nobody: check the selector or path of their entries, or give another --start", true
	}
	return "the start has no neighbors: give another --start", false
}

// Fault is the error of a site that could not be polled as it is described.
func (f *Findings) Fault() error {
	if why, broken := f.WalkFault(); broken || why != "" && f.Index == nil {
		return badinput.Errorf("no walk is possible, as %s", why)
	}
	return nil
}
