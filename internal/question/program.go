package question

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/crawlsample/crawlsample/internal/badinput"
	"github.com/crawlsample/crawlsample/internal/llm"
)

const (
	// A program that is silent for firstSilence may be waiting for more input. Later
	// waits follow from its own pace, down to shortestSilence.
	firstSilence    = 3 * time.Second
	shortestSilence = 100 * time.Millisecond
	lineAdvice      = "It must write one line for each line that it reads, and flush it"
)

// program is the [source] that the user's command is: lines of JSON out, and as
// many back.
type program struct {
	options ClassifierOptions
	digest  []byte
	// process is nil between two runs of the command.
	process *process
	// silence is how long it may be silent before it is taken to wait for input.
	silence time.Duration
	// windowSuffices is set once it has answered with no more than Parallel lines in hand.
	windowSuffices bool
	noted          bool
}

func newProgram(o ClassifierOptions) (*program, error) {
	digest, err := identify(o.Command)
	if err != nil {
		return nil, badinput.Errorf("--classifier '%s': %w", o.Command, err)
	}
	return &program{options: o, digest: digest, silence: firstSilence}, nil
}

func (p *program) String() string   { return "the classifier '" + p.options.Command + "'" }
func (p *program) identity() []byte { return p.digest }

func (p *program) input(s Subject) (text []byte, shortened bool, err error) {
	object := s.object()
	object[FieldID] = s.key()
	text, err = json.Marshal(object)
	return text, false, err
}

// read does not keep a reply without a value, or without any field that is wanted,
// as that is how many programs pass on an error.
func (p *program) read(reply []byte) (fields map[string]any, lasting bool, err error) {
	if err := json.Unmarshal(reply, &fields); err != nil {
		return nil, false, err
	}
	switch said := fields["error"].(type) {
	case string, map[string]any:
		if said != "" {
			return nil, false, fmt.Errorf("%w: it wrote %.200s", llm.ErrNoAnswer, reply)
		}
	}
	delete(fields, FieldID)
	delete(fields, FieldPosts)
	hasValue, isWanted := false, len(p.options.Wanted) == 0
	for name, value := range fields {
		hasValue, isWanted = hasValue || value != nil, isWanted || slices.Contains(p.options.Wanted, name)
	}
	return fields, hasValue && isWanted, nil
}

func (p *program) close() {
	if p.process != nil {
		p.process.stop()
		p.process = nil
	}
}

func (p *program) ask(ctx context.Context, requests []*request, got func(*request, []byte, error) error) (err error) {
	if p.process == nil {
		if p.process, err = start(p.options.Command); err != nil {
			return err
		}
	}
	x := &exchange{program: p, unsent: requests, got: got}
	trusted, err := x.run(ctx)
	if p.process.busy = err != nil; p.process.busy || x.inputClosed {
		p.close()
	}
	if !trusted {
		return err
	}
	for _, h := range x.held {
		if err := got(h.request, h.line, nil); err != nil {
			return err
		}
	}
	return err
}

// exchange is one round of requests to a program.
type exchange struct {
	*program
	unsent, open []*request
	got          func(*request, []byte, error) error
	// held are the replies without an id. One line too many or too few would shift
	// them all, so they count only once the numbers agree.
	held        []heldReply
	inputClosed bool
	// longestGap is the longest time between two replies.
	longestGap time.Duration
}

type heldReply struct {
	request *request
	line    []byte
}

// run gets a reply to each request, and reports whether the held ones can be trusted.
func (x *exchange) run(ctx context.Context) (trusted bool, err error) {
	select {
	case line, running := <-x.process.lines:
		if running {
			return false, surplus(line)
		}
	default:
	}
	for first := true; len(x.unsent)+len(x.open) > 0; first = false {
		x.send(x.options.Parallel - len(x.open))
		began := time.Now()
		line, err := x.next(ctx)
		if err != nil {
			return ctx.Err() != nil || errors.Is(err, errCrashed), err
		}
		if !first {
			x.longestGap = max(x.longestGap, time.Since(began))
		}
		if err := x.take(line); err != nil {
			return false, err
		}
	}
	if len(x.held) > 0 {
		const settle = 10 * time.Millisecond
		select {
		case line, running := <-x.process.lines:
			if running {
				return false, surplus(line)
			}
		case <-time.After(min(settle+2*x.longestGap, firstSilence)):
		}
	}
	return true, nil
}

func surplus(line []byte) error {
	return fmt.Errorf("it wrote %.120q before it was asked. %s", line, lineAdvice)
}

func (x *exchange) send(count int) {
	count = max(0, min(count, len(x.unsent)))
	for _, r := range x.unsent[:count] {
		x.process.write(r.input)
	}
	x.open, x.unsent = append(x.open, x.unsent[:count]...), x.unsent[count:]
}

// next waits for a line. A program that reads in batches falls silent when it lacks
// lines for one, so it is then given the rest of the round and the end of its input.
func (x *exchange) next(ctx context.Context) ([]byte, error) {
	began, deadline := time.Now(), time.After(x.options.Patience)
	var nudged time.Time
	var silent <-chan time.Time
	if !x.inputClosed && (!x.windowSuffices || len(x.unsent) == 0) {
		silent = time.After(min(x.silence, x.options.Patience/2))
	}
	for {
		select {
		case line, running := <-x.process.lines:
			if !running {
				return nil, x.process.cause
			}
			x.learn(began, nudged)
			return line, nil
		case nudged = <-silent:
			x.nudge()
		case <-deadline:
			return nil, fmt.Errorf("it gave no answer in %s. %s; if it is only slow, raise --classify-timeout", x.options.Patience, lineAdvice)
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (x *exchange) nudge() {
	x.send(len(x.unsent))
	x.process.closeInput()
	if x.inputClosed = true; !x.noted && x.options.Note != nil {
		x.noted = true
		x.options.Note("The classifier is silent, so it gets the end of its input, and will be started again for more. " +
			"If it reads in batches, give their size as --parallel.")
	}
}

// learn sets the next wait. A reply that follows a nudge at once was waiting for it;
// any other shows how slow the program may be.
func (x *exchange) learn(began, nudged time.Time) {
	const prompt = 3
	if after := time.Since(nudged); !nudged.IsZero() && prompt*after < nudged.Sub(began) {
		x.silence = max(shortestSilence, prompt*after)
	} else if !x.inputClosed || !nudged.IsZero() {
		x.silence = max(x.silence, 2*time.Since(began))
	}
	x.windowSuffices = x.windowSuffices || !x.inputClosed
}

// take matches a reply with the request of its id, or else with the oldest.
func (x *exchange) take(line []byte) error {
	var object map[string]any
	if err := json.Unmarshal(line, &object); err != nil || object == nil {
		return fmt.Errorf("it wrote %.120q, which is not a JSON object; anything but answers belongs on its standard error", line)
	}
	id, hasID := object[FieldID]
	at := slices.IndexFunc(x.open, func(r *request) bool { return !hasID || r.id == id })
	if at < 0 {
		return fmt.Errorf("it answered for the id %#v, which was not waiting for an answer. %s", id, lineAdvice)
	}
	r := x.open[at]
	if x.open = slices.Delete(x.open, at, at+1); hasID {
		return x.got(r, line, nil)
	}
	x.held = append(x.held, heldReply{r, line})
	return nil
}
