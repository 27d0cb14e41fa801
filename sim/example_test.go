package sim_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"strconv"
	"time"

	"github.com/kafkasim/kafkasim/producer"
	"github.com/kafkasim/kafkasim/scenarios"
	"github.com/kafkasim/kafkasim/sim"
)

// orders sends 100 records in a second to a topic of three partitions.
func orders(config sim.Config) sim.Scenario {
	return sim.Scenario{
		Topics: []sim.Topic{{Name: "orders"}},
		Producers: []sim.Producer{{
			Config: config,
			Steps:  []sim.Step{{Do: sim.StepSend, Topic: "orders", Rate: 100, Count: 100}},
		}},
	}
}

// A scenario built in Go: a lost reply makes a producer without idempotence write a record twice.
func ExampleRun() {
	for _, idempotence := range []string{"false", "true"} {
		s := orders(sim.Config{"enable.idempotence": idempotence})
		s.Topics[0].Partitions = 1
		s.Timeline = []sim.Action{{At: 500 * time.Millisecond, Do: sim.DropResponse, Broker: 1}}
		result, err := sim.Run(context.Background(), s, sim.Options{})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("enable.idempotence=%s: %d acked, %d duplicated\n", idempotence, result.Acked, result.Duplicated)
	}
	// Output:
	// enable.idempotence=false: 100 acked, 1 duplicated
	// enable.idempotence=true: 100 acked, 0 duplicated
}

// Load takes the path of a file, or the name of an embedded scenario.
func ExampleRun_loaded() {
	s, err := scenarios.Load("linger-10s")
	if err != nil {
		log.Fatal(err)
	}
	s.Expect = append(s.Expect, "latency_ms.max > 8000")
	result, err := sim.Run(context.Background(), s, sim.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Acked, result.Passed)
	// Output: 10 true
}

// lastPartition sends everything to a topic's last partition.
type lastPartition struct{}

func (lastPartition) Partition(topic producer.TopicInfo, _, _ []byte) int32 {
	return topic.Partitions - 1
}

func ExampleOptions_partitioner() {
	result, err := sim.Run(context.Background(), orders(nil), sim.Options{
		Partitioner: func(string) producer.Partitioner { return lastPartition{} },
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Partitions["orders-2"].Acked)
	// Output: 100
}

func ExampleOptions_interceptors() {
	var counter producer.CountingInterceptor
	_, err := sim.Run(context.Background(), orders(nil), sim.Options{
		Interceptors: func(string) []producer.Interceptor { return []producer.Interceptor{&counter} },
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(counter.Sent.Load(), counter.Acked.Load())
	// Output: 100 100
}

// envelope puts a version before each value.
type envelope struct{}

func (envelope) Serialize(_ string, data any) ([]byte, error) {
	return fmt.Appendf(nil, "v1:%s", data), nil
}

// A value begins with its record's number. Where a serializer hides that, RecordNumber shows the
// audit how to read it back.
func ExampleOptions_serializer() {
	result, err := sim.Run(context.Background(), orders(nil), sim.Options{
		ValueSerializer: func(string) producer.Serializer { return envelope{} },
		RecordNumber: func(_, value []byte) (int64, bool) {
			digits, _, _ := bytes.Cut(bytes.TrimPrefix(value, []byte("v1:")), []byte(" "))
			number, err := strconv.ParseInt(string(digits), 10, 64)
			return number, err == nil
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Visible, result.Lost, result.Unknown)
	// Output: 100 0 0
}

// Step through a run, and look at the producer on the way.
func ExampleWorld_RunUntil() {
	w, err := sim.New(orders(sim.Config{"linger.ms": "5000"}), sim.Options{})
	if err != nil {
		log.Fatal(err)
	}
	if err := w.RunUntil(context.Background(), 495*time.Millisecond); err != nil {
		log.Fatal(err)
	}
	for _, p := range w.Snapshot().Apps[0].Producer.Partitions {
		if p.Queued > 0 {
			fmt.Println(p.QueuedRecords, "records wait:", p.Wait.Reason)
		}
	}
	for w.Step() {
	}
	fmt.Println(w.Result().Acked, "acked")
	// Output:
	// 50 records wait: lingering
	// 100 acked
}

// Crash a leader just after it has acknowledged its third batch, which its followers never got.
func ExampleTrigger() {
	s := orders(sim.Config{"acks": "1"})
	s.Topics[0].Partitions = 1
	s.Timeline = []sim.Action{
		{Do: sim.Cut, Between: []string{"b1", sim.GroupBrokers}},
		{On: &sim.Trigger{Event: "produce_acked", Nth: 3}, Do: sim.Crash},
	}
	w, err := sim.New(s, sim.Options{})
	if err != nil {
		log.Fatal(err)
	}
	if err := w.RunUntil(context.Background(), sim.Never); err != nil {
		log.Fatal(err)
	}
	fate, _ := w.Record(0)
	fmt.Println(fate.Outcome == sim.OutcomeAcked, fate.Lost)
	// Output: true true
}

// A watcher can decide in Go when to act. What it does joins the timeline, so the run replays.
func ExampleWorld_Watch() {
	w, err := sim.New(orders(nil), sim.Options{})
	if err != nil {
		log.Fatal(err)
	}
	drained, _ := sim.ParseEventKind("batch_drained")
	var stop func()
	stop = w.Watch([]sim.EventKind{drained}, func(e *sim.Event) {
		if e.Sequence >= 10 {
			stop()
			if err := w.Act(sim.Action{Do: sim.MoveLeader, Partition: e.TopicPartition()}); err != nil {
				log.Fatal(err)
			}
		}
	})
	if err := w.RunUntil(context.Background(), sim.Never); err != nil {
		log.Fatal(err)
	}
	replay, err := sim.Run(context.Background(), w.Scenario(), sim.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(replay.Retried > 0, replay.Digest == w.Result().Digest)
	// Output: true true
}
