package sim_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kafkasim/kafkasim/sim"
)

// Each case is a timeline and what it must do to 500 records, sent over 5 s to one partition on
// b1, b2 and b3. The recorded runs cover the commonest actions in more depth.
var timelineCases = []struct{ name, config, timeline, expect string }{
	{"crash", "", `{at: 1s, do: crash, broker: 1, for: 2s}`,
		`acked == 500 && lost == 0 && partitions["t-0"].leader == 2 && latency_ms.max > 800`},
	{"start", "", `{at: 1s, do: crash, broker: 1}, {at: 1s, do: crash, broker: 2}, {at: 1s, do: crash, broker: 3}, {at: 3s, do: start, broker: 1}, {at: 3s, do: start, broker: 2}, {at: 3s, do: start, broker: 3}`,
		`acked == 500 && lost == 0 && latency_ms.max > 2000 && latency_ms.max < 5000`},
	{"power cut of the last in-sync replica", "", `{at: 0s, do: stop, broker: 2}, {at: 0s, do: stop, broker: 3}, {at: 3s, do: crash, broker: 1, lose_unflushed: 1s, for: 1s}`,
		`lost >= 99 && lost <= 101`},
	{"stop", "", `{at: 1s, do: stop, broker: 1, for: 1s}`, `acked == 500 && partitions["t-0"].leader == 2`},
	{"overlapping pauses", "", `{at: 1s, do: pause, broker: 1, for: 300ms}, {at: 1200ms, do: pause, broker: 1, for: 400ms}`,
		`latency_ms.max > 590 && latency_ms.max < 620`},
	{"start ends a pause", "", `{at: 1s, do: pause, broker: 1, for: 1h}, {at: 1500ms, do: start, broker: 1}`,
		`latency_ms.max > 490 && latency_ms.max < 520`},
	{"slow", "", `{at: 1s, do: slow, broker: 1, by: 5ms, for: 1s}`, `latency_ms.p99 > 9 && latency_ms.p50 < 5`},
	{"slow by a distribution", "", `{at: 0s, do: slow, broker: 1, by: {dist: uniform, min: 0ms, max: 6ms}}`,
		`latency_ms.min < 4.6 && latency_ms.p50 > 6.5 && latency_ms.p50 < 7.7`},
	{"rolling restart", "", `{at: 500ms, do: rolling_restart, for: 300ms}`,
		`acked == 500 && lost == 0 && duplicated == 0 && retried > 0 && partitions["t-0"].leader == 1`},
	{"rolling restart without retries", "retries: 0", `{at: 500ms, do: rolling_restart, for: 300ms, hard: true, brokers: [1]}`, `failed > 0 || latency_ms.max > 800`},
	{"move_leader", "", `{at: 1s, do: move_leader, partition: t-0, every: 1s, times: 2}`, `partitions["t-0"].leader == 3 && retried > 0`},
	{"reassign", "", `{at: 1s, do: reassign, partition: t-0, replicas: [4, 2]}`, `partitions["t-0"].leader == 4 && visible == 500`},
	{"a cut-off leader accepts acks=1", "acks: 1", `{at: 1s, do: cut, between: [b1, brokers], for: 3s}, {at: 1s, do: cut, between: [b1, controller], for: 3s}`,
		`lost > 250 && partitions["t-0"].leader == 2`},
	{"one-way cut", "enable.idempotence: false, request.timeout.ms: 300", `{at: 1s, do: cut, between: [b1, app], one_way: true, for: 1s}`, `duplicated > 0`},
	{"heal of a part", "", `{at: 1s, do: cut, between: [producers, brokers]}, {at: 2s, do: heal, between: [b1, app]}`,
		`latency_ms.max > 990 && latency_ms.max < 1020`},
	{"heal of all", "", `{at: 1s, do: cut, between: [app, b1], for: 1h}, {at: 2s, do: heal}`, `latency_ms.max > 990 && latency_ms.max < 1020`},
	{"latency", "acks: 1", `{at: 1s, do: latency, between: [app, b1], to: 20ms, for: 1s}`, `latency_ms.max > 40 && latency_ms.max < 42 && latency_ms.p50 < 3`},
	{"disconnect", "", `{at: 1s, do: disconnect, broker: 1}`, `acked == 500 && latency_ms.max > 35`},
	{"error on another API", "", `{at: 0s, do: error, broker: 1, api: InitProducerId, code: COORDINATOR_LOAD_IN_PROGRESS}, {at: 0s, do: advertise, broker: 2, reachable: false, for: 1s}`, `acked == 500`},
	{"advertise for a while", "", `{at: 0s, do: advertise, broker: 1, reachable: false, for: 1s}`, `acked == 500 && latency_ms.max > 1000`},
	{"new addresses", "delivery.timeout.ms: 2000, request.timeout.ms: 1000", `{at: 1s, do: change_address}`, `failed == 400`},
	{"one new address", "", `{at: 1s, do: change_address, brokers: [1]}`, `acked == 500 && latency_ms.max > 35`},
	{"create_topic", "", `{at: 1s, do: create_topic, topic: u, partitions: 2}, {at: 2s, do: send, topic: u, key: a, count: 3}`,
		`partitions["u-0"].acked == 3 && partitions["u-1"].leader == 2`},
	{"alter_topic", "", `{at: 1985ms, do: alter_topic, topic: t, config: {max.message.bytes: 100}}`, `errors.RecordTooLargeException >= 297 && errors.RecordTooLargeException <= 300`},
	{"quota", "", `{at: 0s, do: quota, producer_byte_rate: 5000, for: 4s}`, `producers.app.metrics["produce-throttle-time-max"] > 0`},
	{"kill_producer", "linger.ms: 5000", `{at: 1s, do: kill_producer}`, `sent == 100 && unanswered == 100 && duration_ms == 1000`},
	{"set_rate", "", `{at: 1s, do: set_rate, rate: 1000}`, `acked == 500 && duration_ms > 1390 && duration_ms < 1420`},
	{"flush", "linger.ms: 20000, batch.size: 1000000", `{at: 1s, do: flush}`, `batches == 2`},
	{"close", "", `{at: 1s, do: close}`, `sent == 100 && acked == 100 && duration_ms < 1010`},
	{"on an event, at its broker", "acks: 1", `{on: {event: produce_acked, nth: 3}, do: crash}`, `partitions["t-0"].leader == 2 && latency_ms.max > 500`},
	{"on several events in a row", "", `{at: 1s, on: {event: batch_acked, partition: t-0}, do: send, topic: t, times: 4}`, `sent == 504`},
	{"at a partition's leader", "", `{at: 1s, do: move_leader, partition: t-0, to: 3}, {at: 3s, do: stop, leader_of: t-0}`, `partitions["t-0"].leader == 1`},
}

