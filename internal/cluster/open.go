package cluster

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/catalog"
	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/internal/version"
)

// open makes the worker's own adapter for a crawl's site. It has to give the
// pages that the coordinator's would.
func (s *session) open(d *description) (catalog.Live, error) {
	if d.Version != version.Number {
		return nil, badinput.Errorf("it runs crawlsample %s, and the coordinator %s; run the same version everywhere", version.Number, d.Version)
	}
	o := fetch.Options{
		AllowPrivate: s.shift.AllowPrivate && d.AllowPrivate, GuardBase: !s.shift.AllowPrivate,
		Version: version.Number, Pacer: s, FirstRetry: s.shift.firstRetry,
		Notice: func(text string) { s.tell(call{Op: opNotice, Text: text}) },
		Getenv: func(string) string { return "" },
	}
	// Only the adapter knows where it will send a token, so it is asked first.
	anonymous, err := catalog.Connect(d.Site, o)
	if err != nil {
		return nil, err
	}
	for _, secret := range s.shift.Secrets {
		if !fetch.SameOrigin(secret.Origin, anonymous.Base()) {
			continue
		}
		o.GuardBase, o.Getenv = false, func(string) string { return secret.Value }
		if site, err := catalog.Connect(d.Site, o); err != nil || sameTraits(site.Traits(), d.Traits) && fetch.SameOrigin(secret.Origin, site.Base()) {
			return site, err
		}
	}
	if base := anonymous.Base(); d.SignedIn {
		return nil, badinput.Errorf("it has no token for %s, and the coordinator's is never sent; start it with --token-for %s://%s=VARIABLE", base.Host, base.Scheme, base.Host)
	}
	if !sameTraits(anonymous.Traits(), d.Traits) {
		return nil, fmt.Errorf("it would read %s differently from the coordinator; run the same build everywhere", anonymous.Base().Host)
	}
	return anonymous, nil
}

// sameTraits compares the form in which traits travel.
func sameTraits(a, b adapters.Traits) bool {
	first, _ := json.Marshal(a)
	second, _ := json.Marshal(b)
	return string(first) == string(second)
}

func workerName() string {
	host, _ := os.Hostname()
	return fmt.Sprintf("%s (process %d)", host, os.Getpid())
}
