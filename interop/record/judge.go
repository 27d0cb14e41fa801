//go:build linux

package main

import (
	"cmp"
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"text/tabwriter"
	"time"

	"github.com/kafkasim/kafkasim/internal/tools/report"
	"github.com/kafkasim/kafkasim/scenarios"
	"github.com/kafkasim/kafkasim/sim"
)

var errDiffers = errors.New("an outcome is not among the simulator's")

// The findings about a scenario.
const (
	same        = "same"
	sameNudged  = "same with nudged times"
	otherTimes  = "same, but at other times"
	differsOnce = "differs in some runs"
	differs     = "differs"
	failed      = "not played"
)

// trial is a scenario with its runs.
type trial struct {
	scenario  sim.Scenario
	simulated *sim.Result
	length    time.Duration
	runs      []*played
	verdicts  []verdict
}

func (rec *recorder) playInSlot(s sim.Scenario) (*played, error) {
	rec.slots <- struct{}{}
	defer func() { <-rec.slots }()
	return rec.play(s)
}

// judgeAll plays the longest scenarios first, so that those of one wave end together.
func (rec *recorder) judgeAll(o options, all []sim.Scenario) (err error) {
	trials := make([]*trial, len(all))
	for i, s := range all {
		trials[i] = &trial{scenario: s}
		trials[i].simulated, trials[i].length = simulate(s)
		for _, p := range s.Applications() { // before anything plays, since a JVM's start takes every core
			if rec.pairing != libraryOnReal && err == nil {
				_, err = rec.drivers(release(p))
			}
		}
	}
	if err != nil {
		return err
	}
	if rec.pairing != javaOnOurs {
		slices.SortStableFunc(trials, func(a, b *trial) int { return cmp.Compare(b.length, a.length) })
	}
	var (
		mu      sync.Mutex
		tally   = map[string]int{}
		judged  int
		judging sync.WaitGroup
	)
	begun := make(chan struct{}, cap(rec.slots)) // so that a second try does not wait behind all first ones
	for _, t := range trials {
		begun <- struct{}{}
		judging.Go(func() {
			defer func() { <-begun }()
			finding, failure := rec.judge(o, t)
			mu.Lock()
			defer mu.Unlock()
			tally[finding]++
			if rec.ctx.Err() != nil {
				return
			}
			if failure != nil {
				log.Printf("%s: %v", t.scenario.Name, failure)
			} else if err := t.print(o, finding); err != nil {
				log.Print(err)
			}
			t.runs = nil
			judged++
			if o.random > 0 && judged%25 == 0 {
				log.Printf("%d of %d are judged", judged, len(trials))
			}
		})
	}
	judging.Wait()
	for _, finding := range []string{same, sameNudged, otherTimes, differsOnce, differs, failed} {
		if tally[finding] > 0 && len(trials) > 1 {
			log.Printf("%5d %s", tally[finding], finding)
		}
	}
	switch {
	case tally[failed] > 0:
		return errors.New("not all scenarios were played")
	case tally[differs] > 0:
		return errDiffers
	}
	return nil
}

func (rec *recorder) playRuns(t *trial, count int) error {
	runs, verdicts, errs := make([]*played, count), make([]verdict, count), make([]error, count)
	var all sync.WaitGroup
	for i := range runs {
		all.Go(func() {
			runs[i], errs[i] = rec.playInSlot(t.scenario)
			if errs[i] == nil {
				verdicts[i] = compare(t.scenario, runs[i].Result)
			}
		})
	}
	all.Wait()
	t.runs, t.verdicts = append(t.runs, runs...), append(t.verdicts, verdicts...)
	return cmp.Or(errs...)
}

func (t *trial) finding() string {
	apart := len(slices.DeleteFunc(slices.Clone(t.verdicts), func(v verdict) bool { return v.differences == nil }))
	switch {
	case apart == len(t.verdicts):
		return differs
	case apart > 0:
		return differsOnce
	case !slices.ContainsFunc(t.verdicts, func(v verdict) bool { return len(v.times) == 0 }):
		return otherTimes
	case slices.ContainsFunc(t.verdicts, func(v verdict) bool { return v.nudged }):
		return sameNudged
	}
	return same
}

