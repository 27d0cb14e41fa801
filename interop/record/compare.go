//go:build linux

package main

import (
	"context"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/recording"
	"github.com/kafkasim/kafkasim/sim"
)

// outcome counts what became of the records and the calls. What did not happen is left out.
type outcome map[string]int64

func outcomeOf(s sim.Scenario, r *sim.Result) outcome {
	o := outcome{"unknown": r.Unknown}
	for _, c := range r.Causes {
		words := recording.Wording(c.Exception, c.Message)
		o["record: "+words] += c.Records
		o["call: "+words] += c.Calls
	}
	for name, p := range r.Producers {
		for figure, n := range map[string]int64{
			"acked": p.Acked, "failed": p.Failed, "unanswered": p.Unanswered, "answered_twice": p.AnsweredTwice, "lost": p.Lost, "duplicated": p.Duplicated,
			"reordered": p.Reordered, "failed_but_written": p.FailedButWritten, "visible": p.Visible, "torn_transactions": p.TornTransactions,
		} {
			o[name+"."+figure] = n
		}
	}
	for _, p := range s.Applications() { // real threads that call send() at once have no order to keep
		if hasThreads(p.Steps) || slices.ContainsFunc(s.Timeline, func(a sim.Action) bool { return a.Do == sim.Send }) {
			delete(o, p.Name+".reordered")
		}
	}
	// The counts of an application that was still running depend on the moment.
	if r.HitLimit && r.DurationMs >= float64(s.WithDefaults().Limit.Milliseconds()) {
		o = outcome{"hit the limit": 1}
	}
	maps.DeleteFunc(o, func(_ string, n int64) bool { return n == 0 })
	return o
}

func hasThreads(steps []sim.Step) bool {
	return slices.ContainsFunc(steps, func(s sim.Step) bool { return s.Threads != nil || hasThreads(s.Steps) })
}

// difference is a fact whose real count lies outside those of all seeds.
type difference struct {
	fact              string
	real, least, most int64
}

func (d difference) String() string {
	if d.fact == combination {
		return d.fact
	}
	return fmt.Sprintf("real %d, simulated %d to %d: %s", d.real, d.least, d.most, d.fact)
}

const combination = "each fact occurs on some seed, but on none all together"

// verdict says whether a real outcome is among the simulator's.
type verdict struct {
	differences []difference
	times       []difference // in milliseconds; they are no part of the outcome
	nudged      bool         // it is only if the simulator is as unpunctual as the rig
}

// seeds is how many are tried as the scenario stands, and how many again with nudged times.
const seeds = 100

// compare looks for a seed with the same facts, and for each count among those of the seeds.
func compare(s sim.Scenario, result *sim.Result) (v verdict) {
	const patience = 5 * time.Second
	actual, begun := outcomeOf(s, result), time.Now()
	var simulated, times []outcome
	for seed := int64(0); seed < 2*seeds; seed++ {
		if seed < seeds && seed >= 10 && time.Since(begun) > patience {
			seed = seeds
		}
		tried := s
		if seed >= seeds {
			tried = nudge(s, rand.New(rand.NewPCG(uint64(seed), 0)))
		}
		tried.Seed = s.Seed + seed
		if r, _ := simulate(tried); r != nil {
			simulated, times = append(simulated, outcomeOf(s, r)), append(times, timesOf(r))
			v.nudged = v.nudged || seed >= seeds && v.differences != nil
			v.differences, v.times = differences(actual, simulated), slices.DeleteFunc(outside(timesOf(result), times), difference.slight)
		}
		if v.differences == nil && len(v.times) == 0 || seed >= seeds+10 && time.Since(begun) > 2*patience {
			break
		}
	}
	return v
}

// timesOf gives the times that show a wait which is missing or too long.
func timesOf(r *sim.Result) outcome {
	if r.HitLimit {
		return outcome{}
	}
	return outcome{"duration_ms": int64(r.DurationMs), "max_block_ms": int64(r.MaxBlockMs), "send_latency_ms.max": int64(r.SendLatencyMs.Max)}
}

