package config

import "testing"

func TestOnlyAModelOnThisMachineNeedsNoConsent(t *testing.T) {
	study := Study{values: map[string][]string{"llm": {"given"}}}
	for address, deeds := range map[string]int{
		"http://localhost:11434/v1": 0, "http://127.0.0.1:8080": 0, "http://[::1]/v1": 0,
		"https://models.example/v1": 1, "http://localhost@models.example": 1, "http://localhost.example": 1,
	} {
		if got := study.Reach(Settings{LLM: address}); len(got) != deeds {
			t.Errorf("%s: %q", address, got)
		}
	}
}
