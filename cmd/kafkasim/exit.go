package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/kafkasim/kafkasim/internal/base/text"
	"github.com/kafkasim/kafkasim/scenarios"
	"github.com/kafkasim/kafkasim/sim"
)

// errNotPassed ends a command with status 1, after it has printed its result.
var errNotPassed = errors.New("not passed")

// statusError ends a command with the status of a program that it ran.
type statusError int

func (s statusError) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// errUnjudged ends a check with status 2, after it has printed which input it could not judge.
const errUnjudged statusError = 2

// usageError is a mistake on the command line, after which the help is pointed out.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// exitStatus prints a command's error. The last two statuses are those of a shell whose command
// died of the signal.
func exitStatus(cmd *cobra.Command, err error) int {
	if full, ok := errors.AsType[memoryError](context.Cause(cmd.Context())); ok {
		return full.report(cmd)
	}
	if status, ok := errors.AsType[statusError](err); ok {
		return int(status)
	}
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errNotPassed):
		return 1
	case errors.Is(err, syscall.EPIPE):
		return 128 + int(syscall.SIGPIPE)
	case errors.Is(err, context.Canceled) || cmd.Context().Err() != nil:
		cmd.PrintErrln("kafkasim: interrupted")
		return statusInterrupted
	}
	// Mistakes in a file start with their place, where editors look for it.
	if mistakes, ok := errors.AsType[sim.Mistakes](err); !ok || mistakes[0].File == "" {
		cmd.PrintErr("kafkasim: ")
	}
	cmd.PrintErrln(text.SafeLines(err.Error()))
	if _, ok := errors.AsType[usageError](err); ok {
		cmd.PrintErrf("See \"%s --help\".\n", cmd.CommandPath())
	}
	return 2
}

func unknownCommand(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if _, err := scenarios.Load(args[0]); err == nil {
		return usagef(`%s is a scenario; put "play" or "run" before it`, text.Quote(args[0]))
	}
	var names []string
	for _, cmd := range root.Commands() {
		if !cmd.Hidden {
			names = append(names, cmd.Name())
		}
	}
	return usagef("unknown command %s%s", text.Quote(args[0]), text.Suggest(args[0], names))
}

func flagError(cmd *cobra.Command, err error) error {
	if name, ok := strings.CutPrefix(err.Error(), "unknown flag: "); ok {
		var names []string
		cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, "--"+f.Name) })
		return usagef("unknown flag %s%s", text.Quote(name), text.Suggest(name, names))
	}
	return usageError{err}
}

// needs checks the number of arguments, and says what they are if it is wrong. A most of -1 is no limit.
func needs(least, most int, what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return usagef("%s takes %s, but got %s", cmd.Name(), what, text.Plural(len(args), "argument"))
		}
		return nil
	}
}

func inRange(flag string, n, least, most int) error {
	if n < least || n > most {
		return usagef("--%s must be from %d to %s, not %d", flag, least, text.Count(most), n)
	}
	return nil
}

func notPassedIf(failed bool) error {
	if failed {
		return errNotPassed
	}
	return nil
}
