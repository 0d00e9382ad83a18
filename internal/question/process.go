package question

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"
)

const (
	maxAnswer  = 1 << 20
	stderrKept = 600
	exitGrace  = 2 * time.Second
)

// process is a running classifier.
type process struct {
	cmd    *exec.Cmd
	stdin  io.WriteCloser
	stderr tail
	// lines closes once the program has ended, and then cause says why.
	lines chan []byte
	cause error
	// written closes once all that was queued for its input is written.
	written chan struct{}
	// busy is set when it is stopped with requests unanswered.
	busy bool
}

func start(command string) (*process, error) {
	p := &process{cmd: shell(command), lines: make(chan []byte)}
	p.cmd.Stderr, p.cmd.WaitDelay = &p.stderr, exitGrace
	stdout, stdoutEnd := io.Pipe()
	p.cmd.Stdout = stdoutEnd
	var err error
	if p.stdin, err = p.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	if err = p.cmd.Start(); err != nil {
		return nil, err
	}
	go func() { stdoutEnd.CloseWithError(p.ended(p.cmd.Wait())) }()
	go p.read(stdout)
	return p, nil
}

var errCrashed = errors.New("it failed before it had answered")

func (p *process) ended(status error) error {
	cause := errors.New("it ended without answering every line")
	if status != nil {
		cause = fmt.Errorf("%w (%w)", errCrashed, status)
	}
	if said := strings.Join(strings.Fields(string(p.stderr)), " "); said != "" {
		cause = fmt.Errorf("%w, and last wrote: %s", cause, said)
	}
	return cause
}

func (p *process) read(stdout *io.PipeReader) {
	defer close(p.lines)
	scanner := bufio.NewScanner(stdout)
	scanner.Buffer(nil, maxAnswer)
	for scanner.Scan() {
		if line := bytes.TrimSpace(scanner.Bytes()); len(line) > 0 {
			p.lines <- bytes.Clone(line)
		}
	}
	if p.cause = scanner.Err(); errors.Is(p.cause, bufio.ErrTooLong) {
		p.cause = fmt.Errorf("it wrote a line of more than %d bytes", maxAnswer)
		kill(p.cmd)
	}
	_ = stdout.Close() // Closing a pipe in memory cannot fail.
}

// write queues a line, as a program that does not read would block the caller. If it
// has ended, the wait for its answer gives a better cause than the write's error.
func (p *process) write(line []byte) {
	p.queue(func() { _, _ = p.stdin.Write(append(line, '\n')) })
}

// closeInput ends the program's input, after the lines in the queue.
func (p *process) closeInput() { p.queue(func() { _ = p.stdin.Close() }) }

func (p *process) queue(action func()) {
	before, done := p.written, make(chan struct{})
	p.written = done
	go func() {
		defer close(done)
		if before != nil {
			<-before
		}
		action()
	}()
}

// stop lets an idle program finish, and kills one that is busy or lingers.
func (p *process) stop() {
	_ = p.stdin.Close() // It is closed already if the program has ended.
	grace := exitGrace
	if p.busy {
		grace = 0
	}
	defer time.AfterFunc(grace, func() { kill(p.cmd) }).Stop()
	for open := true; open; {
		_, open = <-p.lines
	}
}

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(data []byte) (int, error) {
	*t = append(*t, data...)
	*t = (*t)[max(0, len(*t)-stderrKept):]
	return len(data), nil
}
