package producer

import (
	"time"

	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/wire"
)

// sendState is how far a send has come. Java keeps this in the local variables of doSend.
type sendState struct {
	record    *Record
	id        int64
	callback  Callback
	topicName string
	topic     *topic

	body      wire.RecordBody
	timestamp int64
	blockLeft time.Duration // of max.block.ms, which the waits for metadata and for memory share

	partition       int32
	placement       event.Reason // how the partition was chosen
	useBuiltIn      bool         // the accumulator chooses it
	abortOnNewBatch bool         // ask the partitioner again if the record would open a batch

	partitionCount int32 // the answer of partitionsFor

	refusedLogin *Error // while it waited for metadata
	failure      *Error
	thrown       bool

	batch   *batch // that took the record
	batchID int64

	allocation      allocation
	metadataVersion int    // that the send has already seen
	intercepted     Record // the interceptors' output, to which record then points
}

func (s *sendState) event(kind event.Kind) event.Event {
	return event.Event{Kind: kind, Record: s.id, Topic: s.topicName, Partition: s.partition}
}

// Send is Java's send: it queues the record, or fails it. The id comes back in the record's
// metadata and events. The record must stay as it is until the call has returned.
func (p *RawProducer) Send(now time.Duration, c *Call, r *Record, id int64, callback Callback) (done bool) {
	s := &c.send
	c.name, c.err, s.record, s.callback, s.failure, s.topicName = callSend, nil, r, callback, nil, r.Topic
	s.body.Key, s.body.Value, s.body.Headers = r.Key, r.Value, r.Headers
	p.now, c.stage, c.started = now, startingSend, now
	s.id, s.partition, s.placement, s.batchID, s.blockLeft = id, -1, 0, 0, p.cfg.MaxBlock
	if p.bus.Wants(event.SendCalled) {
		p.emit(s.event(event.SendCalled))
	}
	if len(p.plugins.Interceptors) > 0 {
		c.stage = intercepting
	} else if err := p.doSend(c); err != nil {
		p.failSend(c, err)
	}
	return c.stage == returned || c.stage != awaitingMemory && p.Resume(now, c)
}

// resumeSend goes on with a send that has waited, or run the application's code.
func (p *RawProducer) resumeSend(c *Call) {
	var err *Error
	switch c.stage {
	case startingSend:
		err = p.doSend(c)
	case awaitingMetadata:
		err = p.waitOnMetadata(c)
	case awaitingSerializer:
		if p.now >= c.deadline {
			p.unblock(c)
			c.stage = p.plugins.stageFor(c.send.record)
		}
	case choosingPartition:
		err = p.partition(c)
	case awaitingMemory:
		err = p.pool.awaitMemory(c)
		if err == nil && c.stage == appending {
			err = p.accumulator.append(c)
		}
	}
	if err != nil {
		p.failSend(c, err)
	}
}

// doSend is the first stage of a send. A stage ends by calling the next, or by naming what it waits for.
//
// This one goes on at once if the cache knows the record's topic and partition, however stale.
func (p *RawProducer) doSend(c *Call) *Error {
	s := &c.send
	switch {
	case p.accumulator.closed && c.name == callSend:
		return errClosed()
	case s.record.Partition != nil && *s.record.Partition < 0:
		return ErrIllegalArgument.withMessage(
			"Invalid partition: %d. Partition number should always be non-negative or null.", *s.record.Partition)
	}
	t := p.metadata.recent
	if t == nil || t.name != s.topicName {
		t = p.metadata.topic(s.topicName)
	}
	s.topic = t
	if t.code == wire.InvalidTopicException {
		return t.fatalError()
	}
	p.metadata.add(t)
	if s.hasMetadata() {
		return p.afterMetadata(c)
	}
	c.stage = awaitingMetadata
	p.block(c, event.WaitMetadata, p.cfg.MaxBlock)
	p.metadata.awaitUpdate(c)
	return nil
}

func (s *sendState) hasMetadata() bool {
	return s.topic.count > 0 && (s.record.Partition == nil || *s.record.Partition < s.topic.count)
}

// waitOnMetadata asks for one update after another, until the topic is known or max.block.ms is over.
func (p *RawProducer) waitOnMetadata(c *Call) *Error {
	s, m := &c.send, p.metadata
	t := s.topic
	updated, late := m.version > s.metadataVersion, p.now >= c.deadline
	if refused := s.refusedLogin; refused != nil {
		s.refusedLogin = nil
		p.unblock(c)
		return refused
	}
	if !updated && !late && !m.closed {
		return nil
	}
	m.waiters.remove(c)
	if !late && !m.closed && t.fatalError() == nil && !s.hasMetadata() {
		m.awaitUpdate(c)
		return nil
	}
	waited := p.unblock(c)
	p.metrics.metadataWait += waited
	maxBlock := p.cfg.MaxBlock.Milliseconds()
	switch {
	case m.closed:
		return errClosedDuringSend().causedBy(ErrKafka.withMessage("Requested metadata update after close"))
	case late && (updated || p.release.namesPartitionCount) && t.count > 0 && s.record.Partition != nil:
		return ErrTimeout.withMessage("Partition %d of topic %s with partition count %d is not present in metadata after %d ms.",
			*s.record.Partition, t.name, t.count, maxBlock)
	case late:
		err := ErrTimeout.withMessage("Topic %s not present in metadata after %d ms.", t.name, maxBlock)
		if t.code != wire.NoError && p.release.namesTopicError {
			err.Cause = errorFor(t.code, "")
		}
		return err
	case t.fatalError() != nil:
		return t.fatalError()
	}
	s.blockLeft -= waited
	return p.afterMetadata(c)
}

