package question

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/internal/llm"
)

// Ask is a question that a language model answers into a field.
type Ask struct {
	Name string
	llm.Question
}

func (a Ask) check(earlier []Ask) error {
	switch {
	case !slices.Equal(NamesIn(a.Name), []string{a.Name}):
		return errors.New("the name before = must be one word that an expression can use, such as on_topic")
	case slices.ContainsFunc(earlier, func(other Ask) bool { return other.Name == a.Name }):
		return errors.New("two questions have that name")
	case strings.TrimSpace(a.Text) == "":
		return errors.New("the question is empty")
	case len(a.Choices) == 1:
		return errors.New("give at least two --choices, with commas between them")
	}
	seen := []string{"", llm.CannotTell}
	for _, choice := range a.Choices {
		if slices.Contains(seen, spellingKey(choice)) {
			return fmt.Errorf("the choice %q is empty or there twice; %q is always allowed", choice, llm.CannotTell)
		}
		seen = append(seen, spellingKey(choice))
	}
	return nil
}

// modelQuestion is the [source] of one [Ask]. Each subject has a call to itself, so
// that what one of them says cannot bear on another's answer.
type modelQuestion struct {
	Ask
	client  *llm.Client
	options ClassifierOptions
}

func newModelQuestions(o ClassifierOptions) (sources []source, err error) {
	switch {
	case len(o.Asks) == 0:
		return nil, nil
	case o.Model.URL == "" || o.Model.Model == "":
		return nil, badinput.Errorf("--ask sends the site's text to a model, so name one, as in --llm http://localhost:11434/v1 --llm-model qwen3")
	}
	o.Model.Patience = o.Patience
	client, err := llm.New(o.Model)
	if err != nil {
		return nil, badinput.Errorf("--llm: %w", err)
	}
	for i, ask := range o.Asks {
		if err := ask.check(o.Asks[:i]); err != nil {
			return nil, badinput.Errorf("--ask %q: %w", ask.Name, err)
		}
		sources = append(sources, &modelQuestion{ask, client, o})
	}
	return sources, nil
}

func (m *modelQuestion) String() string {
	return fmt.Sprintf("the model %s at %s", m.options.Model.Model, m.options.Model.URL)
}

func (m *modelQuestion) identity() []byte {
	return []byte(m.options.Model.Model + "\x00" + m.Instructions() + "\x00")
}

func (m *modelQuestion) close() { m.client.Close() }

// input leaves out the oldest posts until the rest fits, and else the end of the text.
// JSON escapes < and >, and with them the marks that end a message in most models.
func (m *modelQuestion) input(s Subject) (text []byte, shortened bool, err error) {
	posts, limit := s.Posts, m.options.MaxInput
	fits := func(count int) bool {
		s.Posts = posts[:count]
		text, err = json.Marshal(s.object())
		return len(text) <= limit
	}
	if fits(len(posts)) {
		return text, false, err
	}
	if len(posts) > 0 {
		fits(max(1, sort.Search(len(posts), func(count int) bool { return !fits(count + 1) })))
	}
	return bytes.ToValidUTF8(text[:min(len(text), limit)], nil), true, err
}

func (m *modelQuestion) ask(ctx context.Context, requests []*request, got func(*request, []byte, error) error) (err error) {
	type outcome struct {
		*request
		answer string
		err    error
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	outcomes := make(chan outcome)
	go func() {
		defer close(outcomes)
		var calls errgroup.Group
		calls.SetLimit(m.options.Parallel)
		for _, r := range requests {
			calls.Go(func() error {
				answer, err := m.client.Ask(ctx, m.Question, r.input)
				outcomes <- outcome{r, answer, err}
				return nil
			})
		}
		_ = calls.Wait() // Errors go with the outcomes.
	}()
	for o := range outcomes {
		// An answer that has been paid for is kept, even after another call has failed.
		if o.err == nil || errors.Is(o.err, llm.ErrNoAnswer) {
			o.err = got(o.request, []byte(o.answer), o.err)
		}
		if err = cmp.Or(err, o.err); err != nil {
			cancel()
		}
	}
	return err
}

func (m *modelQuestion) read(reply []byte) (fields map[string]any, lasting bool, err error) {
	switch answer := string(reply); {
	case answer == llm.CannotTell:
		return map[string]any{m.Name: nil}, true, nil
	case len(m.Choices) == 0:
		return map[string]any{m.Name: answer == llm.Yes}, true, nil
	default:
		return map[string]any{m.Name: answer}, true, nil
	}
}
