package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/kafkasim/kafkasim/sim"
	"github.com/kafkasim/kafkasim/simtest"
)

// TestBootstrap reaches a cluster of the test's own through real sockets.
func TestBootstrap(t *testing.T) {
	cluster := simtest.Start(t, sim.Scenario{Topics: []sim.Topic{{Name: "orders", Partitions: 1}}})
	testscript.Run(t, testscript.Params{
		Files: []string{"testdata/bootstrap.txtar"},
		Setup: func(env *testscript.Env) error {
			env.Setenv("CLUSTER", cluster.Bootstrap())
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "json": jsonHolds},
	})
}
