package sim_test

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/kafkasim/kafkasim/internal/base/checkpoint"
	"github.com/kafkasim/kafkasim/internal/testkit/randomscenario"
	"github.com/kafkasim/kafkasim/scenarios"
	"github.com/kafkasim/kafkasim/sim"
)

// goBack plays a run to its end, and again from each of several checkpoints, the latest first.
func goBack(t *testing.T, s sim.Scenario, checkpoints int) {
	t.Helper()
	options := sim.Options{PayloadWindow: 1 << 16}
	want, err := sim.Run(t.Context(), s, options)
	if err != nil {
		t.Fatal(err)
	}
	w, _ := sim.New(s, options) // it was accepted above
	var taken []*checkpoint.Checkpoint
	for i := range checkpoints {
		_ = w.RunUntil(t.Context(), time.Duration(want.DurationMs*float64(time.Millisecond))*time.Duration(i)/time.Duration(checkpoints))
		c, err := checkpoint.Take(1<<28, w)
		if err != nil { // a function literal that a run holds keeps the screen from going back quickly; make it a method
			t.Fatalf("%s at %v: %v", s.Name, w.Now(), err)
		}
		taken = append(taken, c)
	}
	for {
		_ = w.RunUntil(t.Context(), sim.Never)
		if diff := cmp.Diff(want, w.Result()); diff != "" {
			t.Fatalf("%s, seed %d, from checkpoint %d:\n%s", s.Name, s.Seed, len(taken), diff)
		}
		if len(taken) == 0 {
			return
		}
		taken[len(taken)-1].Restore()
		taken = taken[:len(taken)-1]
	}
}

func TestEmbeddedScenariosGoOnFromCheckpoints(t *testing.T) {
	for _, name := range scenarios.Names() {
		s, err := scenarios.Embedded(name)
		if err != nil {
			t.Fatal(err)
		}
		goBack(t, s, 2)
	}
}

func TestRandomRunsGoOnFromCheckpoints(t *testing.T) {
	for run := range 60 {
		goBack(t, randomscenario.Draw(19, run), 4)
	}
}

func TestTransactionsUnderFaultsGoOnFromCheckpoints(t *testing.T) {
	for _, release := range []string{"3.9", "4.4"} {
		goBack(t, parse(t, `
kafka: "`+release+`"
cluster: {replication_latency: {dist: exponential, mean: 30ms}, config: {request.timeout.ms: 300}}
topics: [{name: t, partitions: 6}]
producers:
  - copies: 6
    version: "`+release+`"
    config: {transactional.id: x$copy, request.timeout.ms: 500}
    steps:
      - {do: init_transactions}
      - {do: repeat, times: 12, steps: [{do: begin}, {do: send, topic: t, count: 4, keys: number}, {do: commit}]}
timeline:
  - {at: 1s, do: pause, broker: 2, for: 700ms, every: 3s, times: 3}
  - {at: 2s, do: crash, broker: 1, for: 1s}
  - {at: 500ms, do: move_leader, partition: t-0, every: 400ms, times: 20}`), 25)
	}
}

func TestResendsCallbackStepsAndPausesAllowCheckpoints(t *testing.T) {
	s := parse(t, `
topics: [{name: t}]
producers:
  - config: {delivery.timeout.ms: 600, request.timeout.ms: 300}
    steps: [{do: send, topic: t, rate: 200, for: 4s, resend: 5, backoff: 100ms}]
  - steps: [{do: send, topic: t, rate: 200, for: 4s, callback: [{do: sleep, for: 1ms}]}]
timeline: [{at: 1s, do: pause, broker: 1, for: 2s}, {at: 1s, do: pause, broker: 2, for: 2s}]`)
	goBack(t, s, 10)
	if run(t, s).Resent == 0 {
		t.Error("nothing was sent again")
	}
}
