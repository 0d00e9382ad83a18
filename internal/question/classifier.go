package question

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/llm"
)

// The defaults of [ClassifierOptions].
const (
	DefaultPatience = 2 * time.Minute
	DefaultParallel = 8
	DefaultMaxInput = 12_000
)

// mostFailures in a row show that the fault is not the subjects'.
const mostFailures = 20

// Store keeps a classifier's answers. They are filed under the account's id, so
// that purging an account can remove them too.
type Store interface {
	// Answer returns what was kept under an account and a key.
	Answer(id, key string) (answer []byte, ok bool, err error)
	// KeepAnswer stores an answer.
	KeepAnswer(id, key string, answer []byte) error
}

// ClassifierOptions says who answers: a program, a language model, or both.
type ClassifierOptions struct {
	// Command is a line for the system's shell. Nothing from a site is added to it.
	Command string
	// Wanted names the fields that are expected of the program, if any are.
	Wanted []string
	// Asks are put to Model, which is shown at most MaxInput bytes of a subject.
	Asks     []Ask
	Model    llm.Options
	MaxInput int
	// Parallel is the number of calls in flight.
	Parallel int
	// Patience is the longest wait for an answer.
	Patience time.Duration
	// Store may be nil, and then answers last as long as the Classifier.
	Store Store
	// Note is told when a program is slow to answer. It may be nil.
	Note func(string)
}

// source gives subjects some of their fields: a program, or one question to a model.
type source interface {
	fmt.Stringer
	// identity changes with whatever may change the answers.
	identity() []byte
	input(Subject) (text []byte, shortened bool, err error)
	// ask hands each reply to got, in any order but from the caller's goroutine. A
	// failure concerns that request alone.
	ask(ctx context.Context, requests []*request, got func(r *request, reply []byte, failure error) error) error
	// read decodes a reply, and says whether it is sure enough to be kept. It returns
	// [llm.ErrNoAnswer] for one that reports an error.
	read(reply []byte) (fields map[string]any, lasting bool, err error)
	close()
}

// request is one subject on its way through the sources.
type request struct {
	Subject
	id string
	// input and storeKey are for the source at work.
	input    []byte
	storeKey string
	// afterStored is set where the request before had an answer in store.
	afterStored bool

	fields            adapters.Fields
	sourcesDone       int
	failed, shortened bool
}

// Tally counts a classifier's work.
type Tally struct {
	// Answered counts the subjects that were dealt with, from the store or anew. Of
	// those, Failed got an error for an answer, and Shortened were not shown whole.
	Answered, Failed, Shortened int
	// Calls counts what was sent, without repeats.
	Calls int
	// Failure is the first cause of a failure.
	Failure error
}

// Classifier adds fields to accounts or posts. It calls nothing and starts nothing
// for answers that are in store.
type Classifier struct {
	options ClassifierOptions
	sources []source
	answers map[string]adapters.Fields
	kinds   kinds
	tally   Tally
	// failures counts those in a row, and works holds the sources that have answered.
	failures int
	works    map[source]bool
}

// NewClassifier checks the options, and that a command can be found.
func NewClassifier(o ClassifierOptions) (*Classifier, error) {
	o.Patience, o.Parallel, o.MaxInput = cmp.Or(o.Patience, DefaultPatience), cmp.Or(o.Parallel, DefaultParallel), cmp.Or(o.MaxInput, DefaultMaxInput)
	c := &Classifier{options: o, answers: map[string]adapters.Fields{}, kinds: newKinds(o.Asks), works: map[source]bool{}}
	var err error
	if c.sources, err = newModelQuestions(o); err != nil || o.Command == "" {
		return c, err
	}
	p, err := newProgram(o)
	c.sources = append(c.sources, p)
	return c, err
}

// Tally returns the counts so far.
func (c *Classifier) Tally() Tally { return c.tally }

// Answered is [Tally.Answered].
func (c *Classifier) Answered() int { return c.tally.Answered }

// Knows reports whether a subject is among those answered.
func (c *Classifier) Knows(s Subject) bool {
	_, ok := c.answers[s.key()]
	return ok
}

// Open reports whether a program may give fields that are not known beforehand.
func (c *Classifier) Open() bool { return c.options.Command != "" }

// Round is how many subjects to classify at once. The first rounds are small, so
// that a mistake costs few calls, and all fill the calls in flight evenly.
func (c *Classifier) Round() int {
	const pilot, growth = 20, 16
	first := max(1, pilot/c.options.Parallel) * c.options.Parallel
	return first * min(max(1, c.tally.Answered/first), growth)
}

// Close ends a program, and the connections to a model.
func (c *Classifier) Close() {
	for _, s := range c.sources {
		s.close()
	}
}

