package main

import (
	"os"
	"strings"

	"github.com/crawlsample/crawlsample/config"
	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/poll"
)

// addModel gives the options their questions in plain words, and the model that answers them.
func addModel(o *poll.Options, s config.Settings) (err error) {
	o.Model, o.Parallel = poll.Model{URL: s.LLM, Name: s.LLMModel, MaxInput: s.LLMInput}, s.Parallel
	if o.Ask, err = poll.ParseAsk(s.Ask, s.Choices); err != nil || s.LLMKeyEnv == "" {
		return err
	}
	if o.Model.Key = strings.TrimSpace(os.Getenv(s.LLMKeyEnv)); o.Model.Key == "" {
		// The flag's value is not shown, as it may be the key itself.
		return badinput.Errorf("the variable that --llm-key-env names is not set: export the key, and give the variable's name without a $")
	}
	return nil
}
