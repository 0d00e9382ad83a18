package catalog

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/config"
)

// pace is what is known of a site's limits: those configured and, if its requests
// are watched, those that the server has stated.
type pace struct {
	limits []fetch.Limit

	mu        sync.Mutex
	claim     fetch.Claim
	allowance *fetch.Allowance
}

// RequestsPerHour is the most that the site's limits allow; 0 if it has none.
// Limits on one kind of request count only where no limit holds for all.
func (s *Source) RequestsPerHour() float64 {
	s.pace.mu.Lock()
	defer s.pace.mu.Unlock()
	var general, special []config.Rate
	for _, limit := range s.pace.limits {
		if limit.Bucket == "" {
			general = append(general, limit.Rate)
		} else {
			special = append(special, limit.Rate)
		}
	}
	if general == nil {
		general = special
	}
	general = append(general, config.Rate{Count: 1, Per: s.pace.claim.Gap})
	if a := s.pace.allowance; a != nil {
		general = append(general, config.Rate{Count: a.Limit, Per: a.Window})
	}
	lowest := 0.0
	for _, rate := range general {
		if perHour := float64(rate.Count) / rate.Per.Hours(); rate.Limited() && (lowest == 0 || perHour < lowest) {
			lowest = perHour
		}
	}
	return lowest
}

// Limits words the site's limits. With [Options.NoFolder] they include what its
// replies and its robots.txt have said so far.
func (s *Source) Limits() []string {
	s.pace.mu.Lock()
	defer s.pace.mu.Unlock()
	var words []string
	for _, limit := range s.pace.limits {
		if words = append(words, limit.Rate.String()); limit.Bucket != "" {
			words[len(words)-1] += " for " + limit.Bucket + " requests"
		}
	}
	if s.pace.claim.InFlight == 1 {
		words = append(words, "one request at a time")
	}
	if gap := s.pace.claim.Gap; gap > 0 {
		words = append(words, fmt.Sprintf("robots.txt asks for %s between requests", gap))
	}
	if a := s.pace.allowance; a != nil {
		words = append(words, allowanceWords(a))
	}
	return words
}

func allowanceWords(a *fetch.Allowance) string {
	words := fmt.Sprintf("the server's headers, which a crawl obeys, leave %d", a.Remaining)
	if a.Limit > 0 {
		words += fmt.Sprintf(" of %d", a.Limit)
	}
	if a.ResetAt.IsZero() {
		return words + fmt.Sprintf(" requests for the next %s", a.ResetIn.Round(time.Second))
	}
	return words + " requests until " + a.ResetAt.Local().Format(time.TimeOnly)
}

// watch notes what passes through a pacer.
func (p *pace) watch(inner fetch.Pacer) fetch.Pacer { return watcher{inner, p} }

type watcher struct {
	fetch.Pacer
	pace *pace
}

func (w watcher) Acquire(ctx context.Context, claim fetch.Claim) (fetch.Permit, error) {
	permit, err := w.Pacer.Acquire(ctx, claim)
	if err != nil {
		return nil, err
	}
	return watchedPermit{permit, claim, w.pace}, nil
}

type watchedPermit struct {
	fetch.Permit
	claim fetch.Claim
	pace  *pace
}

func (p watchedPermit) Done(report fetch.Report) {
	p.pace.mu.Lock()
	if p.pace.claim = p.claim; report.Allowance != nil {
		p.pace.allowance = report.Allowance
	}
	p.pace.mu.Unlock()
	p.Permit.Done(report)
}
