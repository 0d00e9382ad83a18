package question

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/badinput"
)

// DefaultPatience is how long a classifier may take over one account.
const DefaultPatience = 2 * time.Minute

// Store keeps a classifier's answers. They are filed under the account's id, so
// that purging an account can remove them too.
type Store interface {
	// Answer returns what was kept under an account and a key.
	Answer(id, key string) (answer []byte, ok bool, err error)
	// KeepAnswer stores an answer.
	KeepAnswer(id, key string, answer []byte) error
}

// ClassifierOptions says how to run a classifier.
type ClassifierOptions struct {
	// Command is a line for the system's shell. Nothing from a site is added to it.
	Command string
	// Patience is the longest wait for an answer; by default [DefaultPatience].
	Patience time.Duration
	// Store may be nil, and then answers last as long as the Classifier.
	Store Store
	// Note is told once if the first answer is slow to come. It may be nil.
	Note func(string)
}

// Classifier asks the user's program about accounts: one line of JSON out, one
// line back. The program starts at the first account that has no stored answer.
type Classifier struct {
	options  ClassifierOptions
	identity []byte
	process  *process
	answers  map[string]adapters.Fields
	types    map[string]adapters.Type
	calls    int
}

// NewClassifier checks that the command can be found.
func NewClassifier(o ClassifierOptions) (*Classifier, error) {
	identity, err := identify(o.Command)
	if err != nil {
		return nil, badinput.Errorf("--classifier '%s': %w", o.Command, err)
	}
	if o.Patience <= 0 {
		o.Patience = DefaultPatience
	}
	return &Classifier{
		options: o, identity: identity,
		answers: map[string]adapters.Fields{}, types: map[string]adapters.Type{},
	}, nil
}

// Calls counts the accounts that were sent to the program.
func (c *Classifier) Calls() int { return c.calls }

// Answered counts the accounts that have had an answer, stored or new.
func (c *Classifier) Answered() int { return len(c.answers) }

// Knows reports whether an account is among those answered.
func (c *Classifier) Knows(id string) bool {
	_, ok := c.answers[id]
	return ok
}

// Types gives the fields answered so far; [adapters.Missing] for one that was
// always null.
func (c *Classifier) Types() map[string]adapters.Type { return c.types }

// Close ends the program.
func (c *Classifier) Close() {
	if c.process != nil {
		c.process.stop()
		c.process = nil
	}
}

// Classify returns the fields that the program gives an account. A stored
// answer is returned even when ctx is done.
func (c *Classifier) Classify(ctx context.Context, account Account) (adapters.Fields, error) {
	if fields, ok := c.answers[account.ID]; ok {
		return fields, nil
	}
	fields, err := c.answer(ctx, account)
	if err != nil {
		c.Close()
		return "", fmt.Errorf("the classifier '%s', asked about %s: %w%s", c.options.Command, account.ID, err, c.kept())
	}
	c.answers[account.ID] = fields
	return fields, nil
}

func (c *Classifier) kept() string {
	if c.options.Store == nil {
		return ""
	}
	return fmt.Sprintf(". The crawl and %d answers are kept: run the same command to go on", len(c.answers))
}

func (c *Classifier) answer(ctx context.Context, account Account) (adapters.Fields, error) {
	request, err := json.Marshal(account.Object())
	if err != nil {
		return "", err
	}
	digest := sha256.Sum256(slices.Concat(c.identity, request))
	key, store := hex.EncodeToString(digest[:16]), c.options.Store
	if store != nil {
		if line, ok, err := store.Answer(account.ID, key); err != nil {
			return "", err
		} else if ok {
			return c.parse(line, account.ID)
		}
	}
	line, err := c.ask(ctx, request)
	if err != nil {
		return "", err
	}
	fields, err := c.parse(line, account.ID)
	if err == nil && store != nil {
		err = store.KeepAnswer(account.ID, key, line)
	}
	return fields, err
}

func (c *Classifier) ask(ctx context.Context, request []byte) ([]byte, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if c.process == nil {
		var err error
		if c.process, err = start(c.options.Command); err != nil {
			return nil, err
		}
	}
	var slow func()
	if c.calls++; c.calls == 1 && c.options.Note != nil {
		slow = func() { c.options.Note("Waiting for the classifier's first answer. " + flushAdvice + ".") }
	}
	return c.process.exchange(ctx, request, c.options.Patience, slow)
}

func (c *Classifier) parse(line []byte, id string) (adapters.Fields, error) {
	var object map[string]any
	if err := json.Unmarshal(line, &object); err != nil || object == nil {
		return "", fmt.Errorf("it wrote %.120q, which is not a JSON object; anything but answers belongs on its standard error", line)
	}
	if echoed, ok := object[FieldID]; ok && echoed != id {
		return "", fmt.Errorf("it answered for the id %#v; it must write exactly one line for each line that it reads", echoed)
	}
	var w adapters.FieldWriter
	for _, name := range slices.Sorted(maps.Keys(object)) {
		if name == FieldID || name == FieldPosts {
			continue
		}
		value, err := c.typed(name, object[name])
		if err != nil {
			return "", fmt.Errorf("in %.120q, %q %w", line, name, err)
		}
		w.Set(name, value)
	}
	return w.Fields(), nil
}

var errNested = errors.New("is nested; give text, a number, true or false, a list of texts, or null")

// typed converts a field, and holds it to the type that it had before.
func (c *Classifier) typed(name string, raw any) (adapters.Value, error) {
	var value adapters.Value
	switch raw := raw.(type) {
	case nil:
	case bool:
		value = adapters.Value{Type: adapters.Bool, Bool: raw}
	case float64:
		value = adapters.Value{Type: adapters.Number, Number: raw}
	case string:
		value = adapters.Value{Type: adapters.Text, Text: raw}
	case []any:
		value.Type = adapters.TextList
		for _, item := range raw {
			text, ok := item.(string)
			if !ok {
				return value, errNested
			}
			value.List = append(value.List, text)
		}
	default:
		return value, errNested
	}
	switch before := c.types[name]; {
	case before == adapters.Missing:
		c.types[name] = value.Type
	case value.Type != adapters.Missing && value.Type != before:
		return value, errors.New("has another type than in earlier answers; keep to one, and give null for no answer")
	}
	return value, nil
}
