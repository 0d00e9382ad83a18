package config

import (
	"cmp"
	"fmt"
	"os"
	"reflect"
	"strings"
	"time"

	"github.com/spf13/pflag"
	"github.com/spf13/viper"

	"github.com/crawlsample/crawlsample/internal/badinput"
)

// DefaultSeed is the seed of a run that names none.
const DefaultSeed = 1

// Settings are the choices for one run, each under its flag's name. What is left
// empty falls to the site file, and then to the preset.
type Settings struct {
	BaseURL      string   `mapstructure:"base-url"`
	Starts       []string `mapstructure:"start"`
	Scope        string   `mapstructure:"scope"`
	Rate         string   `mapstructure:"rate"`
	Contact      string   `mapstructure:"contact"`
	AllowPrivate bool     `mapstructure:"allow-private"`
	Nodes        string   `mapstructure:"nodes"`
	Columns      string   `mapstructure:"columns"`
	Access       string   `mapstructure:"access"`
	Dir          string   `mapstructure:"dir"`
	Offline      bool     `mapstructure:"offline"`
	RetryWalls   bool     `mapstructure:"retry-walls"`
	NATS         string   `mapstructure:"nats"`

	Study string `mapstructure:"study"`
	Title string `mapstructure:"title"`
	// Questions are those that a study file has given names.
	Questions []Question `mapstructure:"-"`

	FollowersOf string `mapstructure:"followers-of"`
	FollowingOf string `mapstructure:"following-of"`
	Panel       string `mapstructure:"panel"`

	Fractions       []string      `mapstructure:"fraction"`
	Means           []string      `mapstructure:"mean"`
	Quantiles       []string      `mapstructure:"quantiles"`
	Tops            []string      `mapstructure:"top"`
	Per             string        `mapstructure:"per"`
	Where           []string      `mapstructure:"where"`
	By              []string      `mapstructure:"by"`
	Versus          string        `mapstructure:"versus"`
	Rake            string        `mapstructure:"rake"`
	PostsSince      string        `mapstructure:"posts-since"`
	PostsUntil      string        `mapstructure:"posts-until"`
	Classifier      string        `mapstructure:"classifier"`
	ClassifyBudget  int           `mapstructure:"classify-budget"`
	ClassifyTimeout time.Duration `mapstructure:"classify-timeout"`
	Labels          string        `mapstructure:"labels"`

	Ask       []string `mapstructure:"ask"`
	Choices   []string `mapstructure:"choices"`
	LLM       string   `mapstructure:"llm"`
	LLMModel  string   `mapstructure:"llm-model"`
	LLMKeyEnv string   `mapstructure:"llm-key-env"`
	LLMInput  int      `mapstructure:"llm-input"`
	Parallel  int      `mapstructure:"parallel"`

	Samples  int     `mapstructure:"samples"`
	Power    float64 `mapstructure:"power"`
	Distinct bool    `mapstructure:"distinct"`
	Stratify string  `mapstructure:"stratify"`

	Budget int `mapstructure:"budget"`
	// PostsBudget is nil unless it was given, since 0 is a choice.
	PostsBudget *int          `mapstructure:"posts-budget"`
	Margin      string        `mapstructure:"margin"`
	MaxTime     time.Duration `mapstructure:"max-time"`

	Method     string `mapstructure:"method"`
	SizeMethod string `mapstructure:"size-method"`
	Frame      string `mapstructure:"frame"`
	MixingTime int    `mapstructure:"mixing-time"`
	MaxDegree  int    `mapstructure:"max-degree"`
	MaxList    int    `mapstructure:"max-list"`
	Seed       uint64 `mapstructure:"seed"`

	Output    string `mapstructure:"output"`
	Deposit   string `mapstructure:"deposit"`
	Rows      string `mapstructure:"rows"`
	Sheet     string `mapstructure:"sheet"`
	SheetSize int    `mapstructure:"sheet-size"`
	JSON      bool   `mapstructure:"json"`
	Verbose   bool   `mapstructure:"verbose"`
}

