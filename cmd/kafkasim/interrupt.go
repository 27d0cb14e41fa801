package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/kafkasim/kafkasim/internal/base/safefile"
)

// statusInterrupted is what a shell gives a command that died of Ctrl-C.
const statusInterrupted = 128 + int(syscall.SIGINT)

// How long an interrupted command has to end by itself. It may never look at its context while it
// waits for a pipe, builds a huge cluster or audits a long run.
const (
	shutdownTime = 2 * time.Second
	shortTime    = 200 * time.Millisecond
)

// nothingToFinish are the commands that have no screen to close and no findings to print.
var nothingToFinish = []string{"run", "explain", "compare", "validate", "export", "diagnose", "merge", "link"}

// endsByInterrupt annotates a command that has work to do after Ctrl-C, and takes its time for it.
const endsByInterrupt = "ends-by-interrupt"

// interruptible returns the context for a command, which Ctrl-C or a lack of memory cancels. If the
// command then takes too long, or at a second Ctrl-C, its unfinished files are removed and the process ends.
func interruptible(cmd *cobra.Command) context.Context {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	go watchMemory(cancel)
	_, patient := cmd.Annotations[endsByInterrupt]
	go func() {
		select {
		case <-signals:
			cancel(nil)
		case <-ctx.Done():
		}
		var overdue <-chan time.Time
		full, outOfMemory := errors.AsType[memoryError](context.Cause(ctx))
		switch {
		case outOfMemory && !patient && !slices.Contains(interactive, cmd.Name()): // it may go on allocating
			overdue = time.After(0)
		case slices.Contains(nothingToFinish, cmd.Name()):
			overdue = time.After(shortTime)
		case !patient:
			overdue = time.After(shutdownTime)
		}
		select {
		case <-signals:
		case <-overdue:
		}
		safefile.DiscardAll()
		if outOfMemory {
			os.Exit(full.report(cmd))
		}
		os.Exit(statusInterrupted) // without a word, since standard error may be that pipe
	}()
	return ctx
}
