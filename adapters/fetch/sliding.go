package fetch

import (
	"cmp"
	"slices"
	"time"
)

// slidingWindow works out when a server's sliding window frees its places. The
// headers give only the first of those times, and round it.
//
// A reply that counts n requests counts our latest n at most. So the one before
// those had left the window, and its age is an upper bound on the period. Each of
// our requests then frees a place at most that long after it was sent.
type slidingWindow struct {
	// sent are our latest requests, in order.
	sent []sending
	// period is the lowest bound so far; 0 until the window has been seen to slide.
	period time.Duration
	// latest is the last request with a reply, which left remaining of limit.
	latest           time.Time
	limit, remaining int
	// refuted is set once the server has refused a request that this allowed.
	refuted bool
}

type sending struct {
	at time.Time
	// reset is the latest that the reset in its reply can mean; zero without one.
	reset time.Time
}

// longestLog of requests bounds the memory for a host with a vast allowance.
const longestLog = 1 << 14

func (w *slidingWindow) known() bool { return w.period > 0 && !w.refuted }

func (w *slidingWindow) noteSent(at time.Time) time.Time {
	// A time names its request.
	if n := len(w.sent); n > 0 && !at.After(w.sent[n-1].at) {
		at = w.sent[n-1].at.Add(time.Nanosecond)
	}
	keep := min(max(2*w.limit, 2*MaxInFlight), longestLog)
	w.sent = append(w.sent[max(0, len(w.sent)-keep):], sending{at: at})
	return at
}

// before counts the logged requests that were sent before a time.
func (w *slidingWindow) before(t time.Time) int {
	n, _ := slices.BinarySearchFunc(w.sent, t, func(s sending, t time.Time) int { return s.at.Compare(t) })
	return n
}

// hasRoom reports whether fewer requests than the limit were sent since a time. A
// window that was refilled at once may still be one that slides.
func (w *slidingWindow) hasRoom(unsent int, since time.Time) bool {
	return w.limit == 0 || len(w.sent)-w.before(since)+unsent < w.limit
}

// observe takes in a reply. Its window is suspect if the last reset did not refill it.
func (w *slidingWindow) observe(sent time.Time, a Allowance, r resetTime, suspect bool) {
	k := w.before(sent)
	if k == len(w.sent) || !w.sent[k].at.Equal(sent) || a.Limit == 0 {
		return
	}
	if w.sent[k].reset = r.mark; sent.After(w.latest) {
		w.latest, w.limit, w.remaining = sent, a.Limit, a.Remaining
	}
	// Those sent since may have overtaken it, so only from surely on are all counted.
	oldest := k + 1 - (a.Limit - a.Remaining)
	surely := oldest + len(w.sent) - 1 - k
	if oldest < 1 || surely >= k {
		return
	}
	// The window slides if one request counts towards two resets, which for the shortest
	// periods the rounding hides. Another client in a fixed window looks the same, but
	// there the reset is far off.
	earlier, bound := w.sent[surely].reset, sent.Sub(w.sent[oldest-1].at)
	slides := !earlier.IsZero() && r.earliest.After(earlier) || suspect && bound >= time.Second && bound <= 3*time.Second
	if slides && r.span <= time.Second+bound/time.Duration(a.Limit) {
		bound = cmp.Or(a.Window, bound)
		w.period = min(cmp.Or(w.period, bound), bound)
	}
}

// opens is when the next request may go, with so many granted but not yet sent.
// It is zero if none of our requests so far can free a place.
func (w *slidingWindow) opens(unsent int, lastTaken time.Time) time.Time {
	k := w.before(w.latest) + 1
	next := lastTaken
	if w.period < shortWindow {
		// Evenly spaced requests make the bound tight.
		next = next.Add(w.period / time.Duration(w.limit))
	}
	// frees is the request whose place is needed. Our own count names one, and the
	// server's may name a later one, if there is another client.
	frees := len(w.sent) + unsent - w.limit
	if lacking := len(w.sent) - k + unsent + 1 - w.remaining; lacking > 0 {
		counted := max(k-(w.limit-w.remaining), w.before(w.latest.Add(-w.period)))
		frees = max(frees, counted+lacking-1)
	}
	if frees < 0 {
		return next
	}
	if frees >= len(w.sent) {
		return time.Time{}
	}
	if free := w.sent[frees].at.Add(padded(w.period)); free.After(next) {
		return free
	}
	return next
}
