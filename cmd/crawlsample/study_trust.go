package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crawlsample/crawlsample/adapters/catalog"
	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

// checkTrust refuses a study file, which may be anybody's, that would use the user's
// rights for more than reading a site. What the user gave needs no consent.
func checkTrust(cmd *cobra.Command, study config.Study, site string, fileNamedSite bool, s config.Settings) error {
	if trusted, err := cmd.Flags().GetBool(config.TrustFlag); trusted || err != nil {
		return err
	}
	deeds := siteReach(study, site, fileNamedSite, s)
	if cmd.Name() != "check" { // which reads the site, and does nothing else
		deeds = append(deeds, study.Reach(s)...)
	}
	if len(deeds) == 0 {
		return nil
	}
	return badinput.Errorf("%s would\n  %s\nNothing was run or sent. If you want that, add --%s.",
		s.Study, strings.Join(deeds, "\n  "), config.TrustFlag)
}

// siteReach words what the site would get that it would not get from the user's own settings.
func siteReach(study config.Study, site string, fileNamedSite bool, s config.Settings) (deeds []string) {
	ownSite, own := site, s
	if described, err := catalog.Describe(site, s); err == nil && fileNamedSite {
		ownSite = described.Adapter
	}
	if study.Gave("base-url") {
		own.BaseURL = ""
	}
	if study.Gave("start") { // A start can name the server.
		own.Starts = nil
	}
	allowed := catalog.Secrets(ownSite, own)
	for _, secret := range catalog.Secrets(site, s) {
		if !slices.Contains(allowed, secret) {
			deeds = append(deeds, fmt.Sprintf("send $%s to %q", secret.Variable, secret.To))
		}
	}
	if study.Gave("allow-private") && s.AllowPrivate {
		deeds = append(deeds, "let the site lead the crawl to private addresses")
	}
	return deeds
}
