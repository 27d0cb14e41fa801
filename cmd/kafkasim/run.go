package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/kafkasim/kafkasim/internal/tools/report"
	"github.com/kafkasim/kafkasim/sim"
)

type runCommand struct {
	*cobra.Command
	changes                         *overrides
	cluster                         *realCluster
	asJSON                          bool
	logLevel, eventsLevel           string
	html, csv, junit, events, trace *output

	logKinds, eventKinds []sim.EventKind
	people               *report.Terminal
}

func newRunCommand() *cobra.Command {
	c := &runCommand{Command: &cobra.Command{
		Use:     "run FILE|NAME|FOLDER...",
		GroupID: groupExperiment,
		Short:   "Run scenarios to their end and report what became of the records",
		Long: `Run scenarios to their end, as fast as possible, and report what became of the
records. A folder stands for all the .yaml files in and below it.

Each FILE of a flag may be - for standard output. Whenever standard output
carries data, the words for people go to standard error.`,
		Example: `  kafkasim run linger-10s --log
  kafkasim run broker-crash --set acks=1 --log=warning
  kafkasim run mine.yaml --config producer.properties --html report.html
  kafkasim run mine.yaml --json | jq .latency_ms.p99
  kafkasim run scenarios/ --junit results.xml`,
		Args: needs(1, -1, `scenario files, folders or the names that "kafkasim list" shows`),
	}}
	c.changes, c.cluster = addOverrides(c.Command), addRealCluster(c.Command)
	flags := c.Flags()
	flags.BoolVar(&c.asJSON, "json", false, "print the whole report as JSON; a list of them for several scenarios or a folder")
	flags.StringVar(&c.logLevel, "log", "", "narrate the events from `LEVEL` up: detail, info, notice, warning or failure")
	flags.Lookup("log").NoOptDefVal = "info"
	c.html = addOutput(c.Command, "html", "write a self-contained page with charts to `FILE`")
	c.csv = addOutput(c.Command, "csv", "write a row for each scenario to `FILE`")
	c.junit = addOutput(c.Command, "junit", "write a JUnit test case for each scenario to `FILE`")
	c.events = addOutput(c.Command, "events", "write the events to `FILE`, as JSON lines")
	flags.StringVar(&c.eventsLevel, "events-level", "info", "the lowest `LEVEL` for --events")
	c.trace = addOutput(c.Command, "trace", "write a trace for ui.perfetto.dev to `FILE`")
	for _, flag := range []string{"log", "events-level"} {
		completeFlag(c.Command, flag, cobra.FixedCompletions(report.LevelNames, cobra.ShellCompDirectiveNoFileComp))
	}
	c.RunE = func(cmd *cobra.Command, args []string) error { return c.run(cmd.Context(), args) }
	return c.Command
}

func (c *runCommand) run(ctx context.Context, args []string) error {
	files := outputs{c.html, c.csv, c.junit, c.events, c.trace}
	several := len(args) > 1 || isFolder(args[0])
	if err := c.checkFlags(args, files); err != nil {
		return err
	}
	inputs, err := c.changes.loadAll(args)
	if err != nil {
		return err
	}
	if len(inputs) > 1 && (c.html.wanted() || c.events.wanted() || c.trace.wanted()) {
		return usagef("--html, --events and --trace are for one scenario; for several there are --csv, --junit and --json")
	}
	if c.cluster.wanted() && (several || c.html.wanted() || c.csv.wanted()) {
		return usagef("--bootstrap takes one scenario, and has no audit for --html or --csv to show; there are --json and --junit")
	}
	defer files.discard()
	if err := files.open(c.Command, c.changes.filesRead(inputs)...); err != nil {
		return err
	}
	c.people = files.forPeople(c.Command, c.asJSON)

	var runs []*report.Run
	for _, in := range inputs {
		run, err := c.play(ctx, in)
		if err != nil {
			return errors.Join(err, c.people.Flush())
		}
		runs = append(runs, run)
	}
	// The files come first, so that they are there even if nobody reads the summary to its end.
	if err := errors.Join(c.export(runs), c.print(runs, several)); err != nil {
		return err
	}
	return notPassedIf(slices.ContainsFunc(runs, func(run *report.Run) bool { return !run.Result.Passed }))
}

