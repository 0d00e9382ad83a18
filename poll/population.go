package poll

import (
	"context"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/estimators"
	"github.com/crawlsample/crawlsample/estimators/known"
)

var leftOut = map[adapters.Wall]string{
	adapters.Gone:        "are deleted or suspended",
	adapters.Hidden:      "are hidden",
	adapters.OptedOut:    "ask not to be crawled",
	adapters.OutOfScope:  "are out of scope",
	adapters.Unreachable: "could not be reached",
	adapters.LongList:    "are linked only through lists longer than --max-list",
	adapters.OneWay:      "are linked in one direction only",
}

// population says who is counted and who is not.
func population(traits adapters.Traits, o Options, starts []string, a *estimators.Analysis) string {
	if o.Panel != nil {
		return o.Panel.population(traits.Unit)
	}
	var lists []string
	for _, list := range traits.Lists {
		lists = append(lists, list.Name)
	}
	index := "in the site's own index"
	if traits.Index.PostCount != "" {
		index = "with a post in the site's own index"
	}
	if covers := traits.Index.Covers; covers != "" {
		index += " (" + strings.TrimSuffix(covers, ".") + ")"
	}
	reached := func(from ...string) string {
		return fmt.Sprintf("that can be reached from %s through %s", joinWords(from, "or"), joinWords(lists, "and"))
	}
	counted, others, walls := reached(starts...), []string{"have no such path"}, a.Walls
	switch {
	case o.hasAudience():
		counted, others = "that follow "+o.FollowersOf, []string{"its list does not show"}
		if o.FollowingOf != "" {
			counted = "that " + o.FollowingOf + " follows"
		}
		if a.HeadOnly {
			counted, others = counted+" and stand at the head of that list, which on most sites holds the newest", []string{"stand further down"}
		}
	case a.Route == estimators.ByBoth:
		counted = index + ", and those " + reached(append([]string{"them"}, starts...)...)
	case a.Route == estimators.ByWalk:
	case o.FrameFile() != "":
		counted, others = "listed in "+filepath.Base(o.Frame), []string{"are not listed"}
	default:
		counted, others = index, []string{"are not in it"}
	}
	if traits.Scope != "" {
		counted += ", " + traits.Scope
	}
	for _, wall := range slices.Sorted(maps.Keys(walls)) {
		if phrase, ok := leftOut[wall]; ok && walls[wall] > 0 {
			others = append(others, phrase)
		}
	}
	return fmt.Sprintf("The %s %s; not those that %s.", traits.Unit, counted, joinWords(others, "or"))
}

// declared sets the size beside the total of the site, or of the start's host.
func (s *study) declared(ctx context.Context, a *estimators.Analysis) ([]estimators.Coverage, error) {
	traits, home := s.queries.traits, s.accounts.home
	size, on, of := a.Size, known.NoNode, ""
	if !traits.Totals || !s.options.ofWholeSite() || !Number(size.Value).Known() {
		return nil, nil
	}
	if nodes := a.Sample.Nodes; traits.ManyHosts {
		size = a.Sample.Total(indicator(len(nodes), func(i int) bool { return home.has[nodes[i]] }))
		on, of = home.first, "on "+home.name
	}
	totals, err := s.crawl.Totals(ctx, on)
	if err != nil || totals.Accounts <= 0 {
		return nil, err
	}
	coverage := a.Declared(size, totals.Accounts)
	coverage.Of = of
	return []estimators.Coverage{coverage}, nil
}

func describeCoverage(all []estimators.Coverage, unit string) (described []Coverage) {
	for _, c := range all {
		one := Coverage{Of: strings.TrimSpace(unit + " " + c.Of), Share: interval(c.Share), Missing: interval(c.Missing), Inferred: c.Inferred}
		if !math.IsNaN(c.Accounts) {
			one.Declared = int(math.Round(c.Accounts))
		}
		described = append(described, one)
	}
	return described
}
