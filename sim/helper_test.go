package sim_test

import (
	"testing"

	"github.com/kafkasim/kafkasim/scenarios"
	"github.com/kafkasim/kafkasim/sim"
)

func parse(t testing.TB, yaml string) sim.Scenario {
	t.Helper()
	s, err := scenarios.Parse("test.yaml", []byte(yaml))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func open(t testing.TB, s sim.Scenario, o sim.Options) *sim.World {
	t.Helper()
	w, err := sim.New(s, o)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

// finish plays a run to its end, which must come before its limit and with no guarantee broken.
func finish(t testing.TB, w *sim.World) *sim.Result {
	t.Helper()
	if err := w.RunUntil(t.Context(), sim.Never); err != nil {
		t.Fatal(err)
	}
	r := w.Result()
	if r.HitLimit || len(r.Violations) > 0 {
		t.Errorf("seed %d: waiting %q, violations %q", r.Seed, r.Waiting, r.Violations)
	}
	return r
}

func run(t testing.TB, s sim.Scenario) *sim.Result {
	t.Helper()
	return finish(t, open(t, s, sim.Options{}))
}

// mustPass fails the test for each expectation that did not hold.
func mustPass(t testing.TB, r *sim.Result) {
	t.Helper()
	if len(r.Expectations) == 0 {
		t.Error("the scenario expects nothing")
	}
	for _, e := range r.Expectations {
		if !e.Passed {
			t.Errorf("%s: %s", e.Expr, e.Seen)
		}
	}
}
