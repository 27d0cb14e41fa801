package sim_test

import (
	"runtime"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/kafkasim/kafkasim/internal/base/checkpoint"
	"github.com/kafkasim/kafkasim/internal/base/simdata"
	"github.com/kafkasim/kafkasim/sim"
)

func liveBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestMemoryStaysNearWhatIsSimulated(t *testing.T) {
	const mebibyte = 1 << 20
	for _, c := range []struct {
		name, scenario string
		at             time.Duration
		most           int64
	}{
		{"a buffer of 16 MiB full of tiny records", `
topics: [{name: t}]
producers: [{config: {buffer.memory: 16777216, batch.size: 2048}, steps: [{do: send, topic: t, count: 2000000, size: 0}]}]
timeline: [{at: 10ms, do: cut, between: [producers, brokers], for: 10s}]`, 5 * time.Second, 48 * mebibyte},
		{"200 producers that know 1,000 partitions", `
topics: [{name: t, partitions: 1000}]
producers: [{copies: 200, steps: [{do: send, topic: t, count: 10, rate: 1}]}]`, 5 * time.Second, 32 * mebibyte},
		{"50,000 firings", `
producers: [{steps: [{do: send, topic: t, count: 1}]}]
timeline: [{at: 1s, do: disconnect, broker: 1, every: 1ms, times: 50000}]`, 50 * time.Second, 3 * mebibyte},
	} {
		s, before := parse(t, c.scenario), liveBytes()
		w, err := sim.New(s, sim.Options{})
		if err == nil {
			err = w.RunUntil(t.Context(), c.at)
		}
		if err != nil {
			t.Fatal(err)
		}
		w.Snapshot() // it reads packed batches and unused partitions too
		if used := liveBytes() - before; used > c.most || w.Done() {
			t.Errorf("%s: %d MiB at %v, want at most %d", c.name, used/mebibyte, w.Now(), c.most/mebibyte)
		}
	}
}

// The run has keys, transactions and leader moves. At its end a power cut takes records of all ages out of the logs.
const longRun = `
limit: 1h
topics: [{name: t, partitions: 3, replication: 1}, {name: moving}]
producers:
  - config: {acks: 1, enable.idempotence: false, linger.ms: 2}
    steps: [{do: send, topic: t, rate: 3000, for: 500s, size: 10, keys: {uniform: 1000}}]
  - config: {transactional.id: x}
    steps:
      - {do: init_transactions}
      - {do: repeat, times: 4000, steps: [{do: begin}, {do: send, topic: moving, count: 2, rate: 10}, {do: commit}]}
timeline:
  - {at: 10s, do: move_leader, partition: moving-0, every: 10s, times: 40}
  - {at: 495s, do: crash, broker: 1, lose_unflushed: 300s, for: 2s}`

func TestMemoryStaysLevelInALongRun(t *testing.T) {
	s := parse(t, longRun)
	w := open(t, s, sim.Options{HistoryInMemory: 1})
	liveAt := func(at time.Duration) int64 {
		if err := w.RunUntil(t.Context(), at); err != nil {
			t.Fatal(err)
		}
		w.Counters()
		return liveBytes()
	}
	const records = 3000 * 240
	early := liveAt(250 * time.Second)
	if each := float64(liveAt(490*time.Second)-early) / records; each > 0.5 {
		t.Errorf("memory grows by %.2f bytes a record", each)
	}
	saved, err := checkpoint.Take(1<<28, w)
	if err != nil {
		t.Fatal(err)
	}
	want := run(t, s)
	if want.Lost < records/4 {
		t.Errorf("the power cut has lost only %d records", want.Lost)
	}
	for range 2 {
		if diff := cmp.Diff(want, finish(t, w)); diff != "" {
			t.Error(diff)
		}
		saved.Restore()
	}
}

// The screen's counters come from an audit that goes on where the last one stopped.
func TestTheCountersOfALongRunAreThoseOfAWholeAudit(t *testing.T) {
	w := open(t, parse(t, `
topics: [{name: t, partitions: 3, replication: 1}, {name: gone}]
producers:
  - copies: 2
    config: {enable.idempotence: false, linger.ms: 5, request.timeout.ms: 200}
    steps: [{do: send, topic: t, rate: 1500, for: 60s, size: 10, keys: {uniform: 1000}}]
  - config: {transactional.id: x}
    steps:
      - {do: init_transactions}
      - {do: repeat, times: 30, steps: [{do: begin}, {do: send, topic: gone, count: 50, rate: 50}, {do: commit}]}
timeline:
  - {at: 3s, do: drop_response, broker: 2, every: 4s, times: 12}
  - {at: 30s, do: crash, broker: 1, lose_unflushed: 20s, for: 1s}
  - {at: 45s, do: delete_topic, topic: gone}`), sim.Options{})
	var counters simdata.Counters
	for at := time.Second; at < time.Minute; at += 3 * time.Second {
		if err := w.RunUntil(t.Context(), at); err != nil {
			t.Fatal(err)
		}
		for range 8 { // as many frames, however long the run is
			counters = w.Counters()
		}
		if r := w.Result(); counters.Lost != r.Lost || counters.Duplicated != r.Duplicated {
			t.Fatalf("at %v: %+v, but %d are lost and %d duplicated", at, counters, r.Lost, r.Duplicated)
		}
	}
	if counters.Lost < 10_000 || counters.Duplicated == 0 {
		t.Errorf("the faults did too little: %+v", counters)
	}
}