func withTimeline(t *testing.T, config, timeline, expect string) sim.Scenario {
	t.Helper()
	return parse(t, `
cluster: {brokers: 4, config: {broker.session.timeout.ms: 1000, broker.heartbeat.interval.ms: 200}}
topics: [{name: t, partitions: 1}]
producers: [{name: app, config: {`+config+`}, steps: [{do: send, topic: t, rate: 100, count: 500}]}]
timeline: [`+timeline+`]
expect: ['`+strings.ReplaceAll(expect, " && ", "', '")+`']`)
}

func TestActions(t *testing.T) {
	for _, c := range timelineCases {
		t.Run(c.name, func(t *testing.T) {
			r := run(t, withTimeline(t, c.config, c.timeline, c.expect))
			mustPass(t, r)
			if r.Skipped != nil {
				t.Errorf("skipped %q", r.Skipped)
			}
		})
	}
}

func TestAnEntryWithoutEffectIsReported(t *testing.T) {
	w := open(t, withTimeline(t, "", `{at: 1s, do: crash, broker: 4}, {at: 2s, do: pause, broker: 4}, {on: {event: batch_split}, do: heal}`, "acked == 500"), sim.Options{})
	r := finish(t, w)
	want := []string{"at 2 s, pause b4: the broker is down", "heal every cut: its event, batch_split, came 0 times"}
	if !slices.Equal(r.Skipped, want) {
		t.Errorf("skipped %q, want %q", r.Skipped, want)
	}
	if f := w.Faults(); len(f) != 1 || f[0].Action.Do != sim.Crash {
		t.Errorf("the faults are %v, want only the crash", f)
	}
}

func TestFaultsAreListedWhileTheyLast(t *testing.T) {
	w := open(t, withTimeline(t, "", `{at: 1s, do: slow, leader_of: t-0, by: 1ms, for: 1s}, {at: 1s, do: disconnect, broker: 2}`, "true"), sim.Options{})
	_ = w.RunUntil(t.Context(), 1500*time.Millisecond)
	if f := w.Snapshot().Faults; len(f) != 1 || f[0].Action.String() != "slow b1 by 1 ms for 1 s" || f[0].Until != 2*time.Second {
		t.Errorf("in force: %v", f)
	}
	finish(t, w)
	if len(w.Snapshot().Faults) != 0 || len(w.Faults()) != 2 {
		t.Errorf("in force at the end: %v; fired: %v", w.Snapshot().Faults, w.Faults())
	}
}

