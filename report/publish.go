package report

import (
	"slices"

	"github.com/crawlsample/crawlsample/poll"
)

// smallestGroup is the fewest members of a group that a published file names. A
// group's name comes from the site, and with --by handle it is one person's.
const smallestGroup = 10

// tinyGroups finds the groups that are that small, or of which so few were seen.
func tinyGroups(r *poll.Result) map[string]bool {
	seen := map[string]int{}
	for _, row := range r.Estimates {
		if row.Answers != nil && row.Kind != poll.KindTop {
			seen[row.Group] = max(seen[row.Group], row.Answered+row.Missing)
		}
	}
	tiny := map[string]bool{}
	for _, row := range r.Estimates {
		count, counted := seen[row.Group]
		fewSeen := counted && count < smallestGroup || !counted && row.Thin
		// One account's posts or links can make a large group, and a commonest value has no size.
		if row.Accounts > 0 {
			fewSeen = row.Accounts < smallestGroup
		}
		if row.Group != "" && (fewSeen || row.Kind == poll.KindSize && row.Value < smallestGroup) {
			tiny[row.Group] = true
		}
	}
	return tiny
}

// publishable returns a result without its samples and its tiny groups, and the
// number of groups that it left out.
func publishable(r *poll.Result) (*poll.Result, int) {
	withheld := tinyGroups(r)
	public := *r
	public.Samples = nil
	public.Estimates = slices.DeleteFunc(slices.Clone(r.Estimates), func(row poll.Row) bool { return withheld[row.Group] })
	public.Differences = slices.DeleteFunc(slices.Clone(r.Differences), func(d poll.Difference) bool {
		return withheld[d.Group] || withheld[d.Versus]
	})
	if r.Panel != nil {
		panel := *r.Panel
		panel.Changes = slices.DeleteFunc(slices.Clone(panel.Changes), func(c poll.Change) bool { return withheld[c.Group] })
		public.Panel = &panel
	}
	public.Deposit = slices.DeleteFunc(slices.Clone(r.Deposit), func(t poll.DepositTable) bool { return withheld[t.Estimate.Group] })
	return &public, len(withheld)
}
