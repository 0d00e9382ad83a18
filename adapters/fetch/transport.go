package fetch

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"code.dny.dev/ssrf"
)

const dialTimeout = 10 * time.Second

const manyDescriptors = 1 << 16

// socketShare is the most requests under way, and the most idle connections on each
// of the two routes. It leaves descriptors to the crawl folder, which without
// them could neither write nor close.
func socketShare() int {
	const reserved = 32
	return max(1, (descriptors()-reserved)/3)
}

// guardian refuses private, loopback, link-local and other special addresses.
var guardian = ssrf.New(ssrf.WithAnyPort())

func isForbidden(err error) bool { return errors.Is(err, ssrf.ErrProhibitedIP) }

// transport adds the credentials, and picks the guarded or the open route.
type transport struct {
	base          *url.URL
	credentials   http.Header
	allowPrivate  bool
	guardBase     bool
	open, guarded *http.Transport
}

func newTransport(base *url.URL, credentials http.Header, o Options) *transport {
	open := (&net.Dialer{Timeout: dialTimeout}).DialContext
	// Control sees the address after DNS, so a name cannot change its answer later.
	guarded := (&net.Dialer{Timeout: dialTimeout, Control: guardian.Safe}).DialContext
	proxy := http.ProxyFromEnvironment
	if o.Dial != nil {
		open, guarded, proxy = o.Dial, guardLiterals(o.Dial), noProxy
	}
	return &transport{
		base: base, credentials: credentials, allowPrivate: o.AllowPrivate, guardBase: o.GuardBase,
		open: newRoute(open, proxy), guarded: newRoute(guarded, proxy),
	}
}

type dialFunc = func(ctx context.Context, network, address string) (net.Conn, error)

func guardLiterals(dial dialFunc) dialFunc {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		if literal, err := netip.ParseAddrPort(address); err == nil {
			if err := guardian.SafeAddrPort(literal); err != nil {
				return nil, err
			}
		}
		return dial(ctx, network, address)
	}
}

var noProxy = http.ProxyURL(nil)

var errConnectionLost = errors.New("the connection was closed before a reply came")

func newRoute(dial dialFunc, proxy func(*http.Request) (*url.URL, error)) *http.Transport {
	return &http.Transport{
		// net/http asks for the proxy before each of its own silent resends, which
		// makes this the place to stop them: they would be neither paced nor counted.
		Proxy: func(r *http.Request) (*url.URL, error) {
			if tripOf(r).written.Load() {
				return nil, errConnectionLost
			}
			return proxy(r)
		},
		DialContext:            redialing(dial),
		ForceAttemptHTTP2:      true,
		TLSHandshakeTimeout:    dialTimeout,
		MaxIdleConns:           min(512, socketShare()),
		MaxIdleConnsPerHost:    MaxInFlight,
		IdleConnTimeout:        time.Minute,
		MaxResponseHeaderBytes: 256 << 10,
		ReadBufferSize:         16 << 10,
	}
}

// RoundTrip implements [http.RoundTripper]. It may change the request, which
// belongs to this one trip.
func (t *transport) RoundTrip(r *http.Request) (*http.Response, error) {
	trip := tripOf(r)
	if !trip.call.robots && SameOrigin(r.URL, t.base) {
		copyHeader(r.Header, t.credentials)
	}
	if trip.cookies != "" {
		r.Header.Set("Cookie", strings.TrimPrefix(r.Header.Get("Cookie")+"; "+trip.cookies, "; "))
	}
	route, err := t.route(r)
	if err != nil {
		return nil, err
	}
	reply, err := route.RoundTrip(r)
	if err != nil {
		return nil, err
	}
	if err := trip.receive(r.Context(), reply); err != nil {
		return nil, err
	}
	return reply, nil
}

func (t *transport) route(r *http.Request) (*http.Transport, error) {
	if t.allowPrivate || !t.guardBase && HostName(r.URL) == HostName(t.base) {
		return t.open, nil
	}
	if proxy, err := t.guarded.Proxy(r); err != nil || proxy == nil {
		return t.guarded, err
	}
	// A proxy does the dialing, so the best that can be done is to resolve the name here.
	addresses, err := net.DefaultResolver.LookupNetIP(r.Context(), "ip", r.URL.Hostname())
	for _, address := range addresses {
		err = errors.Join(err, guardian.SafeAddr(address.Unmap()))
	}
	return t.open, err
}

func (t *transport) close() {
	t.open.CloseIdleConnections()
	t.guarded.CloseIdleConnections()
}
