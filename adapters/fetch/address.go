package fetch

import (
	"cmp"
	"net"
	"net/url"
	"strings"

	"github.com/crawlsample/crawlsample/adapters"
)

// MaxURL is the longest address that is fetched.
const MaxURL = 16 << 10

// parseTarget checks an address, which may be relative to from if that is set.
func parseTarget(from *url.URL, address string) (*url.URL, error) {
	if len(address) > MaxURL {
		return nil, wallf(adapters.OutOfScope, "an address is longer than %d bytes", MaxURL)
	}
	target, err := url.Parse(address)
	if err != nil {
		return nil, wallf(adapters.OutOfScope, "%q is not an address", address)
	}
	if from != nil {
		target = from.ResolveReference(target)
	}
	target.User, target.Fragment = nil, ""
	if target.Scheme != "http" && target.Scheme != "https" || target.Hostname() == "" {
		return nil, wallf(adapters.OutOfScope, "%q is not a web address", target)
	}
	// A server would resolve these, so that an id could choose another path.
	for segment := range strings.SplitSeq(target.Path, "/") {
		if segment == "." || segment == ".." {
			return nil, wallf(adapters.OutOfScope, "%q has a dot segment in its path", target)
		}
	}
	return target, nil
}

// hostPort is the address to dial, with the scheme's default port spelled out.
func hostPort(u *url.URL) string {
	port := "80"
	if u.Scheme == "https" {
		port = "443"
	}
	return net.JoinHostPort(strings.ToLower(u.Hostname()), cmp.Or(u.Port(), port))
}

// SameOrigin reports whether two URLs agree in scheme, host and port.
func SameOrigin(a, b *url.URL) bool {
	return a.Scheme == b.Scheme && (a.Host == b.Host || hostPort(a) == hostPort(b))
}

// HostName names the server behind a URL: its host, with its port unless that
// is the scheme's default. So http and https are one server with one allowance.
func HostName(u *url.URL) string {
	name := strings.ToLower(u.Host)
	if u.Scheme == "https" {
		name = strings.TrimSuffix(name, ":443")
	} else {
		name = strings.TrimSuffix(name, ":80")
	}
	return strings.TrimRight(name, ".:")
}
