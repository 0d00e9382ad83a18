package html

import (
	"errors"
	"regexp"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/adapters/fetch"
)

var (
	// challengeHeading has the words of Cloudflare, Anubis, DDoS-Guard and their like.
	challengeHeading = regexp.MustCompile(`(?i)<(?:title|h1|h2)[^>]*>\s*(?:<\w[^>]*>\s*)?` +
		`(?:just a moment|checking (?:your browser|if the site connection)|making sure you.{1,6}re not a bot|attention required!|ddos-guard|verif\w+ (?:that )?you are (?:a )?human)`)
	anchor = regexp.MustCompile(`(?i)<a\s`)

	errChallenge = errors.New("the site shows a check for browsers in place of the page, which crawlsample does not try to pass")
)

// refuseChallenge knows the usual pages by which a site tests for a browser. Others
// show by their lack of links, to whoever compares them with the site's own.
func refuseChallenge(r *fetch.Response) error {
	const longest, mostLinks = 64 << 10, 3
	if r.Header.Get("Cf-Mitigated") == "challenge" || r.Header.Get("X-Amzn-Waf-Action") != "" ||
		len(r.Body) < longest && len(anchor.FindAllIndex(r.Body, mostLinks+1)) <= mostLinks && challengeHeading.Match(r.Body) {
		return fetch.Refused(adapters.Hidden, errChallenge)
	}
	return nil
}