// slight is a time within a tenth, or within 60 ms, of those of the seeds.
func (d difference) slight() bool {
	return d.real >= min(d.least*9/10, d.least-60) && d.real <= max(d.most*11/10, d.most+60)
}

// outside lists the counts that lie beyond those of all seeds.
func outside(actual outcome, simulated []outcome) (all []difference) {
	facts := maps.Clone(actual)
	maps.Copy(facts, simulated[0])
	for _, fact := range slices.Sorted(maps.Keys(facts)) {
		d := difference{fact, actual[fact], math.MaxInt64, 0}
		for _, o := range simulated {
			d.least, d.most = min(d.least, o[fact]), max(d.most, o[fact])
		}
		if d.real < d.least || d.real > d.most {
			all = append(all, d)
		}
	}
	return all
}

func differences(actual outcome, simulated []outcome) []difference {
	all := outside(actual, simulated)
	sameFacts := func(o outcome) bool { return maps.EqualFunc(o, actual, func(int64, int64) bool { return true }) }
	if all == nil && !slices.ContainsFunc(simulated, sameFacts) {
		all = []difference{{fact: combination}}
	}
	return all
}

// nudge makes a scenario as late as the rig can be: a cold JVM takes time, so do the
// proxy and brokers that share the cores, the Admin API answers later, and a real broker takes a while to stop and to start.
func nudge(s sim.Scenario, random *rand.Rand) sim.Scenario {
	upTo := func(most time.Duration) time.Duration {
		return time.Duration(float64(most) * random.Float64() * random.Float64()).Truncate(time.Microsecond)
	}
	s = s.WithDefaults()
	lengthen(&s.Cluster.Latency, upTo(6*time.Millisecond))
	lengthen(&s.Cluster.Processing, upTo(8*time.Millisecond))
	for i := range s.Producers {
		p := &s.Producers[i]
		p.Start += upTo(20 * time.Millisecond)
		if last := len(p.Steps) - 1; last > 0 && (p.Steps[last].Do == sim.StepClose || p.Steps[last].Do == sim.StepExit) {
			p.Steps = slices.Insert(slices.Clone(p.Steps), last, sim.Step{Do: sim.StepSleep, For: time.Microsecond + upTo(time.Millisecond)})
		}
		if p.SerializerTime.IsZero() {
			p.SerializerTime = sim.Delay{Dist: sim.DistUniform, Max: time.Microsecond + upTo(100*time.Microsecond)}
		}
	}
	s.Timeline = slices.Clone(s.Timeline)
	late := upTo(20 * time.Millisecond)
	for i := range s.Timeline {
		a := &s.Timeline[i]
		if a.On == nil && a.At > 0 {
			a.At += late
		}
		if a.For > 0 && (a.Do == sim.Crash || a.Do == sim.Stop || a.Do == sim.RollingRestart) {
			a.For += upTo(2500 * time.Millisecond)
		}
	}
	return s
}

func lengthen(d *sim.Delay, by time.Duration) {
	if d.IsConstant() {
		*d = sim.Delay{Dist: sim.DistUniform, Min: d.Value, Max: d.Value + 2*by}
		return
	}
	for _, parameter := range []*time.Duration{&d.Min, &d.Max, &d.Mean, &d.P50, &d.P99} {
		if *parameter > 0 {
			*parameter += by
		}
	}
}

// simulating leaves the other cores to the runs that are playing.
var simulating sync.Mutex

// simulate also says for how long the applications and the timeline went on. It gives no result for an invalid scenario.
func simulate(s sim.Scenario) (_ *sim.Result, length time.Duration) {
	simulating.Lock()
	defer simulating.Unlock()
	length = sim.Never
	w, err := sim.New(s, sim.Options{})
	if err != nil {
		return nil, length
	}
	w.Watch([]sim.EventKind{event.RunSettling}, func(e *sim.Event) { length = e.At })
	_ = w.RunUntil(context.Background(), sim.Never) // only a context can fail it
	return w.Result(), length
}
