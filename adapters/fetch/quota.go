package fetch

import (
	"cmp"
	"slices"
	"time"
)

const (
	// scoutWait is how long others wait for the reply that tells what is left.
	scoutWait = 2 * time.Second
	// shortWindow is the length below which a second lost at each reset matters.
	shortWindow = 30 * time.Second
	// resetSlack is what a stated reset may be off by.
	resetSlack = time.Second - time.Millisecond
)

// quota follows the allowance that a server states in its headers.
//
// What may be sent is the lowest remainder seen in the current window, less the
// requests that no reply has accounted for. The window ends no later than its
// stated reset, which is rounded, nor later than one period after the first
// request that was counted in it. The second bound is what keeps a short window
// fully used; the period is stated, or is the distance between two resets.
type quota struct {
	// heard is set once a reply has shown whether there are headers, and stated if so.
	heard, stated bool
	// pending requests are in flight; unreported ones ended, at these times,
	// with no word on this quota.
	pending    int
	unreported []time.Time
	lastTaken  time.Time
	// ended counts the requests that are over.
	ended int

	limit, remaining int
	// early counts the replies that may already belong to the next window.
	early int
	// mark tells this window from others, on the clock in which resets are stated.
	mark time.Time
	// On our clock: the reset, the first request counted, and the reply that gave remaining.
	reset, first, lowest time.Time

	// period is 0 until known, and atLeast is the furthest reset ever seen.
	period, atLeast time.Duration
	// sliding is set when the last reset did not bring back the whole limit,
	// doubted when any did not, and refills when all did.
	sliding, doubted, refills bool

	// window serves the general quota, whose headers come with every reply. unsent
	// counts the pending requests that it has not logged.
	window slidingWindow
	unsent int
}

// end is the time by which the current window is surely over.
func (q *quota) end() time.Time {
	if q.period > 0 && !q.sliding {
		if end := q.first.Add(padded(max(q.period, q.atLeast))); end.Before(q.reset) {
			return end
		}
	}
	return q.reset
}

// opens is when the next request may go.
func (q *quota) opens(now time.Time) time.Time {
	if !q.stated {
		if q.heard {
			return now
		}
		return q.afterScout(now)
	}
	if q.window.known() {
		if at := q.window.opens(q.unsent, q.lastTaken); !at.IsZero() {
			return at
		}
	}
	end := q.end()
	if !now.Before(end) {
		recent := len(q.unreported) - q.unreportedBefore(end.Add(-3*resetSlack)) // the true end may be that much earlier
		if q.refills && q.pending+recent+q.early < q.limit && q.window.hasRoom(q.unsent, now.Add(-q.period)) {
			return now
		}
		return q.afterScout(now)
	}
	left := q.left()
	if left <= 0 {
		return end
	}
	// A burst would leave a sliding window all at once, and hide how it slides.
	if period := max(q.period, q.atLeast, time.Second); q.sliding && period < shortWindow {
		return q.lastTaken.Add(period / time.Duration(max(1, q.limit)))
	}
	// Spreading the requests past the true reset shows where that is.
	if span := end.Sub(q.lastTaken); q.period == 0 && !q.sliding && span < shortWindow && span > time.Duration(left)*5*time.Millisecond {
		return q.lastTaken.Add(span / time.Duration(left+1))
	}
	return now
}

// left may count an unreported request twice, if it overtook the last reply. So
// where no other client has shown itself, our own count of the window decides.
func (q *quota) left() int {
	left := q.remaining - q.pending - len(q.unreported)
	if len(q.unreported) == 0 || q.sliding || len(q.window.sent) == 0 || q.limit > longestLog {
		return left
	}
	var began time.Time
	if q.period > 0 {
		if began = q.end().Add(-q.period); q.first.Before(began) {
			began = q.first
		}
		began = began.Add(-min(q.period/4, 3*resetSlack))
	}
	if own := q.limit - q.unsent - (len(q.window.sent) - q.window.before(began)); own <= q.remaining {
		return max(left, own)
	}
	return left
}

// afterScout lets one request go ahead alone.
func (q *quota) afterScout(now time.Time) time.Time {
	if q.pending == 0 {
		return now
	}
	return q.lastTaken.Add(scoutWait)
}

func (q *quota) unreportedBefore(t time.Time) int {
	n, _ := slices.BinarySearchFunc(q.unreported, t, time.Time.Compare)
	return n
}

func (q *quota) take(now time.Time) {
	q.pending++
	q.unsent++
	q.lastTaken = now
}

// settle accounts for a request that has ended.
func (q *quota) settle(t *ticket, report Report, answered time.Time, clock serverClock) {
	q.pending--
	q.ended++
	q.window.refuted = q.window.refuted || report.TooFast && q.window.known()
	q.heard = (q.heard || report.Good) && !report.TooFast
	if report.Allowance == nil {
		if q.stated && answered.Sub(q.reset) > max(q.period, q.atLeast) {
			q.stated, q.unreported = false, nil // the server has stopped saying
		} else if q.stated {
			q.unreported = append(q.unreported, time.Now())
		}
		return
	}
	if report.TooFast && q.period > 0 {
		q.atLeast = max(q.atLeast, q.period+time.Second)
	}
	reset := readReset(report, t, answered, clock)
	if q.observe(t, *report.Allowance, reset); t.bucket == "" {
		q.window.observe(t.logged, *report.Allowance, reset, q.sliding)
	}
}

