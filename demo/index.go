package demo

import "github.com/crawlsample/crawlsample/adapters"

// logPage is the number of keys that one request to the [Bluesky] view's index covers.
const logPage = 250

// log reads the lowest keys of a span. It gives ids alone, of deleted accounts too.
func (v *View) log(keys adapters.Span) (chunk adapters.Chunk) {
	covered := adapters.Span{From: keys.From, To: keys.From + min(keys.Len(), logPage)}
	for _, id := range v.Signups(covered) {
		chunk.Entries = append(chunk.Entries, adapters.Profile{ID: id})
	}
	if covered.To < keys.To && covered.To <= v.LastKey() {
		chunk.Rest = adapters.Span{From: covered.To, To: keys.To}
	}
	return chunk
}

// roll is what the [Mastodon] view learns by looking at every account.
type roll struct {
	// directory has the newest account first.
	directory []int32
	totals    adapters.Totals
}

func (v *View) callRoll() (r roll) {
	for number := v.size - 1; number >= 0; number-- {
		a := v.account(number)
		if a.InDirectory {
			r.directory = append(r.directory, int32(number))
		}
		if a.Wall != adapters.Gone {
			r.totals.Accounts++
			if v.now.Sub(a.LastPost) <= 30*day {
				r.totals.ActiveMonth++
			}
		}
	}
	return r
}

// directory reads one page. Like Mastodon's, it does not say how long it is.
func (v *View) directory(page int) (chunk adapters.Chunk) {
	members, size := v.roll().directory, v.rules.listPage
	from := min(min(page, len(members))*size, len(members))
	for _, number := range members[from:min(from+size, len(members))] {
		chunk.Entries = append(chunk.Entries, v.shown(int(number)).profile)
	}
	return chunk
}
