package broker

import (
	"cmp"
	"time"

	"github.com/kafkasim/kafkasim/broker/internal/group"
	"github.com/kafkasim/kafkasim/internal/base/brokerconfig"
	"github.com/kafkasim/kafkasim/internal/base/brokerdata"
	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/wire"
)

// createOffsetsLog makes the topic in which coordinators keep groups and their offsets. Like the
// transactions' state log it is replicated. Only a cluster with outside clients has it.
func (c *Cluster) createOffsetsLog() {
	k, config := &c.controller, c.config.Topic
	replication := cmp.Or(c.config.OffsetsReplication, min(brokerconfig.InternalReplicas, len(c.brokers)))
	assignment, err := k.place(0, c.config.OffsetsPartitions, replication)
	if err != nil { // with too few brokers, clients never find a coordinator
		return
	}
	t := k.newTopic(ConsumerOffsetsTopic, &config)
	t.settings.set(t.created, map[string]string{"cleanup.policy": "compact", "compression.type": "producer", "segment.bytes": "104857600"})
	t.internal, c.offsetsLog = true, t
	for index, replicas := range assignment {
		k.addPartition(t, int32(index), replicas)
	}
}

// groupPartition is the partition of __consumer_offsets whose leader coordinates the group, or nil.
func (c *Cluster) groupPartition(id string) *partition {
	t := c.offsetsLog
	if t == nil {
		return nil
	}
	return t.partitions[partitionForKey(id, len(t.partitions))]
}

// groupCoordinator joins a [group.Coordinator] to the replica that holds its log. It is the
// coordinator's [group.Host].
type groupCoordinator struct {
	*group.Coordinator
	replica  *replica
	unloaded bool

	// Kafka answers OffsetFetch from the replicated part of the log. The newer coordinator reads all
	// of it for a request that asks for stable offsets.
	replicated, written offsetsReader
}

// offsetsReader is the offsets in a log, below end.
type offsetsReader struct {
	group.Offsets
	end int64
}

func loadGroupCoordinator(r *replica) *groupCoordinator {
	co, c := &groupCoordinator{replica: r}, r.broker.cluster
	co.Coordinator = group.NewCoordinator(co, &c.config.Groups)
	for b := range r.log.batches(0, true) {
		if b.Marker == brokerdata.NoMarker {
			co.Replay(group.ReadRecord(b.Numbers))
		}
	}
	co.replicated.readTo(r, r.log.end) // a new leader's high watermark lags, but no acknowledged commit may be hidden
	if groups := co.Loaded(); groups > 0 {
		r.emit(event.Event{Kind: event.GroupsLoaded, Count: groups, LeaderEpoch: r.state.leaderEpoch})
	}
	return co
}

func (co *groupCoordinator) unload() {
	if co != nil {
		co.unloaded = true
		co.Unload()
	}
}

func (o *offsetsReader) readTo(r *replica, end int64) *group.Offsets {
	for b := range r.log.batches(o.end, true) {
		if b.Offset >= end {
			break
		}
		if b.Marker == brokerdata.NoMarker {
			o.Apply(group.ReadRecord(b.Numbers), b.ProducerID)
		} else {
			o.EndTransaction(b.ProducerID, b.Marker == brokerdata.CommitMarker)
		}
		o.end = b.Offset + int64(b.Count)
	}
	return &o.Offsets
}

func (co *groupCoordinator) offsets(stable bool) *group.Offsets {
	if stable && co.replica.broker.config.Release.NewGroupCoordinator {
		return co.written.readTo(co.replica, co.replica.log.end)
	}
	return co.replicated.readTo(co.replica, co.replica.highWatermark)
}

// Write appends a record that is part of no transaction.
func (co *groupCoordinator) Write(record *group.Record, done func(wire.ErrorCode)) {
	co.writeAs(-1, -1, record, done)
}

func (co *groupCoordinator) writeAs(producerID int64, epoch int16, record *group.Record, done func(wire.ErrorCode)) {
	const batchSize, offsetSize = 110, 50 // about what Kafka's records take
	r := co.replica
	if r.belowMinISR() {
		done(wire.CoordinatorNotAvailable)
		return
	}
	r.append(&brokerdata.Batch{
		Count: 1, Bytes: int32(batchSize + offsetSize*len(record.Offsets)), Numbers: record.Numbers(),
		ProducerID: producerID, ProducerEpoch: epoch, Sequence: -1, Transactional: producerID >= 0,
	}, nil)
	co.whenReplicated(done)
}

// whenSafe calls done when a request that writes nothing may be answered. The newer coordinator holds
// back even a heartbeat's answer, since it may rest on records that are not replicated yet.
func (co *groupCoordinator) whenSafe(done func(wire.ErrorCode)) {
	if co.replica.broker.config.Release.NewGroupCoordinator {
		co.whenReplicated(done)
	} else {
		done(wire.NoError)
	}
}

// whenReplicated calls done once all that the coordinator has written is replicated, or cannot be.
func (co *groupCoordinator) whenReplicated(done func(wire.ErrorCode)) {
	r := co.replica
	if r.highWatermark == r.log.end {
		done(wire.NoError)
		return
	}
	r.awaitInternal(r.broker.config.Groups.CommitTimeout, author{}, func(code wire.ErrorCode) { done(coordinatorError(code, co.unloaded)) })
}

func (co *groupCoordinator) NewUUID() string    { return co.replica.broker.cluster.ids.newUUID() }
func (co *groupCoordinator) Emit(e event.Event) { co.replica.broker.emit(e) }

func (co *groupCoordinator) NewTimer(fire func()) group.Timer {
	b := co.replica.broker
	return &groupTimer{b.newAlarm(func() {
		fire()
		b.answerWoken()
	})}
}

type groupTimer struct{ alarm }

func (t *groupTimer) After(d time.Duration) { t.after(d) }
func (t *groupTimer) Stop()                 { t.release() }
