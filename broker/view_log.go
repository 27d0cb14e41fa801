package broker

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/brokerdata"
	"github.com/kafkasim/kafkasim/internal/base/event"
)

// Log is one replica's log. It is valid until the cluster next runs.
type Log struct {
	Topic         string
	Partition     int32
	Broker        int32
	End           int64
	HighWatermark int64
	LastStable    int64 // -1 unless the broker leads the partition
	StableHistory brokerdata.StableHistory

	replica *replica
}

// Cut is a part that a replica removed from its log.
type Cut struct {
	At         time.Duration
	Reason     event.Reason
	Start, End int64

	removed *log
}

// Batches yields the removed batches from the one that holds offset from, as [Log.Batches] does.
func (c Cut) Batches(from int64) iter.Seq[*brokerdata.Batch] {
	return c.removed.batches(max(from, c.Start), true)
}

// Logs yields the log of each partition's leader, in the order in which topics were created.
// A partition without a leader gives the longest log among the replicas that it waits for.
func (c *Cluster) Logs() iter.Seq[Log] {
	return func(yield func(Log) bool) {
		for _, t := range c.metadata.topics {
			if t.internal {
				continue
			}
			for _, p := range t.partitions {
				id := p.current().leader
				if id == noLeader {
					id = slices.MaxFunc(p.current().awaited(), func(a, b int32) int { return cmp.Compare(p.logOn(a).End, p.logOn(b).End) })
				}
				if !yield(p.logOn(id)) {
					return
				}
			}
		}
	}
}

// Log returns one replica's log.
func (c *Cluster) Log(topic string, partition, broker int32) (Log, bool) {
	p := c.metadata.partition(topic, partition, latest)
	if p == nil || p.replicaOn(broker) == nil {
		return Log{replica: &replica{log: emptyLog}}, false
	}
	return p.logOn(broker), true
}

// logOn gives an empty log for a broker that has not heard of the partition yet.
func (p *partition) logOn(broker int32) Log {
	r := p.replicaOn(broker)
	if r == nil {
		r = &replica{log: emptyLog}
	}
	l := Log{Topic: p.topic.name, Partition: p.index, Broker: broker, End: r.log.end, HighWatermark: r.highWatermark, LastStable: -1, replica: r}
	l.StableHistory = p.stable
	if r.lead != nil {
		l.LastStable = r.lastStable()
	}
	return l
}

// Batches yields the batches from the one that holds offset from. The batch is reused between turns.
func (l Log) Batches(from int64) iter.Seq[*brokerdata.Batch] {
	return l.replica.log.batches(from, true)
}

// Reader reads as [Log.Batches] does, but without payloads. Several readers may be used at once.
func (l Log) Reader(from int64) brokerdata.BatchReader {
	return &logReader{log: &l.replica.log, from: from, nextSpan: l.replica.log.spanOf(from)}
}

// Epochs lists the leader epochs that have records in the log, oldest first.
func (l Log) Epochs() []brokerdata.Epoch {
	epochs := make([]brokerdata.Epoch, l.replica.log.parts())
	for i := range epochs {
		s := l.replica.log.span(i)
		epochs[i] = brokerdata.Epoch{LeaderEpoch: s.epoch, Start: s.start(), End: s.end}
	}
	return epochs
}

// Cuts lists the latest truncations, oldest first.
func (l Log) Cuts() []Cut {
	cuts := make([]Cut, len(l.replica.cuts))
	for i := range l.replica.cuts {
		c := &l.replica.cuts[i]
		cuts[i] = Cut{c.at, c.why, c.from, c.removed.end, &c.removed}
	}
	return cuts
}

// Retained yields the bytes of each retained batch, from the one that holds offset from.
func (l Log) Retained(from int64) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for p := range l.replica.log.payloads(from) {
			batch, err := l.replica.broker.cluster.window.appendTo(nil, p)
			if err != nil || !yield(batch) {
				return
			}
		}
	}
}
