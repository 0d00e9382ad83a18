package catalog

import (
	"github.com/crawlsample/crawlsample/adapters/fetch"
	"github.com/crawlsample/crawlsample/config"
)

// Secret is a token or cookie that a site would be sent.
type Secret struct {
	// Variable is its name in the environment, and To the site's scheme, host and port.
	Variable, To string
}

// Secrets lists the variables that are set and that [Open] would read for a site. It sends
// no request, and lists nothing for a site that Open would refuse.
func Secrets(name string, s config.Settings) (secrets []Secret) {
	site, err := Describe(name, s)
	if err != nil {
		return nil
	}
	var variables []string
	live, err := Connect(site, fetch.Options{OnSecret: func(variable string) { variables = append(variables, variable) }})
	if err != nil {
		return nil
	}
	for _, variable := range variables {
		secrets = append(secrets, Secret{variable, live.Base().Scheme + "://" + live.Base().Host})
	}
	return secrets
}
