package question

import (
	"regexp"
	"strings"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"
)

// link finds a host after a scheme or www, or before a path, as sites shorten their
// links to example.org/a…. A bare example.org is as often a handle or a missing blank.
var link = regexp.MustCompile(`(?:^|[^\pL\pN@./-])(https?://|www\.)?((?:[\pL\pN-]+\.)+[\pL\pN-]{2,})(/\S*)?`)

// domains lists the registered domains that a text links to: bbc.co.uk for
// https://news.bbc.co.uk/a.
func domains(text string) (found []string) {
	if !strings.Contains(text, "/") && !strings.Contains(text, "www.") {
		return nil
	}
	for _, match := range link.FindAllStringSubmatch(text, -1) {
		host, err := idna.Lookup.ToASCII(match[2])
		if err != nil {
			continue
		}
		suffix, icann := publicsuffix.PublicSuffix(host)
		if listed := icann || strings.Contains(suffix, "."); match[1] == "" && (match[3] == "" || !listed) {
			continue
		}
		if domain, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil && strings.Trim(suffix, "0123456789") != "" {
			found = append(found, domain)
		}
	}
	return found
}