func (p *RawProducer) afterMetadata(c *Call) *Error {
	s := &c.send
	if c.name == callPartitionsFor {
		s.partitionCount = s.topic.count
		p.finish(c, nil)
		return nil
	}
	s.timestamp = p.timestamp()
	if !s.record.Timestamp.IsZero() {
		s.timestamp = s.record.Timestamp.UnixMilli()
	}
	switch {
	case p.serializeTime != nil:
		c.stage = awaitingSerializer
		p.block(c, event.WaitSerializer, p.serializeTime())
	case p.plugins.stageFor(s.record) == serializing:
		c.stage = serializing
	default:
		return p.partition(c)
	}
	return nil
}

// partition is KafkaProducer.partition: the record's own partition, the hash of its key, or a partitioner.
// Then it checks the record's size.
func (p *RawProducer) partition(c *Call) *Error {
	s, how := &c.send, &p.partitioning
	if p.bus.Wants(event.Serialized) {
		e := s.event(event.Serialized)
		e.KeyBytes, e.Bytes = wire.NullableSize(s.body.Key), int(wire.NullableSize(s.body.Value))
		p.emit(e)
	}
	s.useBuiltIn, s.abortOnNewBatch = false, how.asksAgain
	switch {
	case s.record.Partition != nil:
		s.partition, s.placement = *s.record.Partition, event.PlacedExplicitly
	case s.body.Key != nil && how.hashesKeys:
		s.partition, s.placement = PartitionForKey(s.body.Key, s.topic.lastCount), event.PlacedByKey
	case how.class == nil:
		s.useBuiltIn, s.placement = true, how.reason
	default:
		if err := how.ask(s); err != nil {
			return err
		}
	}
	if size := s.body.Measure().UpperBound(); size > p.cfg.MaxRequestSize || int64(size) > p.cfg.BufferMemory {
		return p.errTooLarge(size)
	}
	return p.accumulator.append(c)
}

func (p *RawProducer) errTooLarge(size int) *Error {
	if size > p.cfg.MaxRequestSize {
		return ErrRecordTooLarge.withMessage(p.release.messages.tooLarge, size, p.cfg.MaxRequestSize)
	}
	return ErrRecordTooLarge.withMessage("The message is %d bytes when serialized which is larger than "+
		"the total memory buffer you have configured with the buffer.memory configuration.", size)
}

// failSend is doSend's catch: an ApiException goes to the callback, and any other is thrown.
func (p *RawProducer) failSend(c *Call, err *Error) {
	if c.name == callPartitionsFor {
		p.finish(c, err)
		return
	}
	s := &c.send
	c.stage, s.failure, s.thrown = reportingFailure, err, !err.isAPIException()
	p.pool.returnUnused(&s.allocation)
	p.measure(&p.metrics.errors, 1)
	if s.thrown || !p.release.failedSendAbortsTransaction {
		return
	}
	if invalid := p.transactions.maybeTransitionToErrorState(err, onCallersThread); invalid != nil {
		c.err = invalid // which send throws after the callback has run
	}
}

// Await is get() on the future of the call's last send, and must follow that send directly.
// It returns once all callbacks of the record's batch have run, or throws when the timeout is over.
func (p *RawProducer) Await(now time.Duration, c *Call, timeout time.Duration) (done bool) {
	s := &c.send
	if s.batchID == 0 || s.batch.id != s.batchID || s.batch.deallocated || s.failure != nil {
		return true
	}
	p.now = now
	c.name, c.stage, c.started, c.err = callGet, awaitingResult, now, nil
	p.block(c, event.WaitResult, timeout)
	p.accumulator.awaiting.add(c)
	return false
}

func (p *RawProducer) awaitResult(c *Call) {
	switch {
	case c.send.batch == nil:
		p.finish(c, nil)
	case p.now >= c.deadline:
		p.accumulator.awaiting.remove(c)
		p.finish(c, ErrTimeout.withMessage("Timeout after waiting for %d ms.", (c.deadline-c.started).Milliseconds()))
	}
}

func errClosed() *Error {
	return ErrIllegalState.withMessage("Cannot perform operation after producer has been closed")
}

func errClosedDuringSend() *Error {
	return ErrKafka.withMessage("Producer closed while send in progress")
}
