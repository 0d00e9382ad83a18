// Crawlsample polls a network too large to crawl: it estimates shares, means and
// the size by random walks, with intervals, and draws uniform samples.
//
// Each command has a file here, which holds its flags and wiring and no logic.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/crawlsample/crawlsample/adapters"
	"github.com/crawlsample/crawlsample/internal/safetext"
)

// The exit statuses.
const (
	exitOK          = 0
	exitFailed      = 1
	exitBadInput    = 2
	exitInterrupted = 130
)

func main() { os.Exit(run()) }

func run() int {
	ctx, restoreSignals := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer restoreSignals()
	// The first Ctrl-C winds the run up; a second one ends it at once.
	context.AfterFunc(ctx, restoreSignals)

	err := execute(ctx, rootCommand())
	if err != nil && !errors.Is(err, context.Canceled) {
		fmt.Fprintln(os.Stderr, "crawlsample:", safetext.Lines(err.Error()))
	}
	switch {
	case ctx.Err() != nil:
		return exitInterrupted
	case adapters.IsBadInput(err):
		return exitBadInput
	case err != nil:
		return exitFailed
	}
	return exitOK
}
