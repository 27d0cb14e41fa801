package broker

import (
	"github.com/kafkasim/kafkasim/internal/base/brokerdata"
	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/timing"
	"github.com/kafkasim/kafkasim/internal/base/wire"
)

// The checks that a batch must pass, in the order in which Kafka makes them: KafkaApis in inspect,
// then ReplicaManager, Partition, UnifiedLog and LogValidator in append.

func refused(code wire.ErrorCode, why event.Reason) checkResult {
	return checkResult{code: code, why: why}
}

// inspect makes the checks that need no log.
func (p *producePart) inspect() checkResult {
	c := p.client
	err := p.header.Parse(p.records)
	if c.injected != wire.NoError {
		return checkResult{code: c.injected}
	}
	switch h := &p.header; {
	case err == nil && h.Transactional && c.produce.transactionalID == nil:
		return refused(wire.TransactionalIDAuthorizationFailed, event.OutsideTransaction)
	case p.topic == "" && c.header.Version >= produceWithTopicIDs:
		return refused(wire.UnknownTopicID, event.NoSuchPartition)
	case p.partition == nil:
		return refused(wire.UnknownTopicOrPartition, event.NoSuchPartition)
	case p.partition.topic.internal:
		return refused(wire.InvalidTopicException, event.NoSuchPartition)
	case err != nil || h.Size() != len(p.records) || h.Codec > wire.Zstd:
		return refused(wire.InvalidRecord, event.BadBatch)
	case h.Codec == wire.Zstd && c.header.Version < produceWithZstd:
		return refused(wire.UnsupportedCompressionType, event.BadCodec)
	}
	return checkResult{}
}

// leader returns this broker's replica of the batch's partition, if it leads it.
func (p *producePart) leader() (*replica, checkResult) {
	b := p.client.broker
	switch r := p.partition.leaderOn(b); {
	case r != nil:
		return r, checkResult{}
	case !p.partition.topic.exists(b.version):
		return nil, refused(wire.UnknownTopicOrPartition, event.NoSuchPartition)
	case p.partition.states.at(b.version).leader == b.id:
		return nil, refused(wire.NotLeaderOrFollower, event.LogNotCreated)
	}
	return nil, refused(wire.NotLeaderOrFollower, event.WrongBroker)
}

// append makes the remaining checks and writes the batch, unless the log has it already.
func (p *producePart) append() (*replica, checkResult) {
	acks, h := p.client.produce.acks, &p.header
	if acks < acksAll || acks > 1 {
		return nil, refused(wire.InvalidRequiredAcks, event.BadAcks)
	}
	r, v := p.leader()
	switch {
	case r == nil:
		return nil, v
	case acks == acksAll && r.belowMinISR():
		return nil, refused(wire.NotEnoughReplicas, event.TooFewInSync)
	case h.BaseOffset != 0:
		return nil, refused(wire.InvalidRecord, event.BadBatch)
	case len(p.records) > r.config.MaxMessageBytes:
		return nil, refused(wire.MessageTooLarge, event.OverMessageLimit)
	case !wire.ValidCRC(p.records):
		return nil, refused(wire.CorruptMessage, event.BadChecksum)
	case h.Control || h.Count < 1 || h.LastOffsetDelta != h.Count-1 || h.ProducerID >= 0 && h.BaseSequence < 0 || h.Transactional && h.ProducerID < 0:
		return nil, refused(wire.InvalidRecord, event.BadBatch)
	}
	if p.examined.stored == nil && p.examined.result.code == wire.NoError {
		r.broker.cluster.examineNow(p, r.config)
	}
	if numbers := p.examined.numbers; len(numbers) > 0 {
		p.firstNumber = numbers[0]
	}
	p.appendTime, p.badRecords = p.examined.appendTime, p.examined.badRecords
	if len(p.badRecords) > 0 {
		p.message = new(p.examined.summary())
	}
	if p.examined.stored == nil {
		return nil, p.examined.result
	}
	if h.ProducerID >= 0 {
		if v := p.checkProducer(r); v.code != wire.NoError || p.inLog {
			return r, v
		}
	}
	p.write(r, p.examined.stored)
	return r, checkResult{}
}

// checkProducer applies idempotence. A duplicate is a success that is in the log already.
func (p *producePart) checkProducer(r *replica) checkResult {
	b, h, states := r.broker, &p.header, &r.producers
	state := states.find(h.ProducerID)
	if state != nil && state.seenAt <= b.cluster.now()-b.config.ProducerExpiration {
		states.expire(h.ProducerID, b.cluster.lastTick(b.id, b.config.ProducerExpirationCheck)-b.config.ProducerExpiration)
		state = states.find(h.ProducerID)
	}
	if offset, found := state.original(h); found {
		p.inLog, p.offset, p.leaderEpoch = true, offset, r.log.epochAt(offset)
		p.emit(event.Event{Kind: event.DuplicateRecognised, Offset: offset, LeaderEpoch: p.leaderEpoch})
		return checkResult{}
	}
	opens := h.Transactional && !state.hasOpenTransaction(h, b.config.Release)
	if opens && b.config.Release.VerifiesEachEpoch && state != nil && h.ProducerEpoch < state.epoch {
		return refused(wire.InvalidProducerEpoch, event.OldProducerEpoch)
	}
	if opens && b.config.TransactionVerification && (p.guard == nil || p.guard != states.guards[h.ProducerID]) {
		return refused(wire.InvalidTxnState, event.OutsideTransaction)
	}
	v := state.check(h, states.guards[h.ProducerID])
	if state == nil && v.code == wire.NoError && h.BaseSequence != 0 {
		p.emit(event.Event{Kind: event.FirstBatchSkipped})
	}
	return v
}

func (p *producePart) write(r *replica, stored []byte) {
	c, h := r.broker.cluster, &p.header
	var batch brokerdata.Batch
	batch.Count, batch.Bytes, batch.Numbers, batch.Transactional = h.Count, int32(len(stored)), p.examined.numbers, h.Transactional
	batch.ProducerID, batch.ProducerEpoch, batch.Sequence = h.ProducerID, h.ProducerEpoch, h.BaseSequence
	r.append(&batch, stored)
	if h.ProducerID >= 0 && !r.config.LogAppendTime { // Kafka judges a producer's age by its records' timestamps
		r.producers.find(h.ProducerID).seenAt = timing.Millis(h.MaxTimestamp - c.epochMillis)
	}
	p.inLog, p.offset, p.leaderEpoch = true, batch.Offset, batch.LeaderEpoch
	if r.broker.wants(event.LogAppended) {
		p.emit(event.Event{Kind: event.LogAppended, Offset: p.offset, LeaderEpoch: p.leaderEpoch})
	}
}
