package poll

import (
	"slices"
	"strings"

	"github.com/crawlsample/crawlsample/internal/badinput"
)

// Ask is a question that a language model answers for each account or post.
type Ask struct {
	// Name is the field that holds the answer.
	Name     string `json:"name"`
	Question string `json:"question"`
	// Choices are the answers that the model may give. Without any, the field is
	// true or false. It is missing where the model cannot tell.
	Choices []string `json:"choices,omitempty"`
}

// Model is a language model behind a server that has OpenAI's chat completions.
type Model struct {
	// URL is the root of the API, such as http://localhost:11434/v1.
	URL  string
	Name string
	// Key is sent to that server alone, and may be empty.
	Key string
	// MaxInput is the most bytes of an account that the model is shown; 12,000 by
	// default. The oldest posts are left out first.
	MaxInput int
}

// ParseAsk reads questions as "NAME=QUESTION". Choices are "NAME=a,b,c" for one
// of them, or "a,b,c" for all that have none of their own.
func ParseAsk(questions, choices []string) ([]Ask, error) {
	var asks []Ask
	for _, text := range questions {
		name, words, ok := strings.Cut(text, "=")
		if !ok {
			return nil, badinput.Errorf("--ask %q: give the answer a name, as in --ask 'favours=Does the author favour nuclear power?'", text)
		}
		asks = append(asks, Ask{Name: strings.TrimSpace(name), Question: strings.TrimSpace(words)})
	}
	var common []string
	for _, text := range choices {
		list := &common
		if name, rest, named := strings.Cut(text, "="); named || len(asks) == 0 {
			at := slices.IndexFunc(asks, func(a Ask) bool { return a.Name == strings.TrimSpace(name) })
			if at < 0 {
				return nil, badinput.Errorf("--choices %q belongs to no --ask", text)
			}
			list, text = &asks[at].Choices, rest
		}
		if *list != nil {
			return nil, badinput.Errorf("--choices is given twice for one question; for several, name each, as in --choices stance=for,against")
		}
		for choice := range strings.SplitSeq(text, ",") {
			*list = append(*list, strings.TrimSpace(choice))
		}
	}
	for i := range asks {
		if asks[i].Choices == nil {
			asks[i].Choices = common
		}
	}
	return asks, nil
}
