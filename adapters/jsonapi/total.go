package jsonapi

import (
	"context"
	"net/http"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/fetch"
)

// readTotal reads how many accounts the site says it has. One that keeps that to
// itself says nothing, which is no failure.
func (s *Site) readTotal(ctx context.Context, req adapters.Request) (page adapters.Page, err error) {
	request, err := s.request(&s.total, s.total.url, req)
	if err != nil {
		return page, err
	}
	err = Fetch(ctx, s.Client, request, func(reply Reply) error {
		if reply.Status == http.StatusOK {
			page.Totals.Accounts = max(toCount(s.total.items.first(reply.JSON)), 0)
		}
		return nil
	})
	return fetch.OrWall(page, err)
}
