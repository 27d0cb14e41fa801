package broker

import (
	"slices"

	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/wire"
)

// verification is a leader's request to the coordinator before a transaction's first write to some
// partitions, and the answer (KIP-890). With transactions v2 the coordinator adds them to the
// transaction. Without, it checks that the producer has done so.
type verification struct {
	transactionalID string
	producerID      int64
	epoch           int16
	partitions      []*partition
	add             bool
	// done gets a code for each partition. It changes only what the leader reaches.
	done func(codes []wire.ErrorCode) `checkpoint:"shallow"`

	leader      *Broker
	coordinator int32
	timeout     alarm
	codes       []wire.ErrorCode // nil on the way out
}

// verify sends a verification. It calls done once, perhaps at once, unless the process ends first.
func (b *Broker) verify(v *verification) {
	v.leader, v.coordinator = b, b.coordinatorOf(v.transactionalID)
	v.timeout = b.newAlarm(v.timeOut)
	if v.coordinator == noLeader {
		v.fail(wire.CoordinatorNotAvailable)
		return
	}
	b.verifications = append(b.verifications, v)
	v.timeout.after(b.config.RequestTimeout)
	b.host.Send(v.coordinator, controlMessageSize, v)
}

func (v *verification) deliver(c *Cluster, from, to int32) {
	b := c.Broker(to)
	switch {
	case v.codes == nil:
		answer := func(codes []wire.ErrorCode) {
			v.codes = codes
			b.host.Send(from, controlMessageSize, v)
		}
		if co := b.coordinatorFor(v.transactionalID); v.add {
			co.addPartitions(v.transactionalID, v.producerID, v.epoch, v.partitions, func(code wire.ErrorCode) { answer(v.all(code)) })
		} else {
			answer(co.includes(v))
		}
		b.answerWoken()
	case slices.Contains(b.verifications, v):
		v.finish(v.codes)
	}
}

func (v *verification) all(code wire.ErrorCode) []wire.ErrorCode {
	return slices.Repeat([]wire.ErrorCode{code}, len(v.partitions))
}

func (v *verification) timeOut() { v.fail(wire.NetworkException) }

func (v *verification) fail(code wire.ErrorCode) { v.finish(v.all(code)) }

func (v *verification) finish(codes []wire.ErrorCode) {
	b := v.leader
	v.timeout.release()
	b.verifications = slices.DeleteFunc(b.verifications, func(other *verification) bool { return other == v })
	v.done(codes)
	b.answerWoken()
}

func (co *coordinator) includes(v *verification) []wire.ErrorCode {
	t, code := co.owned(v.transactionalID, v.producerID, v.epoch)
	if t == nil {
		return v.all(code)
	}
	if t.state.ending() {
		return v.all(wire.ConcurrentTransactions)
	}
	codes := v.all(wire.NoError)
	for i, p := range v.partitions {
		if _, found := slices.BinarySearchFunc(t.partitions, p, bySerial); !found {
			codes[i] = wire.TransactionAbortable
		}
	}
	return codes
}

// verifyAndAppend has the coordinator verify those batches of the current Produce request that open
// a transaction on their partition, and then appends all batches.
func (c *Client) verifyAndAppend() {
	b, call := c.broker, &c.produce
	v2 := c.header.Version >= produceWithTransactionsV2
	var parts []*producePart
	for i := range call.parts {
		p := &call.parts[i]
		if p.code == wire.NoError && p.header.Transactional && (v2 || b.config.TransactionVerification) && p.startVerification(v2) {
			parts = append(parts, p)
		}
	}
	if parts == nil {
		c.appendAll()
	} else {
		c.verifyParts(parts, v2)
	}
}

func (c *Client) verifyParts(parts []*producePart, v2 bool) {
	b, first := c.broker, &parts[0].header
	if c.doing != event.AwaitingVerification {
		c.begin(event.AwaitingVerification)
	}
	v := &verification{transactionalID: string(c.produce.transactionalID), producerID: first.ProducerID, epoch: first.ProducerEpoch, add: v2}
	for _, p := range parts {
		v.partitions = append(v.partitions, p.partition)
	}
	v.done = func(codes []wire.ErrorCode) {
		// The transaction before this one is still ending. The leader's retry is quicker than a client's.
		if v2 && codes[0] == wire.ConcurrentTransactions && b.cluster.now()-c.since < min(b.config.AddPartitionsBackoffMax, b.config.RequestTimeout) {
			c.wait.after(b.config.AddPartitionsBackoff)
			return
		}
		for i, p := range parts {
			p.verified(v, codes[i])
		}
		c.appendAll()
	}
	b.verify(v)
}

// startVerification reports whether the coordinator must be asked about the batch.
func (p *producePart) startVerification(v2 bool) bool {
	r, result := p.leader()
	if r == nil {
		p.checkResult = result
		return false
	}
	h, release := &p.header, r.broker.config.Release
	state := r.producers.byID[h.ProducerID]
	switch {
	case release.VerifiesEachEpoch && state != nil && h.ProducerEpoch < state.epoch:
		p.checkResult = refused(wire.InvalidProducerEpoch, event.OldProducerEpoch)
		return false
	case state.hasOpenTransaction(h, release):
		return false
	}
	p.guard = r.producers.guardFor(h, v2)
	return true
}

// verified turns the coordinator's error into one that a producer expects of Produce.
func (p *producePart) verified(v *verification, code wire.ErrorCode) {
	c := p.client
	switch {
	case code == wire.NoError:
	case code == wire.ProducerFenced:
		p.checkResult = refused(wire.InvalidProducerEpoch, event.OldProducerEpoch)
	case code == wire.TransactionAbortable && c.header.Version < produceWithAbortableErrors:
		p.checkResult = refused(wire.InvalidTxnState, event.OutsideTransaction)
		p.message = kmsg.StringPtr("Partition was not added to the transaction")
	case code == wire.TransactionAbortable || code == wire.InvalidProducerIDMapping:
		p.checkResult = refused(code, event.OutsideTransaction)
	case code == wire.ConcurrentTransactions && v.add:
		p.checkResult = refused(code, event.CoordinatorSilent)
	default:
		p.checkResult = refused(wire.NotEnoughReplicas, event.CoordinatorSilent)
		p.message = kmsg.StringPtr("Unable to verify the partition has been added to the transaction. Underlying error: " + code.String())
	}
	kind := event.WriteVerified
	if v.add {
		kind = event.PartitionAddedByWrite
	}
	if c.broker.wants(kind) {
		p.emit(event.Event{Kind: kind, Node: v.coordinator, Code: int16(code), Wait: c.broker.cluster.now() - c.since})
	}
}