func TestCountersShowALossBeforeTheEnd(t *testing.T) {
	timeline := `{at: 1s, do: cut, between: [b1, brokers]}, {at: 1500ms, do: crash, broker: 1}`
	w := open(t, withTimeline(t, "acks: 1", timeline, "true"), sim.Options{})
	_ = w.RunUntil(t.Context(), 1400*time.Millisecond)
	before := w.Counters().Lost
	_ = w.RunUntil(t.Context(), 4*time.Second)
	after := w.Counters().Lost
	if fate, _ := w.Glance(120); before != 0 || after != 50 || !fate.Lost || finish(t, w).Lost != after {
		t.Errorf("%d were lost before the crash and %d after it; record 120: %+v", before, after, fate)
	}
}

func TestActRefusesMistakesAndAFinishedRun(t *testing.T) {
	w := open(t, withTimeline(t, "", "", "true"), sim.Options{})
	for _, a := range []sim.Action{{Do: sim.Crash, Broker: 9}, {Do: sim.AlterTopic, Topic: "t", Config: sim.Config{"nonsense": "1"}}} {
		if w.Act(a) == nil || len(w.Scenario().Timeline) != 0 {
			t.Errorf("%v was entered", a)
		}
	}
	finish(t, w)
	if !errors.Is(w.Act(sim.Action{Do: sim.Heal}), sim.ErrOver) {
		t.Error("an action was entered after the end")
	}
}

func TestAClusterThatCannotRestIsNoBug(t *testing.T) {
	s := withTimeline(t, "", "", "true")
	s.Limit, s.Cluster.ReplicationLatency = time.Hour, sim.Fixed(20*time.Second)
	r, err := sim.Run(t.Context(), s, sim.Options{})
	if err != nil || !r.HitLimit || r.Violations != nil || !strings.Contains(r.Waiting[0], "too slow") {
		t.Errorf("%v: waiting %q, violations %q", err, r.Waiting, r.Violations)
	}
}

func TestAnAbsurdSessionTimeoutIsNotReportedAsABug(t *testing.T) {
	for timeout, want := range map[string]string{"2147483647": "too long", "1": "before a heartbeat"} {
		s := withTimeline(t, "acks: 1", `{at: 1s, do: crash, broker: 1}`, "sent == 500")
		s.Limit, s.Cluster.Config = time.Hour, map[string]string{"broker.session.timeout.ms": timeout}
		r, err := sim.Run(t.Context(), s, sim.Options{})
		if err != nil || !r.HitLimit || r.Violations != nil || !strings.Contains(r.Waiting[0], want) {
			t.Errorf("%v: waiting %q, violations %q", err, r.Waiting, r.Violations)
		}
	}
}

func TestAnExpectationCannotLoopForEver(t *testing.T) {
	s := withTimeline(t, "acks: 1", `{at: 1s, do: flush}`, "sent == 500")
	s.Expect = []string{
		"all(values(partitions), .acked == .in_log) && sum(values(partitions), .acked) == 500 && count(1..9, # > 5) == 4",
		"let a = 1..5000; all(a, all(a, all(a, # > 0)))",
	}
	if e := run(t, s).Expectations; !e[0].Passed || e[1].Passed || !strings.Contains(e[1].Seen, "budget") {
		t.Errorf("got %+v", e)
	}
}

func TestAThreadThatNeverWaitsIsCancelledSoon(t *testing.T) {
	w := open(t, parse(t, "producers: [{steps: [{do: close}, {do: send, topic: orders, for: 1m}]}]"), sim.Options{})
	ctx, cancel := context.WithCancel(t.Context())
	w.Watch(sim.EventKinds(sim.LevelFailure), func(*sim.Event) { cancel() })
	if err := w.RunUntil(ctx, time.Second); err == nil || w.Counters().Sent > 2000 {
		t.Errorf("%v after %d records", err, w.Counters().Sent)
	}
	cancel()
}

func TestARunStopsAtItsLimitAndSaysWhy(t *testing.T) {
	s := withTimeline(t, "delivery.timeout.ms: 100000000", `{at: 1s, do: cut, between: [app, brokers]}`, "sent == 500")
	s.Limit = time.Minute
	r, err := sim.Run(t.Context(), s, sim.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if r.Passed || !r.HitLimit || len(r.Waiting) != 1 || !strings.Contains(r.Waiting[0], "app had waited in close() for 55") {
		t.Errorf("passed %v, waiting %q", r.Passed, r.Waiting)
	}
}
