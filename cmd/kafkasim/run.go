package main

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/kafkasim/kafkasim/internal/report"
	"github.com/kafkasim/kafkasim/sim"
)

type runCommand struct {
	*cobra.Command
	changes  *overrides
	asJSON   bool
	logLevel string
}

func newRunCommand() *cobra.Command {
	c := &runCommand{Command: &cobra.Command{
		Use:     "run FILE|NAME|FOLDER...",
		GroupID: groupExperiment,
		Short:   "Run scenarios to their end and report what became of the records",
		Args:    needs(1, -1, `scenario files, folders or the names that "kafkasim list" shows`),
	}}
	c.changes = addOverrides(c.Command)
	c.Flags().BoolVar(&c.asJSON, "json", false, "print the whole report as JSON; a list of them for several scenarios")
	c.Flags().StringVar(&c.logLevel, "log", "", "narrate the events at `LEVEL` and above: detail, info, notice, warning or failure")
	c.Flags().Lookup("log").NoOptDefVal = "info"
	c.RunE = func(cmd *cobra.Command, args []string) error { return c.run(cmd.Context(), args) }
	return c.Command
}

func (c *runCommand) run(ctx context.Context, args []string) error {
	inputs, err := c.changes.loadAll(args)
	if err != nil {
		return err
	}
	out := report.NewTerminal(c.OutOrStdout())
	for _, in := range inputs {
		w, err := sim.New(in.scenario, sim.Options{})
		if err != nil {
			return err
		}
		run := &report.Run{Scenario: in.scenario, Command: c.changes.repeat(in.source, in.scenario), Messages: report.WatchMessages(w)}
		if c.logLevel != "" {
			kinds, err := report.StoryKinds(c.logLevel)
			if err != nil {
				return err
			}
			n := report.NewNarrator(out, in.scenario)
			w.Watch(kinds, func(e *sim.Event) { _ = n.Tell(e) })
		}
		if err := w.RunUntil(ctx, sim.Never); err != nil {
			return err
		}
		run.Result = w.Result()
		var sink io.Writer = out
		if c.asJSON {
			err = report.JSON(sink, run.Result)
		} else {
			out.Summary(run)
		}
		if err == nil {
			err = out.Flush()
		}
		if err != nil {
			return err
		}
		if !run.Result.Passed {
			return errNotPassed
		}
	}
	return nil
}
