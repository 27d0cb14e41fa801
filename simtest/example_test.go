package simtest_test

import (
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/kafkasim/kafkasim/sim"
	"github.com/kafkasim/kafkasim/simtest"
)

func TestOrdersSurviveALostReply(t *testing.T) {
	cluster := simtest.Start(t, sim.Scenario{Topics: []sim.Topic{{Name: "orders", Partitions: 1}}})
	client, err := kgo.NewClient(kgo.SeedBrokers(cluster.Addresses()...), kgo.MetadataMinAge(10*time.Millisecond))
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()

	if err := cluster.Do(sim.Action{Do: sim.DropResponse, LeaderOf: "orders-0"}); err != nil {
		t.Fatal(err)
	}
	if err := client.ProduceSync(t.Context(), &kgo.Record{Topic: "orders"}).FirstErr(); err != nil {
		t.Fatal(err)
	}
	if report := cluster.Close(); report.Acknowledged != 1 || report.Lost != 0 {
		t.Errorf("%+v", report)
	}
}
