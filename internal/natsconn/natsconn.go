// Package natsconn connects the cluster's commands to NATS, with one set of
// flags for credentials and TLS.
package natsconn

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/spf13/pflag"

	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

// Options say how to reach the server. An empty field takes its flag's
// CRAWLSAMPLE_ variable.
type Options struct {
	// URL lists servers, with commas between. It may hold a user and password,
	// or a token, and the scheme tls:// insists on TLS.
	URL string
	// Creds and NKey are files: a user's JWT with its seed, or a seed alone.
	Creds, NKey string
	// CA, Cert and Key are PEM files.
	CA, Cert, Key string
}

type setting struct {
	value       *string
	flag, usage string
}

func (o *Options) settings() []setting {
	return []setting{
		{&o.URL, "nats", "the NATS server's `URL`, with user:password@ or token@ if it needs them"},
		{&o.Creds, "nats-creds", "NATS credentials `FILE`"},
		{&o.NKey, "nats-nkey", "`FILE` with a NATS NKey seed"},
		{&o.CA, "nats-ca", "`FILE` with the certificate authority of the NATS server"},
		{&o.Cert, "nats-cert", "client certificate `FILE` for NATS"},
		{&o.Key, "nats-key", "`FILE` with the key of --nats-cert"},
	}
}

// AddFlags adds --nats and its companions, apart from any that flags has already.
func (o *Options) AddFlags(flags *pflag.FlagSet) {
	for _, s := range o.settings() {
		if flags.Lookup(s.flag) == nil {
			flags.StringVar(s.value, s.flag, "", s.usage)
		}
	}
}

// Connect fails at once if the server cannot be reached, and afterwards
// reconnects for as long as it takes. It tells notice, which may be nil, of
// outages and of errors that the server reports.
func (o Options) Connect(name string, notice func(string), more ...nats.Option) (*nats.Conn, error) {
	for _, s := range o.settings() {
		*s.value = cmp.Or(*s.value, os.Getenv(config.VariableOf(s.flag)))
	}
	hosts, err := o.hosts()
	if err != nil {
		return nil, err
	}
	options := nats.GetDefaultOptions()
	secure, err := o.security()
	if err != nil {
		return nil, err
	}
	// Trying them first tells a bad file from a server that is down.
	for _, option := range secure {
		if err := option(&options); err != nil {
			return nil, badinput.Errorf("NATS credentials or certificates: %w", err)
		}
	}
	usual := []nats.Option{nats.Name(name), nats.MaxReconnects(-1), nats.ReconnectWait(250 * time.Millisecond)}
	conn, err := nats.Connect(o.URL, slices.Concat(secure, usual, notices(notice), more)...)
	switch {
	case errors.Is(err, nats.ErrAuthorization):
		return nil, badinput.Errorf("the NATS server at %s refused the login; give --nats-creds, --nats-nkey, or user:password@ in the URL", hosts)
	case err != nil:
		return nil, fmt.Errorf("cannot connect to NATS at %s: %w", hosts, err)
	}
	return conn, nil
}

// hosts names the servers without their passwords.
func (o Options) hosts() (string, error) {
	if o.URL == "" {
		return "", badinput.Errorf("give the NATS server's address, as in --nats nats://127.0.0.1:4222")
	}
	var hosts []string
	for server := range strings.SplitSeq(o.URL, ",") {
		if server = strings.TrimSpace(server); !strings.Contains(server, "://") {
			server = "nats://" + server
		}
		parsed, err := url.Parse(server)
		if err != nil || parsed.Host == "" {
			return "", badinput.Errorf("--nats is not a URL such as nats://127.0.0.1:4222; special characters in a password need percent-encoding")
		}
		hosts = append(hosts, parsed.Host)
	}
	return strings.Join(hosts, ", "), nil
}

func (o Options) security() ([]nats.Option, error) {
	var options []nats.Option
	if o.Creds != "" {
		options = append(options, nats.UserCredentials(o.Creds))
	}
	if o.NKey != "" {
		option, err := nats.NkeyOptionFromSeed(o.NKey)
		if err != nil {
			return nil, badinput.Errorf("--nats-nkey: %w", err)
		}
		options = append(options, option)
	}
	if o.CA != "" {
		options = append(options, nats.RootCAs(o.CA))
	}
	if (o.Cert == "") != (o.Key == "") {
		return nil, badinput.Errorf("--nats-cert and --nats-key go together")
	}
	if o.Cert != "" {
		options = append(options, nats.ClientCert(o.Cert, o.Key))
	}
	return options, nil
}

func notices(notice func(string)) []nats.Option {
	if notice == nil {
		notice = func(string) {}
	}
	return []nats.Option{
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) {
			if err != nil {
				notice("Lost the NATS server; reconnecting.")
			}
		}),
		nats.ReconnectHandler(func(*nats.Conn) { notice("Connected to NATS again.") }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { notice(err.Error()) }),
	}
}
