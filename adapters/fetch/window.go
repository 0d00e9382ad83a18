package fetch

import (
	"time"

	"golang.org/x/time/rate"
)

// padded lengthens a period by 2.5%, and at most two seconds, since requests do
// not all take equally long to arrive.
func padded(period time.Duration) time.Duration {
	return period + min(period/40, 2*time.Second)
}

// window keeps a configured limit. The log makes sure that no stretch of the
// period holds more than the count, wherever the server's windows begin. The
// token bucket only spreads the requests out.
type window struct {
	Limit
	why    string
	spread *rate.Limiter
	log    []time.Time
	unsent int
}

func newWindow(limit Limit) *window {
	count := limit.Rate.Count
	perSecond := float64(count) / limit.Rate.Per.Seconds()
	// A small burst makes up for late timers and for gaps in the crawler's demand.
	burst := max(1, min(count/20, 16), int(perSecond/50))
	if limit.AtOnce {
		burst = count
	}
	return &window{Limit: limit, why: "the limit is " + limit.Rate.String(), spread: rate.NewLimiter(rate.Limit(perSecond), burst)}
}

func (w *window) covers(bucket string) bool { return w.Bucket == "" || w.Bucket == bucket }

// opens is when the next request may go.
func (w *window) opens(now time.Time) time.Time {
	period := padded(w.Rate.Per)
	for len(w.log) > 0 && now.Sub(w.log[0]) >= period {
		w.log = w.log[1:]
	}
	if over := len(w.log) + w.unsent - w.Rate.Count; over >= len(w.log) {
		return never
	} else if over >= 0 {
		return w.log[over].Add(period)
	}
	if lack := 1 - w.spread.TokensAt(now); lack > 0 {
		return now.Add(time.Duration(lack / float64(w.spread.Limit()) * float64(time.Second)))
	}
	return now
}

func (w *window) take(now time.Time) {
	w.spread.ReserveN(now, 1)
	w.unsent++
}

func (w *window) sent(now time.Time) {
	w.unsent--
	w.log = append(w.log, now)
}
