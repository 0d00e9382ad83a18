package poll

import (
	"cmp"
	"slices"

	"github.com/crawlsample/crawlsample/estimators"
	tables "github.com/crawlsample/crawlsample/internal/table"
)

// This file says whom the options poll, and by which route.

// framed reports whether the user has chosen a frame, in place of any walk.
func (o Options) framed() bool { return o.Frame != FrameAuto && o.Frame != FrameNone }

// FrameFile returns the path of the file of ids that is the population, if one is.
func (o Options) FrameFile() string {
	if slices.Contains([]string{FrameAuto, FrameNone, FrameSite}, o.Frame) {
		return ""
	}
	return o.Frame
}

// AllowsIndex reports whether the options let the site's index take the place of a walk.
func (o Options) AllowsIndex() bool {
	usual := estimators.Methods[0].Name
	return o.Frame == FrameSite || cmp.Or(o.Frame, FrameAuto) == FrameAuto && cmp.Or(o.Method, usual) == usual && o.SizeMethod != sizeByCollisions
}

// Audience names the list that is the population. Its owner is empty if no list is.
func (o Options) Audience() (owner, list string) {
	if o.FollowingOf != "" {
		return o.FollowingOf, "following"
	}
	return o.FollowersOf, "followers"
}

func (o Options) hasAudience() bool { return o.FollowersOf != "" || o.FollowingOf != "" }

// ofWholeSite reports whether the population is meant to be the site.
func (o Options) ofWholeSite() bool {
	return !o.hasAudience() && o.Panel == nil && o.FrameFile() == ""
}

// method returns the sampling method. pages is the least budget that the crawl will get.
func (o Options) method(n needs, pages int) (estimators.Method, error) {
	if owner, list := o.Audience(); owner != "" {
		return estimators.Audience(owner, list, cmp.Or(pages, DefaultBudget)), nil
	}
	if o.Panel != nil {
		first, err := o.Panel.sampleFor(n)
		return estimators.Panel(first), err
	}
	switch o.Frame {
	case FrameAuto, FrameNone:
		return estimators.Named(o.Method)
	case FrameSite:
		return estimators.Frame(nil), nil
	}
	ids, err := tables.ReadIDs(o.Frame)
	return estimators.Frame(ids), err
}
