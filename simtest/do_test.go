package simtest_test

import (
	"strings"
	"testing"

	"github.com/kafkasim/kafkasim/sim"
	"github.com/kafkasim/kafkasim/simtest"
)

func TestDoReturnsOnceTheBrokersKnow(t *testing.T) {
	cluster := simtest.Start(t, sim.Scenario{})
	for _, a := range []sim.Action{{Do: sim.CreateTopic, Topic: "orders", Partitions: 1}, {Do: sim.MoveLeader, Partition: "orders-0"}} {
		if err := cluster.Do(a); err != nil {
			t.Fatal(err)
		}
	}
	if replicas := cluster.View().Topics[0].Partitions[0].Replicas; cluster.Leader("orders", 0) != 2 || replicas[0].Leader != 2 || !replicas[1].Leads {
		t.Errorf("%+v", replicas)
	}
	if got := strings.Split(cluster.Bootstrap(), ","); len(got) != 3 || !strings.HasPrefix(got[0], "127.0.0.1:") {
		t.Errorf("bootstrap.servers is %v", got)
	}
}

func TestDoSaysWhyAnActionHadNoEffect(t *testing.T) {
	cluster := simtest.Start(t, sim.Scenario{Topics: []sim.Topic{{Name: "orders", Replication: 1}}})
	for want, a := range map[string]sim.Action{
		"topic":            {Do: sim.MoveLeader, Partition: "payments-0"},
		"no other in-sync": {Do: sim.MoveLeader, Partition: "orders-0"},
		"broker":           {Do: sim.Crash, Broker: 7},
		"producer":         {Do: sim.KillProducer},
		"cannot be served": {Do: sim.ChangeAddress, Broker: 1},
	} {
		if err := cluster.Do(a); err == nil || !strings.Contains(err.Error(), want) || strings.HasPrefix(err.Error(), "timeline") {
			t.Errorf("%v gave %v, want %q", a, err, want)
		}
	}
	cluster.Close()
	if err := cluster.Do(sim.Action{Do: sim.Crash, Broker: 1}); err == nil {
		t.Error("a closed cluster took an action")
	}
}
