//go:build linux

package main

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/brokerdata"
	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/recording"
	"github.com/kafkasim/kafkasim/internal/tools/live"
	"github.com/kafkasim/kafkasim/interop/record/kafka"
	"github.com/kafkasim/kafkasim/sim"
)

// ourCluster is kafkasim's brokers on real ports. They make their own faults, and the proxy makes
// the network between them and the producers.
type ourCluster struct {
	*run
	server *live.Server
	until  time.Duration // when the last of the brokers' own faults is over
}

// seenByBrokers reports whether a trigger waits for an event that needs no simulated producer.
func seenByBrokers(on *sim.Trigger) bool {
	kind, _ := event.ParseKind(on.Event)
	return kind.OfCluster()
}

// checkOurs says what in a scenario cannot be made with the Java client on our brokers.
func checkOurs(s sim.Scenario) (err error) {
	for _, a := range s.Timeline {
		if a.On != nil && !seenByBrokers(a.On) && (a.On.Event != event.RequestSent.String() || a.On.Reason != "") {
			err = errors.Join(err, cannotMake(a.String(), "of a real client's events it sees only request_sent"))
		}
		if a.Do == sim.Cut && a.Zone != "" && slices.ContainsFunc(s.Producers, func(p sim.Producer) bool { return p.Zone == a.Zone }) {
			err = errors.Join(err, cannotMake(a.String(), "our brokers take a real client to be in no zone"))
		}
	}
	return err
}

// forBrokers reports whether our brokers have a part in an action.
func (c *ourCluster) forBrokers(a sim.Action) bool {
	return !slices.Contains(applicationActions, a.Do) && !slices.Contains(addressActions, a.Do) && !c.network.NamesClient(a)
}

// open leaves the brokers those entries that they can see and do alone, which keeps them exact.
func (c *ourCluster) open(zero time.Time) (addresses []string, rest []sim.Action, err error) {
	s := c.scenario
	s.Producers, s.Timeline, s.Expect, s.Lesson = nil, nil, nil, nil
	s.Cluster.Latency, s.Seed = sim.Fixed(time.Duration(0)), time.Now().UnixNano()
	var watched []sim.EventKind
	for _, a := range c.scenario.Timeline {
		byBrokers := a.On != nil && seenByBrokers(a.On)
		if !c.forBrokers(a) || slices.Contains(linkActions, a.Do) || a.On != nil && !byBrokers {
			rest = append(rest, a)
			if byBrokers {
				kind, _ := event.ParseKind(a.On.Event)
				watched = append(watched, kind)
			}
			continue
		}
		a.At += time.Until(zero).Truncate(time.Microsecond)
		s.Timeline = append(s.Timeline, a)
		c.until = max(c.until, a.At+a.Every*time.Duration(a.Times)+a.For)
		if a.Do == sim.RollingRestart {
			c.until += time.Duration(s.Cluster.Brokers) * (a.For + a.Gap + time.Minute)
		}
	}
	if len(s.Cluster.Controllers) > 0 || slices.ContainsFunc(s.Timeline, func(a sim.Action) bool { return a.Do == sim.CrashController }) {
		c.until += 10 * time.Second // an operator's order waits for the failover
	}
	if c.server, err = live.Listen(s, live.ServerOptions{Retention: 1 << 30}); err != nil {
		return nil, nil, err
	}
	c.server.Inspect(func(w *sim.World) {
		w.Watch([]sim.EventKind{event.BrokerStateChanged}, func(e *sim.Event) { c.network.SetDown(e.Node, !w.Cluster().Broker(e.Node).Listening()) })
		slices.Sort(watched)
		w.Watch(slices.Compact(watched), func(e *sim.Event) { go c.timeline.see(new(e.Clone())) }) // an action would wait for the world's lock
	})
	c.server.Start()
	return c.server.Addresses(), rest, nil
}

func (c *ourCluster) apply(a sim.Action) error { return c.server.Act(a) }

// Leader implements cluster.
func (c *ourCluster) Leader(partition string) (leader int32) {
	topic, index, _ := event.SplitPartitionName(partition)
	c.server.Inspect(func(w *sim.World) { leader = w.Cluster().Leader(topic, index) })
	return leader
}

// logs plays the rest of the run in simulated time.
func (c *ourCluster) logs() (logs []recording.Log, err error) {
	time.Sleep(50 * time.Millisecond) // for the server to read what the proxy has just delivered
	c.server.Settle(c.until)
	c.server.Inspect(func(w *sim.World) {
		for log := range w.Cluster().Logs() {
			kept := recording.Log{Topic: log.Topic, Partition: log.Partition, Leader: w.Cluster().Leader(log.Topic, log.Partition)}
			for b := range log.Batches(0) {
				batch, unread := *b, error(nil)
				if b.Marker == brokerdata.NoMarker {
					batch, unread = kafka.ReadBatch(b.Payload)
				}
				kept.Batches, err = append(kept.Batches, batch), cmp.Or(err, unread)
			}
			logs = append(logs, kept)
		}
	})
	return logs, err
}

// Close implements cluster.
func (c *ourCluster) Close() {
	if c.server != nil {
		c.server.Close()
	}
}
