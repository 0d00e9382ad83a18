package natsconn_test

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nkeys"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/natsconn"
	"github.com/crawlsample/crawlsample/internal/natstest"
	"github.com/crawlsample/crawlsample/internal/testenv"
)

func try(o natsconn.Options) error {
	conn, err := o.Connect("test", nil)
	if err == nil {
		conn.Close()
	}
	return err
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(t *testing.T, content []byte) string {
	t.Helper()
	return testenv.File(t, "file", string(content))
}

func TestPasswordWorksAndIsNeverShown(t *testing.T) {
	s := natstest.Start(t, server.Options{Username: "ann", Password: "sesame"})
	address := s.Addr().String()
	t.Setenv("CRAWLSAMPLE_NATS", "nats://ann:sesame@"+address)
	if err := try(natsconn.Options{}); err != nil {
		t.Error(err)
	}
	for _, url := range []string{"nats://ann:sesame2@" + address, "nats://ann:sesame%zz@" + address} {
		if err := try(natsconn.Options{URL: url}); !adapters.IsBadInput(err) || strings.Contains(err.Error(), "sesame") {
			t.Errorf("%s gives %v", url, err)
		}
	}
	s.Shutdown()
	if err := try(natsconn.Options{}); err == nil || adapters.IsBadInput(err) || strings.Contains(err.Error(), "sesame") {
		t.Errorf("a server that is down gives %v", err)
	}
}

func TestNKey(t *testing.T) {
	user := must(nkeys.CreateUser())
	url := natstest.Start(t, server.Options{Nkeys: []*server.NkeyUser{{Nkey: must(user.PublicKey())}}}).ClientURL()
	if err := try(natsconn.Options{URL: url, NKey: write(t, must(user.Seed()))}); err != nil {
		t.Error(err)
	}
	for _, o := range []natsconn.Options{{URL: url}, {URL: url, Creds: "absent.creds"}, {URL: url, CA: "absent.pem"}, {URL: url, Cert: "alone.pem"}} {
		if err := try(o); !adapters.IsBadInput(err) {
			t.Errorf("%+v gives %v", o, err)
		}
	}
}

func TestMutualTLS(t *testing.T) {
	// httptest has a certificate for 127.0.0.1.
	web := httptest.NewTLSServer(nil)
	web.Close()
	pair := web.TLS.Certificates[0]
	cert := write(t, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: pair.Certificate[0]}))
	key := write(t, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(pair.PrivateKey))}))
	url := natstest.Start(t, server.Options{
		TLSTimeout: 10, TLSConfig: &tls.Config{Certificates: []tls.Certificate{pair}, ClientAuth: tls.RequireAnyClientCert},
	}).ClientURL()
	if err := try(natsconn.Options{URL: url, CA: cert, Cert: cert, Key: key}); err != nil {
		t.Error(err)
	}
	if try(natsconn.Options{URL: url, Cert: cert, Key: key}) == nil || try(natsconn.Options{URL: url, CA: cert}) == nil {
		t.Error("connected without a trusted server or without a client certificate")
	}
}
