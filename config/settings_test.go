package config

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/spf13/pflag"

	"github.com/crawlsample/crawlsample/adapters"
)

func loadSettings(t *testing.T, args ...string) (Settings, error) {
	t.Helper()
	flags := pflag.NewFlagSet("test", pflag.ContinueOnError)
	flags.StringArray("fraction", nil, "")
	flags.StringArray("mean", nil, "")
	flags.Int("budget", 0, "")
	flags.Int("posts-budget", 0, "")
	flags.Duration("max-time", 0, "")
	flags.Uint64("seed", DefaultSeed, "")
	if err := flags.Parse(args); err != nil {
		t.Fatal(err)
	}
	return LoadSettings(flags)
}

func TestAFlagBeatsAVariableWhichBeatsTheDefault(t *testing.T) {
	t.Setenv("CRAWLSAMPLE_BUDGET", "10k")
	t.Setenv("CRAWLSAMPLE_MAX_TIME", "8h")
	t.Setenv("CRAWLSAMPLE_MEAN", "max(followers, 1)")
	t.Setenv("CRAWLSAMPLE_SAMPLES", "5") // this command has no such flag
	got, err := loadSettings(t, "--budget=7", "--posts-budget=0", `--fraction=any(posts, .text == "a")`, "--fraction=")
	want := Settings{
		Budget: 7, PostsBudget: new(0), MaxTime: 8 * time.Hour, Seed: 1,
		Fractions: []string{`any(posts, .text == "a")`, ""}, Means: []string{"max(followers, 1)"},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
}

func TestWrongSettingsAreRefusedByName(t *testing.T) {
	for _, c := range [][3]string{
		{"CRAWLSAMPLE_BUDGET", "10k", "CRAWLSAMPLE_BUDGET=10k"},
		{"CRAWLSAMPLE_MAX_TIME", "30", "CRAWLSAMPLE_MAX_TIME=30"},
		{"CRAWLSAMPLE_BUDGET", "0", "--budget must be at least 1"},
		{"CRAWLSAMPLE_POSTS_BUDGET", "-1", "--posts-budget must be at least 0"},
	} {
		t.Run(c[2], func(t *testing.T) {
			t.Setenv(c[0], c[1])
			if _, err := loadSettings(t); !adapters.IsBadInput(err) || !strings.Contains(err.Error(), c[2]) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestTheRepeatCommandIsQuotedAndHoldsNoSecret(t *testing.T) {
	got := Settings{
		BaseURL: "https://ann:secret@site.example/api?key=secret", NATS: "nats://secret@broker.example",
		Starts: []string{"https://ann:secret@site.example/u?id=3", "@bob@site.example"}, Classifier: "judge --key secret",
		Fractions: []string{"bio contains 'x'; $(ls)"}, Distinct: true, PostsBudget: new(0), MaxTime: time.Hour,
	}.Command("sample", "my site.yaml")
	want := `crawlsample sample 'my site.yaml' --base-url https://site.example/api --start 'https://site.example/u?id=3'` +
		` --start @bob@site.example --fraction 'bio contains '\''x'\''; $(ls)' --classifier "$CLASSIFIER"` +
		` --distinct --posts-budget 0 --max-time 1h0m0s --seed 0`
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