// LoadSettings takes each setting that a command has a flag for from that flag,
// or else from its CRAWLSAMPLE_* variable.
func LoadSettings(flags *pflag.FlagSet) (Settings, error) {
	v := viper.New()
	for field := range reflect.TypeFor[Settings]().Fields() {
		if flag := flags.Lookup(flagName(field)); flag != nil {
			if err := bind(v, flag); err != nil {
				return Settings{}, err
			}
		}
	}
	settings := Settings{Seed: DefaultSeed}
	// This hook replaces viper's own, which would cut an expression at its commas.
	if err := v.UnmarshalExact(&settings, viper.DecodeHook(decodeDuration)); err != nil {
		return Settings{}, badinput.Errorf("settings: %w", err)
	}
	return settings, settings.checkRanges(v.IsSet)
}

func flagName(field reflect.StructField) string { return field.Tag.Get("mapstructure") }

// bind leaves out a flag's default, so that a setting that nobody gave stays unset.
func bind(v *viper.Viper, flag *pflag.Flag) error {
	if list, ok := flag.Value.(pflag.SliceValue); ok && flag.Changed {
		v.Set(flag.Name, list.GetSlice()) // viper would read it back from CSV, and lose an empty item
		return nil
	}
	if flag.Changed {
		return v.BindPFlag(flag.Name, flag)
	}
	variable := VariableOf(flag.Name)
	if text := os.Getenv(variable); text != "" && flag.Value.Set(text) != nil {
		return badinput.Errorf("%s=%s is not a valid %s; it stands for --%s", variable, text, flag.Value.Type(), flag.Name)
	}
	return v.BindEnv(flag.Name, variable)
}

// VariableOf names the environment variable that stands for a flag.
func VariableOf(flag string) string {
	return "CRAWLSAMPLE_" + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
}

// ValueOf returns what a flag of text was given, or else its variable.
func ValueOf(flag *pflag.Flag) string {
	return cmp.Or(flag.Value.String(), os.Getenv(VariableOf(flag.Name)))
}

func decodeDuration(_, to reflect.Type, value any) (any, error) {
	if to != reflect.TypeFor[time.Duration]() {
		return value, nil
	}
	return ParseDuration(fmt.Sprint(value))
}

// checkRanges refuses a zero that would silently mean "the default".
func (s Settings) checkRanges(given func(name string) bool) error {
	for _, count := range []struct {
		name  string
		value int
	}{
		{"samples", s.Samples}, {"sheet-size", s.SheetSize}, {"budget", s.Budget}, {"classify-budget", s.ClassifyBudget},
		{"mixing-time", s.MixingTime}, {"max-degree", s.MaxDegree}, {"max-list", s.MaxList},
		{"parallel", s.Parallel}, {"llm-input", s.LLMInput},
	} {
		if given(count.name) && count.value < 1 {
			return badinput.Errorf("--%s must be at least 1, not %d", count.name, count.value)
		}
	}
	if s.PostsBudget != nil && *s.PostsBudget < 0 {
		return badinput.Errorf("--posts-budget must be at least 0, not %d", *s.PostsBudget)
	}
	for name, length := range map[string]time.Duration{"max-time": s.MaxTime, "classify-timeout": s.ClassifyTimeout} {
		if given(name) && length <= 0 {
			return badinput.Errorf("--%s must be a length of time, such as 30m or 8h, not %s", name, length)
		}
	}
	return nil
}

// Condition joins the expressions of Where into one, which holds when all do.
func (s Settings) Condition() string {
	if len(s.Where) < 2 {
		return strings.Join(s.Where, "")
	}
	return "(" + strings.Join(s.Where, ") && (") + ")"
}

// Since reads PostsSince: a date, taken in UTC, or a date with a time and a zone.
func (s Settings) Since() (time.Time, error) { return parseMoment("posts-since", s.PostsSince) }

// Until reads PostsUntil in the same way.
func (s Settings) Until() (time.Time, error) { return parseMoment("posts-until", s.PostsUntil) }

func parseMoment(flag, text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	layout := time.RFC3339
	if len(text) == len(time.DateOnly) {
		layout = time.DateOnly
	}
	moment, err := time.Parse(layout, text)
	if err != nil {
		return time.Time{}, badinput.Errorf(
			"--%s %q: give a date as 2026-12-31, or a time as 2026-12-31T18:00:00Z", flag, text)
	}
	return moment, nil
}
