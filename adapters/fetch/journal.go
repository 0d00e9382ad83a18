package fetch

import (
	"encoding/json"
	"slices"
	"time"
)

// journalSteps is how many entries a window is written in.
const journalSteps = 50

// journal is what a gate keeps in the [Ledger], so that a restart does not spend
// a window twice. It is written before the requests that it covers are sent.
type journal struct {
	key string
	// Spent holds, by limit, requests that were sent by the given times.
	Spent map[string][]spending `json:"spent,omitempty"`
	// Holds are the times until which the server wants nothing, by bucket.
	Holds map[string]time.Time `json:"holds,omitempty"`
}

type spending struct {
	By    int64 `json:"by"` // Unix milliseconds
	Count int   `json:"n"`
	// unused is the part of Count that was written ahead and is not yet granted.
	unused int
}

// restore reads the journal. One that cannot be read is as good as none: the
// server's headers still hold.
func (g *gate) restore(claim Claim) {
	g.journal = journal{key: "pace/" + claim.Host, Spent: map[string][]spending{}, Holds: map[string]time.Time{}}
	if claim.SignedIn {
		g.journal.key += "/signed-in"
	}
	if g.limiter.ledger == nil {
		return
	}
	if data, err := g.limiter.ledger.Get(g.journal.key); err != nil || json.Unmarshal(data, &g.journal) != nil {
		return
	}
	now := time.Now()
	for _, w := range g.windows {
		for _, s := range g.journal.Spent[w.Bucket] {
			sent := now.Add(min(0, time.UnixMilli(s.By).Sub(now)))
			w.log = append(w.log, slices.Repeat([]time.Time{sent}, min(max(s.Count, 0), w.Rate.Count))...)
		}
	}
	for bucket, until := range g.journal.Holds {
		if until.After(now) {
			g.quotas[bucket] = &quota{stated: true, reset: until}
		}
	}
}

// record writes ahead for a request that is about to be granted.
func (g *gate) record(t *ticket, now time.Time) {
	if g.limiter.ledger == nil {
		return
	}
	changed := g.spend("", now)
	if t.bucket != "" {
		changed = g.spend(t.bucket, now) || changed
	}
	if changed = g.noteHolds(now) || changed; changed {
		g.save()
	}
}

// spend takes one request from the bucket's last entry, or else opens a new one.
func (g *gate) spend(bucket string, now time.Time) (changed bool) {
	entries := g.journal.Spent[bucket]
	if n := len(entries); n > 0 {
		last := &entries[n-1]
		if last.unused > 0 && now.UnixMilli() < last.By {
			last.unused--
			return false
		}
		last.Count, last.unused, last.By = last.Count-last.unused, 0, min(last.By, now.UnixMilli()+1)
	}
	var longest *window
	for _, w := range g.windows {
		if w.Bucket == bucket && (longest == nil || w.Rate.Per > longest.Rate.Per) {
			longest = w
		}
	}
	if longest == nil {
		return false
	}
	expired := now.Add(-padded(longest.Rate.Per)).UnixMilli()
	entries = slices.DeleteFunc(entries, func(s spending) bool { return s.By < expired })
	count := max(1, longest.Rate.Count/journalSteps)
	by := now.Add(min(longest.Rate.Per/journalSteps, time.Duration(count)*time.Second))
	g.journal.Spent[bucket] = append(entries, spending{By: by.UnixMilli() + 1, Count: count, unused: count - 1})
	return true
}

func (g *gate) recordHolds(now time.Time) {
	if g.limiter.ledger != nil && g.noteHolds(now) {
		g.save()
	}
}

func (g *gate) noteHolds(now time.Time) (changed bool) {
	for bucket, q := range g.quotas {
		var until time.Time
		if q.stated && q.left() <= 0 {
			until = q.end()
		}
		if bucket == "" && g.rest.After(until) {
			until = g.rest
		}
		if until.After(now) && until.After(g.journal.Holds[bucket]) {
			g.journal.Holds[bucket], changed = until, true
		}
	}
	return changed
}

// save ignores a failure: the same store holds the pages, and reports it there.
func (g *gate) save() {
	if data, err := json.Marshal(g.journal); err == nil {
		_ = g.limiter.ledger.Put(g.journal.key, data)
	}
}