func (c *runCommand) checkFlags(args []string, files outputs) (err error) {
	if err := files.checkJSON(c.asJSON); err != nil {
		return err
	}
	if c.eventKinds, err = report.StoryKinds(c.eventsLevel); err != nil {
		return usagef("--events-level: %w", err)
	}
	if c.logLevel == "" {
		return nil
	}
	if i := slices.IndexFunc(args, func(arg string) bool { return slices.Contains(report.LevelNames, arg) }); i >= 0 && len(args) > 1 {
		return usagef("write --log=%s, with the =", args[i])
	}
	if c.logKinds, err = report.StoryKinds(c.logLevel); err != nil {
		return usagef("--log: %w", err)
	}
	return nil
}

// open returns the scenario's world, and the function that plays it to its end.
func (c *runCommand) open(s sim.Scenario) (*sim.World, func(context.Context) error, error) {
	if !c.cluster.wanted() {
		w, err := sim.New(s, sim.Options{LendEvents: true})
		return w, func(ctx context.Context) error { return w.RunUntil(ctx, sim.Never) }, err
	}
	remote, err := c.cluster.open(s)
	if err != nil {
		return nil, nil, err
	}
	return remote.World(), func(ctx context.Context) error {
		defer remote.Close()
		return remote.Play(ctx)
	}, nil
}

// play runs one scenario, with the watchers that the flags ask for.
func (c *runCommand) play(ctx context.Context, in input) (*report.Run, error) {
	started := time.Now()
	w, toEnd, err := c.open(in.scenario)
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	relay := newRelay()
	watch := func(kinds []sim.EventKind, write func(*sim.Event) error) {
		see := func(e *sim.Event) {
			if err := write(e); err != nil {
				stop(err) // there is no point in going on once an output has failed, as when its pipe is closed
			}
		}
		if !c.cluster.wanted() {
			see = relay.to(see)
		}
		w.Watch(kinds, see)
	}
	run := &report.Run{Scenario: in.scenario, Command: c.changes.repeat(in.source, in.scenario)}
	watch(c.logKinds, report.NewNarrator(c.people, in.scenario).Tell)
	if c.cluster.wanted() { // the story is then told as it happens
		watch(c.logKinds, func(*sim.Event) error { return c.people.Flush() })
	}
	if c.events.wanted() {
		watch(c.eventKinds, report.NewEventLines(c.events).Write)
	}
	var trace *report.Trace
	if c.trace.wanted() {
		trace = report.NewTrace(c.trace)
		watch(report.TraceKinds(), trace.Write)
	}
	if c.html.wanted() {
		run.History = report.WatchHistory(w)
	}

	err = toEnd(ctx)
	relay.close()
	if err != nil || ctx.Err() != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	run.Result, run.Took = w.Result(), time.Since(started)
	if c.html.wanted() {
		run.History.Audit(w)
	}
	if c.logLevel != "" {
		c.people.Lines("")
	}
	return run, c.trace.commit(func(io.Writer) error { return trace.Close() })
}

func (c *runCommand) export(runs []*report.Run) error {
	return errors.Join(
		c.events.commit(func(io.Writer) error { return nil }),
		c.csv.commit(func(w io.Writer) error { return report.CSV(w, runs) }),
		c.junit.commit(func(w io.Writer) error { return report.JUnit(w, runs) }),
		c.html.commitPage(runs[0].Page),
	)
}

func (c *runCommand) print(runs []*report.Run, several bool) error {
	switch {
	case c.asJSON && several:
		return errors.Join(c.people.Flush(), report.JSON(c.OutOrStdout(), runs))
	case c.asJSON:
		return errors.Join(c.people.Flush(), report.JSON(c.OutOrStdout(), runs[0]))
	case several:
		c.people.Overview(runs)
	default:
		c.people.Summary(runs[0])
	}
	return c.people.Flush()
}