func (rec *recorder) judge(o options, t *trial) (finding string, err error) {
	count := 1
	if o.save != "" {
		count = 3
	}
	err = rec.playRuns(t, cmp.Or(o.runs, count))
	if err == nil && o.runs == 0 && o.save == "" && (t.finding() == differs || t.finding() == otherTimes) { // the rig may have had a bad moment
		err = rec.playRuns(t, 2)
	}
	if err == nil && o.save != "" {
		err = t.save(o.save, rec.pairing)
	}
	if err != nil {
		return failed, err
	}
	finding = t.finding()
	if o.logs == "" || o.random > 0 && (finding == same || finding == sameNudged) {
		return finding, nil
	}
	path := filepath.Join(o.logs, t.scenario.Name)
	for i, r := range t.runs {
		err = errors.Join(err, os.WriteFile(fmt.Sprintf("%s.%d.log", path, i+1), []byte(r.log), 0o644))
	}
	if o.random > 0 {
		err = errors.Join(err, writeScenario(path+".yaml", t.scenario))
	}
	if o.shrink && finding == differs {
		shrunk := rec.shrink(t.scenario, t.verdicts[0].differences[len(t.verdicts[0].differences)-1].fact)
		shrunk.Name += "-shrunk"
		err = errors.Join(err, writeScenario(path+"-shrunk.yaml", shrunk))
	}
	return finding, err
}

func writeScenario(path string, s sim.Scenario) error {
	file, err := scenarios.Marshal(s)
	if err != nil {
		return err
	}
	return os.WriteFile(path, file, 0o644)
}

func (t *trial) results() (results []*sim.Result) {
	for _, r := range t.runs {
		results = append(results, r.Result)
	}
	return results
}

func (t *trial) print(o options, finding string) error {
	if o.json {
		return report.JSON(os.Stdout, struct {
			Finding   string        `json:"finding"`
			Real      []*sim.Result `json:"real"`
			Simulated *sim.Result   `json:"simulated"`
		}{finding, t.results(), t.simulated})
	}
	if o.random > 0 && (finding == same || finding == sameNudged) {
		return nil
	}
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	say := func(format string, args ...any) { _, _ = fmt.Fprintf(out, format+"\n", args...) } // Flush tells
	say("%s: %s", t.scenario.Name, finding)
	if o.random == 0 {
		t.table(say)
	}
	for i, v := range t.verdicts {
		for _, d := range slices.Concat(v.differences, v.times) {
			say("  run %d differs: %s", i+1, d)
		}
		for _, skipped := range t.runs[i].Skipped {
			say("  run %d had no effect %s", i+1, skipped)
		}
		for _, e := range t.runs[i].Expectations {
			if !e.Passed {
				say("  run %d failed %s: %s", i+1, e.Expr, e.Seen)
			}
		}
	}
	return out.Flush()
}

// table puts the real runs' figures beside the simulated ones.
func (t *trial) table(say func(format string, args ...any)) {
	results := append(t.results(), t.simulated)
	columns, facts := make([]map[string]float64, len(results)), map[string]float64{}
	for i, r := range results {
		columns[i] = map[string]float64{
			"duration_ms": r.DurationMs, "first_error_ms": *cmp.Or(r.FirstErrorMs, new(0.0)), "max_block_ms": r.MaxBlockMs,
			"send_latency_ms.p50": r.SendLatencyMs.P50, "send_latency_ms.max": r.SendLatencyMs.Max, "batches": float64(r.Batches),
		}
		for api, n := range r.Requests {
			columns[i]["requests."+api] = float64(n)
		}
		for fact, n := range outcomeOf(t.scenario, r) {
			columns[i][fact] = float64(n)
		}
		maps.Copy(facts, columns[i])
	}
	say("%s\tsimulated\t", strings.Repeat("\treal", len(t.runs)))
	for _, fact := range slices.Sorted(maps.Keys(facts)) {
		row := ""
		for _, column := range columns {
			row += fmt.Sprintf("\t%.6g", column[fact])
		}
		say("%s\t%s", row, fact)
	}
}
