// Package importer uses the public packages from another module, where no internal type can be named.
package importer

import (
	"testing"

	"github.com/kafkasim/kafkasim/producer"
	"github.com/kafkasim/kafkasim/scenarios"
	"github.com/kafkasim/kafkasim/sim"
	"github.com/kafkasim/kafkasim/simtest"
)

func TestSimulating(t *testing.T) {
	s, err := scenarios.Load("leader-change")
	check(t, err)
	s.Producers[0].Version = string(producer.V28)
	world, err := sim.New(s, sim.Options{})
	check(t, err)
	warnings := 0
	world.Watch(sim.EventKinds(sim.LevelWarning), func(*sim.Event) { warnings++ })
	check(t, world.RunUntil(t.Context(), sim.Never))
	if result := world.Result(); result.Acked == 0 || warnings == 0 {
		t.Errorf("%d records acked, %d warnings", result.Acked, warnings)
	}
}

func TestProducingOverSockets(t *testing.T) {
	cluster := simtest.Start(t, sim.Scenario{Topics: []sim.Topic{{Name: "orders"}}})
	p, err := producer.New(map[string]string{"bootstrap.servers": cluster.Bootstrap()})
	check(t, err)
	record := producer.Record{Topic: "orders", Value: []byte("one"), Headers: []producer.Header{{Key: "from"}}}
	_, err = p.SendSync(t.Context(), record)
	check(t, err)
	check(t, p.Close(t.Context()))
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
