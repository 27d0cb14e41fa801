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
// It returns the reasons for which checkpoints were refused.
func goBack(t *testing.T, s sim.Scenario, checkpoints int) (refusals []error) {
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
		if c, err := checkpoint.Take(1<<28, w); err != nil {
			refusals = append(refusals, err)
		} else {
			taken = append(taken, c)
		}
	}
	for {
		_ = w.RunUntil(t.Context(), sim.Never)
		if diff := cmp.Diff(want, w.Result()); diff != "" {
			t.Fatalf("%s, seed %d, from checkpoint %d:\n%s", s.Name, s.Seed, len(taken), diff)
		}
		if len(taken) == 0 {
			return refusals
		}
		taken[len(taken)-1].Restore()
		taken = taken[:len(taken)-1]
	}
}

// A function literal that a run holds for long keeps the screen from going back quickly. Make it a method.
func TestEmbeddedScenariosGoOnFromCheckpoints(t *testing.T) {
	const each = 2
	var refusals []error
	for _, name := range scenarios.Names() {
		s, err := scenarios.Embedded(name)
		if err != nil {
			t.Fatal(err)
		}
		refusals = append(refusals, goBack(t, s, each)...)
	}
	if tried := each * len(scenarios.Names()); len(refusals) > tried/20 {
		t.Errorf("%d of %d checkpoints were refused: %v", len(refusals), tried, refusals)
	}
}

func TestRandomRunsGoOnFromCheckpoints(t *testing.T) {
	for run := range 60 {
		goBack(t, randomscenario.Draw(19, run), 4)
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
	if refusals := goBack(t, s, 10); refusals != nil || run(t, s).Resent == 0 {
		t.Errorf("nothing was sent again, or checkpoints were refused: %v", refusals)
	}
}
