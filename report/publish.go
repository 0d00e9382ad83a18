package report

import (
	"slices"

	"github.com/crawlsample/crawlsample/poll"
)

// smallestGroup is the fewest members of a group that a published file names. A
// group's name comes from the site, and with --by handle it is one person's.
const smallestGroup = 10

// publishable returns a result without its samples and its thin or tiny groups,
// and the number of groups that it left out.
func publishable(r *poll.Result) (*poll.Result, int) {
	withheld := map[string]bool{}
	for _, row := range r.Estimates {
		tiny := row.Kind == poll.KindSize && row.Value < smallestGroup
		if row.Group != "" && (row.Thin || tiny) {
			withheld[row.Group] = true
		}
	}
	public := *r
	public.Samples = nil
	public.Estimates = slices.DeleteFunc(slices.Clone(r.Estimates), func(row poll.Row) bool { return withheld[row.Group] })
	public.Differences = slices.DeleteFunc(slices.Clone(r.Differences), func(d poll.Difference) bool {
		return withheld[d.Group] || withheld[d.Versus]
	})
	public.Deposit = slices.DeleteFunc(slices.Clone(r.Deposit), func(t poll.DepositTable) bool { return withheld[t.Estimate.Group] })
	return &public, len(withheld)
}
