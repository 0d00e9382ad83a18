package config_test

import (
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/spf13/pflag"

	"github.com/crawlsample/crawlsample/config"
)

func TestKeysInAddresses(t *testing.T) {
	for address, want := range map[string]string{
		"/users/{id}?api_key=hunter2&limit=50":  "api_key=hunter2",
		"/users/{id}?k=9f8e7d6c5b4a39281706":    "9f8e7d6c5b4a39281706",
		"/v1/9f8e7d6c5b4a39281706/users/{id}":   "9f8e7d6c5b4a39281706",
		"/users/{id}?token=a%2Bb+c/defgh":       "a%2Bb+c%2Fdefgh",
		"/users/{id}?filter=posts_with_replies": "",
		"https://a1b2c3d4e5f6g7h8.example/{id}": "",
	} {
		secrets := config.Site{JSON: config.JSON{Profile: config.JSONEndpoint{URL: address}}}.Secrets()
		if !slices.Contains(secrets, want) && (want != "" || secrets != nil) {
			t.Errorf("%s: got %q, want %q", address, secrets, want)
		}
	}
	one, other := config.Identity{Name: "json https://a.example/?key=hunter2"}.WithoutSecrets(), config.Identity{Name: "json https://a.example/?key=hunter3"}.WithoutSecrets()
	if strings.Contains(one.Name, "hunter") || one == other || one.WithoutSecrets() != one {
		t.Errorf("the identities are %q and %q", one.Name, other.Name)
	}
}

func TestAKeyInTheAddressOfTheTotalIsASecret(t *testing.T) {
	site := config.Site{JSON: config.JSON{Total: &config.JSONEndpoint{URL: "/stats?api_key=hunter2"}}}
	if secrets := site.Secrets(); !slices.Contains(secrets, "api_key=hunter2") {
		t.Errorf("got %q", secrets)
	}
}

func TestMaxTimeInDaysAndWeeks(t *testing.T) {
	for text, want := range map[string]time.Duration{"1d": 24 * time.Hour, "1d12h": 36 * time.Hour, "0.5w": 84 * time.Hour, "90m": 90 * time.Minute, "1": 0, "d": 0} {
		flags := pflag.NewFlagSet("", pflag.ContinueOnError)
		flags.SetOutput(io.Discard)
		flags.Var(new(config.DurationFlag), "max-time", "")
		err := flags.Parse([]string{"--max-time", text})
		if s, _ := config.LoadSettings(flags); s.MaxTime != want || (err != nil) != (want == 0) {
			t.Errorf("%s: got %v and %v", text, s.MaxTime, err)
		}
	}
}
