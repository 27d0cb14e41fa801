package sim_test

import (
	"runtime"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/kafkasim/kafkasim/internal/base/checkpoint"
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
