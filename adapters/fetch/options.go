package fetch

import (
	"context"
	"net"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

// Stated limits.
const (
	// MaxInFlight is the most requests that one host gets at once.
	MaxInFlight = 32
	// MaxBody is the longest reply, after decompression.
	MaxBody = 32 << 20
	// MaxRedirects is the most redirects that one request follows.
	MaxRedirects = 10
)

const (
	defaultTimeout    = 30 * time.Second
	defaultFirstRetry = 100 * time.Millisecond
	defaultPatience   = 30 * time.Minute
)

// DefaultRate holds for a host when neither the user nor the adapter gives a
// limit, unless the host is this machine.
var DefaultRate = config.Rate{Count: 2, Per: time.Second}

// Options is what the program around an adapter decides. The zero value works.
type Options struct {
	// AllowPrivate lets discovered addresses be private, loopback or link-local.
	AllowPrivate bool
	// GuardBase treats the base URL as a discovered address, for a process that
	// was sent it by another.
	GuardBase bool
	// Version goes into the User-Agent.
	Version string
	// Notice hears of long waits and of pages given up. It is called from
	// several goroutines, and must not block.
	Notice func(string)
	// Requests counts every request sent: retries, redirects and robots.txt too.
	Requests *atomic.Int64
	// Ledger keeps the allowance spent across restarts.
	Ledger Ledger
	// Pacer replaces the client's own [Limiter], to share one between processes.
	Pacer Pacer
	// Getenv replaces [os.Getenv] as the source of tokens and cookies.
	Getenv func(string) string
	// OnSecret is told the variable of each token or cookie that an adapter finds set.
	OnSecret func(variable string)

	// FirstRetry is the first pause after a failure (100 ms); later ones double.
	FirstRetry time.Duration
	// Patience is how long an outage of the base host is waited out (30 minutes).
	// A discovered host gets a thirtieth of it.
	Patience time.Duration
	// Dial replaces the network in tests. Literal addresses are still guarded.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
}

// Ledger is a small lasting store, such as a crawl folder.
type Ledger interface {
	// Get returns nil for a key that was never put.
	Get(key string) ([]byte, error)
	Put(key string, value []byte) error
}

// Secret reads a token or cookie from the named variable. It is empty if the
// variable is not set.
func (o Options) Secret(variable string) (string, error) {
	if variable == "" {
		return "", nil
	}
	getenv := o.Getenv
	if getenv == nil {
		getenv = os.Getenv
	}
	secret := strings.TrimSpace(getenv(variable))
	if !httpguts.ValidHeaderFieldValue(secret) {
		return "", badinput.Errorf("$%s holds a line break or control character; set it to the secret alone", variable)
	}
	if secret != "" && o.OnSecret != nil {
		o.OnSecret(variable)
	}
	return secret, nil
}

// Notify passes a message to Notice, if there is one.
func (o Options) Notify(message string) {
	if o.Notice != nil {
		o.Notice(message)
	}
}

// Policy is what an adapter knows of its site's rules.
type Policy struct {
	// Limits hold for each host on its own. The site's Rate replaces them all.
	Limits []Limit
	// Serial allows one request at a time.
	Serial bool
	// SlowPause is a rest for the host after a reply that took over a second.
	SlowPause time.Duration
	// LimitPause is the rest after a reply that says "too fast" and names no time,
	// where the site's rules ask for one. It doubles while such replies go on.
	LimitPause time.Duration
	// SkipRobots is for a site whose published API policy replaces robots.txt.
	SkipRobots bool
	// Header goes to every host.
	Header http.Header
	// Credentials go only to the base URL's scheme, host and port.
	Credentials http.Header
	// RateHeaders names rate-limit headers beyond the usual ones.
	RateHeaders RateHeaders
	// Probe is a URL on the base host that gives 200 while the site is up. It
	// tells a broken page from an outage until some other request has succeeded.
	Probe string
	// Cached says that the site's servers usually stand behind a cache, whether or
	// not their replies show it.
	Cached bool
	// Cookies sends back those that the base host sets before it answers.
	Cookies bool
	// Wait, if set, reads from a reply's body how long the host is to be left alone,
	// and whether the reply means "too fast". It sees replies of any status.
	Wait func(*Response) (wait time.Duration, tooFast bool)
	// Vet, if set, sees each reply before its parser, probes too, and may return a parser's error.
	Vet func(*Response) error
}

// Limit is one of a host's allowances.
type Limit struct {
	// Bucket names the requests that count against the limit; empty for all.
	Bucket string
	Rate   config.Rate
	// AtOnce lets the allowance be spent without spreading it over its period.
	AtOnce bool
}

// RateHeaders names the headers in which a site states its allowance.
type RateHeaders struct {
	Limit, Remaining, Reset string
}

// EffectiveLimits gives the limits that hold for a host, before its headers and
// its robots.txt have had their say.
func EffectiveLimits(site config.Site, policy Policy, hostname string) []Limit {
	switch {
	case site.Rate.Limited():
		return []Limit{{Rate: site.Rate}}
	case !site.Rate.IsZero():
		return nil
	case len(policy.Limits) > 0:
		return policy.Limits
	case config.IsLoopback(hostname):
		return nil
	}
	return []Limit{{Rate: DefaultRate}}
}
