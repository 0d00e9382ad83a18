package standin

import (
	"net/http"
	"strconv"
	"sync"
	"time"
)

// Limiter allows so many requests in each fixed window, and says so in
// Mastodon's headers.
type Limiter struct {
	Handler  http.Handler
	Requests int
	Window   time.Duration
	// Latency delays each reply.
	Latency time.Duration

	mu      sync.Mutex
	reset   time.Time
	used    int
	served  []time.Time
	refused int
}

func (l *Limiter) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == "/robots.txt" {
		http.NotFound(w, r)
		return
	}
	time.Sleep(l.Latency / 2)
	remaining, reset := l.admit()
	w.Header().Set("Date", time.Now().UTC().Format(http.TimeFormat))
	time.Sleep(l.Latency / 2)
	w.Header().Set("X-RateLimit-Limit", strconv.Itoa(l.Requests))
	w.Header().Set("X-RateLimit-Remaining", strconv.Itoa(max(remaining, 0)))
	w.Header().Set("X-RateLimit-Reset", reset.UTC().Format("2006-01-02T15:04:05.000000Z"))
	if remaining < 0 {
		reply(w, http.StatusTooManyRequests, object{"error": "Too many requests"})
		return
	}
	l.Handler.ServeHTTP(w, r)
}

func (l *Limiter) admit() (remaining int, reset time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	if !now.Before(l.reset) {
		l.reset, l.used = now.Truncate(l.Window).Add(l.Window), 0
	}
	if l.used++; l.used > l.Requests {
		l.refused++
	} else {
		l.served = append(l.served, now)
	}
	return l.Requests - l.used, l.reset
}

// Log returns when each request was served, and how many were refused.
func (l *Limiter) Log() (served []time.Time, refused int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.served, l.refused
}