func (q *quota) observe(t *ticket, a Allowance, r resetTime) {
	q.atLeast = max(q.atLeast, r.span)
	switch {
	case !q.stated:
		q.begin(t, a, r)
	case r.earliest.After(q.mark), !t.granted.Before(q.end()), a.Remaining > q.remaining && !t.granted.Before(q.lowest):
		q.learn(t, a, r)
		q.begin(t, a, r)
	case r.mark.Add(resetSlack).Before(q.mark):
		// It tells of an earlier window, or of another limit that ends sooner.
		q.unreported = append(q.unreported, time.Now())
		return
	default:
		q.refine(t, a, r)
	}
	q.period = cmp.Or(a.Window, q.period)
	q.limit = cmp.Or(a.Limit, max(q.limit, a.Remaining+1))
	q.unreported = q.unreported[q.unreportedBefore(t.granted):]
}

// learn compares the first reply of a new window with the window before.
func (q *quota) learn(t *ticket, a Allowance, r resetTime) {
	q.sliding = a.Remaining+q.pending+len(q.unreported)+q.early+1 < cmp.Or(a.Limit, q.limit)
	// A named bucket's headers may be those of the general limit, which says
	// nothing of what the bucket gets back.
	q.doubted = q.doubted || q.sliding || t.bucket != ""
	q.refills = !q.doubted
	distance := r.mark.Sub(q.mark).Round(time.Second)
	if !a.ResetAt.IsZero() {
		distance = r.mark.Truncate(time.Second).Sub(q.mark.Truncate(time.Second))
	}
	if distance = max(distance, time.Second); !q.sliding && (q.period == 0 || distance < q.period) {
		q.period = distance
	}
}

func (q *quota) begin(t *ticket, a Allowance, r resetTime) {
	q.stated, q.remaining, q.early = true, a.Remaining, 0
	if t.bucket != "" {
		// Replies that overtook this one may have told of the general limit.
		q.remaining -= q.ended - 1 - t.endedBefore
	}
	q.mark, q.reset, q.first, q.lowest = r.mark, r.local, t.sent, time.Now()
}

// refine takes in another reply of the current window.
func (q *quota) refine(t *ticket, a Allowance, r resetTime) {
	relative := a.ResetAt.IsZero()
	switch {
	case a.Remaining <= q.remaining:
		q.remaining, q.lowest = a.Remaining, time.Now()
	case r.mark.Equal(q.mark) && !relative:
		if t.sent.Before(q.first) {
			q.first = t.sent
		}
	default:
		q.early++
	}
	if relative && r.mark.Before(q.mark) {
		q.mark, q.reset = r.mark, r.local
	} else if !relative && !r.mark.Before(q.mark) {
		q.reset = r.local
	}
}

// resetTime is a stated reset, with what its rounding leaves open.
type resetTime struct {
	// The reset lies between earliest and mark, on the clock in which it is stated.
	earliest, mark time.Time
	// local is a time on our clock by which it has surely passed.
	local time.Time
	// span is a lower bound on the server's period.
	span time.Duration
}

func readReset(report Report, t *ticket, answered time.Time, clock serverClock) (r resetTime) {
	a := report.Allowance
	rounded := a.ResetIn%time.Second == 0
	if a.ResetAt.IsZero() {
		r.earliest, r.mark = t.granted.Add(a.ResetIn-resetSlack), answered.Add(a.ResetIn)
		r.local, r.span = r.mark, a.ResetIn
	} else {
		// Mastodon adds the current fraction of a second to its reset.
		r.earliest, r.mark = a.ResetAt.Add(-resetSlack), a.ResetAt
		r.local, r.span = clock.local(a.ResetAt, answered), a.ResetAt.Sub(report.Date).Truncate(time.Second)-time.Second
		rounded = a.ResetAt.Nanosecond() == 0
	}
	if rounded { // perhaps down, as Bluesky does
		r.local = r.local.Add(time.Second)
	}
	return r
}

// serverClock tracks how far a server's clock is ahead of ours, at least. Each
// Date is rounded down, so the highest difference seen is the best one.
type serverClock struct {
	ahead time.Duration
	known bool
}

func (c *serverClock) observe(date, asked, answered time.Time) {
	least, most := date.Sub(answered), date.Add(time.Second).Sub(asked)
	if !c.known || least > c.ahead || most < c.ahead {
		c.ahead, c.known = least, true
	}
}

// local converts a time on the server's clock, erring late.
func (c serverClock) local(t, now time.Time) time.Time { return now.Add(t.Sub(now) - c.ahead) }
