package sim_test

import (
	"errors"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/kafkasim/kafkasim/sim"
)

// Files reach every check through package scenarios. These are the mistakes that only Go can make.
func TestMistakesInGoHaveTheirPaths(t *testing.T) {
	s := sim.Scenario{
		Cluster: sim.Cluster{Latency: sim.Delay{Mean: time.Millisecond}, Bandwidth: 100},
		Topics:  []sim.Topic{{Name: "__transaction_state"}},
		Producers: []sim.Producer{{Steps: []sim.Step{
			{Do: sim.StepSleep, For: 5},
			{Do: sim.StepSend, Topic: "orders", Count: 1, Rate: math.NaN(), Fill: sim.Fill{File: "unread"}, Keys: sim.Keys{Number: true, Zipf: 9}},
			{},
		}}},
		Timeline: []sim.Action{{Do: sim.MoveLeader, Partition: "orders-0", To: sim.Target{Latency: sim.Fixed(time.Second)}}},
		Expect:   []string{"acked"},
	}
	want := []string{
		"cluster.latency.dist", "cluster.bandwidth", "topics[0].name", "producers[0].steps[0].for", "producers[0].steps[1].rate",
		"producers[0].steps[1].fill.file", "producers[0].steps[1].keys", "producers[0].steps[2].do", "timeline[0].to", "expect[0]",
	}
	_, fromNew := sim.New(s, sim.Options{})
	for _, err := range []error{s.Validate(), fromNew} {
		mistakes, _ := errors.AsType[sim.Mistakes](err)
		var got []string
		for _, m := range mistakes {
			got = append(got, m.Path)
		}
		if !slices.Equal(got, want) {
			t.Errorf("got\n%v\nwant the paths %q", err, want)
		}
	}
}
