// Command importer uses the public packages from another module, where no internal type can be named.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/kafkasim/kafkasim/producer"
	"github.com/kafkasim/kafkasim/scenarios"
	"github.com/kafkasim/kafkasim/sim"
)

func main() {
	s, err := scenarios.Load("leader-change")
	check(err)
	s.Producers[0].Version = string(producer.V28)
	world, err := sim.New(s, sim.Options{})
	check(err)
	warnings := 0
	world.Watch(sim.EventKinds(sim.LevelWarning), func(*sim.Event) { warnings++ })
	check(world.RunUntil(context.Background(), sim.Never))
	if result := world.Result(); result.Acked == 0 || warnings == 0 {
		log.Fatalf("%d records acked, %d warnings", result.Acked, warnings)
	}
	fmt.Println("another module can use the public packages")
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