// Classify returns the fields of each subject. With an error, it returns those of
// the first subjects, as far as all have theirs. Stored answers are returned even
// when ctx is done. progress is told how many subjects are done.
func (c *Classifier) Classify(ctx context.Context, subjects []Subject, progress func(done int)) (fields []adapters.Fields, err error) {
	var requests []*request
	keys, pending := make([]string, len(subjects)), map[string]bool{}
	for i, s := range subjects {
		keys[i] = s.key()
		if _, known := c.answers[keys[i]]; !known && !pending[keys[i]] {
			pending[keys[i]], requests = true, append(requests, &request{Subject: s, id: keys[i]})
		}
	}
	steps := 0
	for done, s := range c.sources {
		cause := c.consult(ctx, s, requests, func() {
			steps++
			progress(len(subjects) - len(requests) + steps/len(c.sources))
		})
		if cause != nil {
			err = cmp.Or(err, fmt.Errorf("%s: %w%s", s, cause, c.kept()))
			if s.close(); ctx.Err() == nil {
				return nil, err
			}
			if at := slices.IndexFunc(requests, func(r *request) bool { return r.sourcesDone == done }); at >= 0 {
				requests = requests[:at]
			}
		}
	}
	for _, r := range requests {
		c.answers[r.id] = r.fields
		if c.tally.Answered++; r.failed {
			c.tally.Failed++
		}
		if r.shortened {
			c.tally.Shortened++
		}
	}
	for _, key := range keys {
		answer, known := c.answers[key]
		if !known {
			break
		}
		fields = append(fields, answer)
	}
	return fields, err
}

func (c *Classifier) kept() string {
	if c.options.Store == nil {
		return ""
	}
	return ". The crawl and the answers so far are kept: run the same command to go on"
}

// consult gets one source's answers, from the store where it can.
func (c *Classifier) consult(ctx context.Context, s source, requests []*request, tick func()) error {
	var unknown []*request
	stored := false
	for _, r := range requests {
		r.afterStored = stored
		var err error
		if stored, err = c.recall(s, r); err != nil {
			return err
		} else if stored {
			tick()
		} else {
			unknown = append(unknown, r)
		}
	}
	if len(unknown) == 0 {
		return nil
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	err := s.ask(ctx, unknown, func(r *request, reply []byte, failure error) error {
		defer tick()
		c.tally.Calls++
		if failure == nil {
			failure = c.accept(s, r, reply)
		}
		return c.count(r, failure)
	})
	if err == nil && !c.works[s] {
		return fmt.Errorf("none of %d calls was answered: %w", len(unknown), c.tally.Failure)
	}
	return err
}

// recall prepares a request for a source, and answers it from the store if it can.
func (c *Classifier) recall(s source, r *request) (found bool, err error) {
	var shortened bool
	if r.input, shortened, err = s.input(r.Subject); err != nil {
		return false, err
	}
	digest := sha256.Sum256(slices.Concat(s.identity(), r.input))
	if r.storeKey, r.shortened = hex.EncodeToString(digest[:16]), r.shortened || shortened; c.options.Store == nil {
		return false, nil
	}
	reply, found, err := c.options.Store.Answer(r.ID, r.storeKey)
	if err != nil || !found {
		return false, err
	}
	// A folder of release 0.1 may hold replies that are not kept today.
	if object, lasting, _ := s.read(reply); lasting {
		return true, c.add(s, r, object, reply)
	}
	return false, nil
}

// accept takes a new reply, and keeps it.
func (c *Classifier) accept(s source, r *request, reply []byte) error {
	object, lasting, err := s.read(reply)
	if err != nil {
		return err
	}
	if err := c.add(s, r, object, reply); err != nil || !lasting || c.options.Store == nil {
		return err
	}
	return c.options.Store.KeepAnswer(r.ID, r.storeKey, reply)
}

func (c *Classifier) add(s source, r *request, object map[string]any, reply []byte) error {
	fields, err := c.kinds.fields(object)
	if err != nil {
		return fmt.Errorf("in %.120q, %w", reply, err)
	}
	r.fields, r.sourcesDone, c.works[s] = r.fields+fields, r.sourcesDone+1, true
	return nil
}

// count lets the run go on after a failure that concerns one subject alone.
func (c *Classifier) count(r *request, failure error) error {
	if failure == nil || r.afterStored {
		c.failures = 0
	}
	switch {
	case failure == nil:
		return nil
	case !errors.Is(failure, llm.ErrNoAnswer):
		return fmt.Errorf("asked about %s: %w", r.id, failure)
	}
	r.failed, r.sourcesDone, c.tally.Failure = true, r.sourcesDone+1, cmp.Or(c.tally.Failure, failure)
	if c.failures++; c.failures >= mostFailures {
		return fmt.Errorf("%d calls in a row failed: %w", c.failures, failure)
	}
	return nil
}
