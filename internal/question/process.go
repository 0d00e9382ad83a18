package question

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"
)

const (
	maxAnswer   = 1 << 20
	stderrKept  = 600
	slowAfter   = 10 * time.Second
	exitGrace   = 2 * time.Second
	flushAdvice = "It must write one line for each line that it reads, and flush it"
)

// process is a running classifier.
type process struct {
	cmd    *exec.Cmd
	stdin  io.WriteCloser
	stderr tail
	// lines closes once the program has ended, and then cause says why.
	lines chan []byte
	cause error
	// busy is set while a request has no answer.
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

func (p *process) ended(status error) error {
	cause := "it ended without answering"
	if status != nil {
		cause += " (" + status.Error() + ")"
	}
	if said := strings.Join(strings.Fields(string(p.stderr)), " "); said != "" {
		cause += ", and last wrote: " + said
	}
	return errors.New(cause)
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

// exchange sends one line and waits for one. It calls slow, if set, after a long wait.
func (p *process) exchange(ctx context.Context, request []byte, patience time.Duration, slow func()) ([]byte, error) {
	select {
	case line, ok := <-p.lines:
		if ok { // Taking it for the answer would shift every later one.
			return nil, fmt.Errorf("it wrote %.120q before it was asked. %s", line, flushAdvice)
		}
	default:
	}
	p.busy = true
	// A program that does not read would block this write. If it has ended, the
	// wait below gives a better cause than the write's error.
	go func() { _, _ = p.stdin.Write(append(request, '\n')) }()
	deadline, late := time.After(patience), time.After(slowAfter)
	for {
		select {
		case line, ok := <-p.lines:
			if !ok {
				return nil, p.cause
			}
			p.busy = false
			return line, nil
		case <-late:
			if slow != nil {
				slow()
			}
		case <-deadline:
			return nil, fmt.Errorf("it gave no answer in %s. %s; if it is only slow, raise --classify-timeout", patience, flushAdvice)
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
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
